"""The encoding of a text that does not show it. If it cannot be told for sure, it is asked for."""

import re

from barlang.roster.rows import SAVE_AS, Notes, line_ends, quoted

_SAMPLE = 4096
REMEDY = "save the file as UTF-8, or name its encoding with --encoding"

_HUNGARIAN = "áéíóöőúüűÁÉÍÓÖŐÚÜŰ"
_SMALL = "âäăąçćčďđęěëîĺľłńňôŕřśşšßťţůýźżž"
_CAPITAL = _SMALL.replace("ß", "").upper()
_MARKS = "\xa0„“”‘…—«»€§°•×"
_ACCENTED = _HUNGARIAN + _SMALL + _CAPITAL
_FOREIGN = re.compile(f"[{_SMALL}{_CAPITAL}]")
# What the bytes of another encoding look like when they are read as Central European.
_GARBLED = re.compile(
    f"[^\0-\x7f](?:(?<![{_ACCENTED}{_MARKS}’´–\xad])"  # A sign that no list holds.
    f"|(?<=[A-Za-z][{_MARKS}{_CAPITAL}])[a-z]"  # A mark or a capital inside a word.
    f"|(?<=[{_SMALL}{_CAPITAL}])[{_ACCENTED}]{{3}})"  # A run of accents: another script.
)
_UTF8_ACCENT = re.compile(b"[\xc3\xc5][\x80-\xbf]")
_DAMAGED = re.compile("\ufffd|[ÃĂ][¡©³¶¼ˇ]|[ÅĹ][‘±]")
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_WORD = re.compile(r"[^\0- ,;\"]*")


def guess_encoding(data: bytes, notes: Notes) -> str:
    if unmarked := unmarked_utf16(data):
        return unmarked
    sample = data[:_SAMPLE].decode("latin-1")
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 20:
        raise notes.refusal(f"this is not a text file: {SAVE_AS}")
    is_utf8 = data.isascii() or _UTF8_ACCENT.search(data)
    return "utf-8" if is_utf8 else _central_european(data, notes)


def point_out_damage(text: str, notes: Notes) -> None:
    if damage := _DAMAGED.search(text):
        line, word = _locate(text, damage.start())
        notes.warn(line, f"the accents of {word} were spoilt when the file was saved")


def unmarked_utf16(data: bytes) -> str | None:
    """Digits, separators and Latin letters have a zero byte each, always on the same side."""
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > max(1, len(high) // 8, 4 * low.count(0)):
            return encoding
    return None


def _central_european(data: bytes, notes: Notes) -> str:
    """Windows-1250 and ISO-8859-2 agree on Hungarian, but not on its neighbours' letters."""
    windows, iso = data.decode("cp1250", "replace"), data.decode("iso-8859-2")
    garbled = _GARBLED.search(windows)
    iso_fits = iso != windows and not _GARBLED.search(iso)
    if garbled and not iso_fits:
        line, word = _locate(windows, garbled.start())
        cause = f"{word} is not UTF-8, Windows-1250 or ISO-8859-2: {REMEDY} (cp852, cp1251, ...)"
        raise notes.refusal(cause, line)
    if iso_fits and not garbled:
        place = next(n for n, pair in enumerate(zip(windows, iso, strict=True)) if len({*pair}) > 1)
        line, word = _locate(windows, place)
        other = _locate(iso, place)[1]
        raise notes.refusal(f"this is {word} in cp1250, but {other} in iso-8859-2: {REMEDY}", line)
    text, name = (iso, "ISO-8859-2") if iso_fits else (windows, "Windows-1250")
    if foreign := _FOREIGN.search(text):
        line, word = _locate(text, foreign.start())
        notes.warn(line, f"{word} is read as {name}; if that is wrong, {REMEDY}")
    return name


def _locate(text: str, place: int) -> tuple[int, str]:
    """The line of a character, and the word around it."""
    before = _WORD.findall(text[max(0, place - 30) : place][::-1])[0][::-1]
    return line_ends(text[:place]) + 1, quoted(before + _WORD.findall(text[place : place + 30])[0])
