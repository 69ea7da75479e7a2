"""The name in a cell: without its row number, its quotes, or the note after it in a ban list."""

import re
import unicodedata

from barlang.roster import cells
from barlang.roster.cells import quoted

_BULLET = r"(?:[-–*•]\s+|[#(]?\d+[.):]\s*)"
_BEFORE_NAME = r"""(?=[^\W\d]|["'„“=])"""
_MARK = re.compile(_BULLET + _BEFORE_NAME)
_MARK_OR_NUMBER = re.compile(rf"(?:{_BULLET}|#?(\d+)\s+(?:[-–]\s+)?){_BEFORE_NAME}")
_QUOTED = re.compile(r"""=?"([^"]+)"|'([^\W\d_].*)'|[„“]([^„“”]+)[”“]""")
_ESCAPE = re.compile(r"""\\(?=["'])""")
# A Hungarian Excel starts a cell, and so perhaps a formula, after each semicolon.
_FORMULA = r"""(?='*[\s"]*[-=+@－＝＋＠])"""
# What is left of an accent that was saved or read in the wrong encoding.
_GARBLED = re.compile(r"[\ufffd‚‡‰‹˘ˇ¨¤¦¸˝˛]|[ÃĂ][¡©³¶¼]|[ÅĹ][‘±]|\w\xa0[a-z]")
_NOTE = re.compile(r"\s*(?:[(\[{<=](?!\d{1,3}\))|\s[-–—/]|[-–—]\s|[–—:;|\t]|\s\s(?=[a-z]))[-/>\s]*")
# With a capital, a note looks like one more name, so only its word gives it away.
_NOTE_WORD = re.compile(
    r" (?:cheat|owes|debt|banned|barred|stole\b|thief|theft|fraud|liar|drunk|fight|rude\b"
    r"|csal[aot]|lop(?:ott|as|\b)|tolvaj|ados|tartoz|(?:ki)?tilt|vereked|reszeg|hazu[dg]|hamis(?!h))"
    r"|\S+ \S+ \d|^\d+ \d"
)
_SHOUTED_NOTE = re.compile(r"[a-zá-ű] \w+[a-zá-ű] (?![IVX]+\b)[A-ZÁÉÍÓÖŐÚÜŰ]{3,}\b")
_NAMESAKE = re.compile(r"(?: \(\d{1,3}\)){1,2}$")
# Letters and digits, joined as in `Kiss-Tóth` or `O'Neil`, or an abbreviation.
_WORD_OF_A_NAME = re.compile(
    r"'?\w+(?:[-'’]\w+)*|(?i:(?:\w\.)*\w|dr|ifj|id|özv|[js]r|mrs?|ms|st|prof)\."
)


def are_numbered(names: list[str]) -> bool:
    """True if most names start with a number, which is then a row's, unlike that of `50 Cent`."""
    numbers = [found[1] for name in names if (found := _MARK_OR_NUMBER.match(name))]
    return 2 * len(numbers) > len(names) and (len(numbers) > 1 or numbers[0] in ("0", "1"))


def bare_name(cell: str, *, numbered: bool, noted: bool) -> str:
    """Raises ValueError, with the cause."""
    name = _ESCAPE.sub("", cell) if "\\" in cell else cell
    if not name[:1].isalpha():
        if mark := (_MARK_OR_NUMBER if numbered else _MARK).match(name):
            name = name[mark.end() :]
        if name.startswith("\"'") and name.endswith('"'):
            name = name[1:-1]
        if name[0:1] == "'" and (_needs_guard(name[1:]) or (noted and _has_note(name[1:]))):
            return re.sub(f";'{_FORMULA}", ";", name[1:])
        if found := _QUOTED.fullmatch(name):
            name = "".join(found.groups("")).replace("''", "'")
    if _GARBLED.search(name):
        remedy = "save the file as UTF-8, or name its encoding with --encoding"
        raise ValueError(f"the accents of {quoted(name)} are garbled: {remedy}")
    if noted and name:
        return _without_note(name)
    return re.sub(f";'{_FORMULA}", ";", name) if ";" in name else name


def guarded(name: str) -> str:
    """With an apostrophe wherever a spreadsheet or this reader could take it for something else.

    >>> print(*map(guarded, ["=x", "Total", "'t Hart"]))
    '=x 'Total 't Hart
    """
    escaped = _ESCAPE.sub(r"\g<0>\g<0>", name)
    return "'" * _needs_guard(name) + re.sub(f";{_FORMULA}", ";'", escaped)


def _needs_guard(name: str) -> bool:
    is_word = name.lstrip("'")[:1].isalpha() and not name[0] == name[-1] == "'"
    is_label = cells.is_summary(name) or cells.may_be_summary(name)
    return not is_word or is_label or bool(_GARBLED.search(name))


def _has_note(name: str) -> bool:
    """True if there is more to the text than the words of a name."""
    letters = (char for char in name if unicodedata.category(char)[0] != "M")  # \w lacks marks.
    words = _NAMESAKE.sub("", "".join(letters)).split()
    is_odd = not all(map(_WORD_OF_A_NAME.fullmatch, words)) or cells.is_prose(name)
    small = [word for word in words if word.islower() and not cells.PARTICLE.fullmatch(word)]
    has_remark = bool(small and not name.islower()) or bool({"and", "és"} & {*words})
    has_note_word = _NOTE_WORD.search(cells.plain(" ".join(words))) or _SHOUTED_NOTE.search(name)
    return is_odd or has_remark or bool(has_note_word)


def _without_note(text: str) -> str:
    name, *notes = _NOTE.split(text, maxsplit=1)
    note = "".join(notes).rstrip(")]}")
    # `Kiss Pál (Öcsi)`, `Gál - Kiss Éva` and `Kiss Pál (ifj.)` may be how the player is listed.
    is_short = " " not in note and text.endswith(")") and not _NOTE_WORD.search(f" {note.lower()}")
    may_be_name = cells.is_full_name(note) or (note[:1].isupper() and (is_short or " " not in name))
    if not name or _has_note(name) or may_be_name or re.fullmatch(r"(ifj|id|[js]r)\.?", note):
        remedy = "put # before a note, or an apostrophe before a name that is right as it stands"
        raise ValueError(f"{quoted(text)} may be one name, or a name and a note: {remedy}")
    return name
