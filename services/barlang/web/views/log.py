"""The end of the log as the page shows it: every line, or those that were asked for."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Self

import msgspec

from barlang.output.page import unbroken
from barlang.web.views.room import moment_shown
from barlang.web.views.table import INCIDENTS, View
from barlang_shared.game.names import name_key
from barlang_shared.log.floor import Floor
from barlang_shared.messages.log import TYPE_NAMES, Entry, decode_line
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import clock
from barlang_shared.wording.sentences import sentence, stamp
from barlang_shared.wording.words import Words

LINES_SHOWN = 150

_TEXT = rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# What a field holds in a line of the log. A name cannot pass for a field: its quotes are escaped.
_VALUES = {
    "player": re.compile(rb'"players?": ?(%b|\[(?:%b,? ?)*\])' % (_TEXT, _TEXT)),
    "table": re.compile(rb'"table": ?(%b)' % _TEXT),
    "type": re.compile(rb'"type": ?(%b)' % _TEXT),
}


class Filter(NamedTuple):
    field: str = ""
    value: str = ""

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        fields = [field for field in _VALUES if field in query]
        return cls(fields[0], query[fields[0]]) if fields else cls()

    def lines_in(self, block: bytes) -> list[bytes]:
        """Searching the bytes is far cheaper than decoding them."""
        if not self.field:
            return block.splitlines()
        values = _VALUES[self.field]
        wanted = set(filter(self._wants, set(values.findall(block))))
        lines = block.splitlines() if wanted else []
        return [line for line in lines if (found := values.search(line)) and found[1] in wanted]

    def _wants(self, written: bytes) -> bool:
        with suppress(ValueError):
            value = msgspec.json.decode(written)
            names = value if isinstance(value, list) else [value]
            return name_key(self.value) in map(name_key, names)
        return False


def log_view(blocks: Iterable[bytes], only: Filter, floor: Floor, lang: Lang) -> View:
    """`blocks` hold whole lines of `events.jsonl`, and the newest block comes first."""
    say, (day, _) = Words("web", lang), moment_shown(floor)
    if only.field == "type" and (kind := name_key(only.value)) in INCIDENTS:
        entries, note = _incidents(kind, floor, day, say)
    else:
        entries = list(islice(_newest_first(blocks, only), LINES_SHOWN))[::-1]
        note = say("lines.latest" if entries else "lines.none") if only.field else None
    return {
        "empty": bool(only.field) and not entries,
        "note": note,
        "lines": [
            {
                "key": entry.seq,
                "day": entry.day,
                "tick": entry.tick,
                "at": clock(entry.tick) if entry.day == day else stamp(entry.day, entry.tick, lang),
                "kind": TYPE_NAMES[type(entry.event)],
                "text": unbroken(sentence(entry.event, lang)),
            }
            for entry in entries
        ],
    }


def _incidents(kind: str, floor: Floor, day: int, say: Words) -> tuple[list[Entry], str | None]:
    """What a tile counts, numbered as it counts them, and a note if that is not all in the list."""
    if not (latest := floor.incidents.get(kind)):
        return [], say("none_yet" if floor.is_open else "none")
    kept = [*floor.earlier_incidents.get(kind, ()), latest]
    entries = [Entry(incident.number, day, incident.tick, incident.event) for incident in kept]
    is_whole = len(kept) == latest.number
    return entries, None if is_whole else say("lines.some", latest.number, shown=len(kept))


def _newest_first(blocks: Iterable[bytes], only: Filter) -> Iterator[Entry]:
    for block in blocks:
        for line in reversed(only.lines_in(block)):
            with suppress(ValueError):
                yield decode_line(line)
