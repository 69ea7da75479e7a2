"""The end of the log as the page shows it: every line, or those that were asked for."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Self

import msgspec

from barlang.web.views.table import View
from barlang_shared.messages.log import TYPE_NAMES, Entry, decode_line
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import clock
from barlang_shared.wording.sentences import sentence, stamp

LINES_SHOWN = 150

# A player may be called "table", which every line seems to mention.
_LINES_DECODED = 5000


class Filter(NamedTuple):
    field: str = ""
    value: str = ""

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        fields = [field for field in ("player", "table", "type") if field in query]
        return cls(fields[0], query[fields[0]]) if fields else cls()

    def wants(self, entry: Entry) -> bool:
        if self.field == "type":
            return TYPE_NAMES[type(entry.event)] == self.value
        if self.field == "player" and self.value in getattr(entry.event, "players", ()):
            return True
        return not self.field or getattr(entry.event, self.field, None) == self.value


def log_view(blocks: Iterable[bytes], only: Filter, day: int, lang: Lang) -> View:
    """`blocks` hold whole lines of `events.jsonl`, and the newest block comes first."""
    mention = msgspec.json.encode(only.value) if only.field else b""
    candidates = islice(_mentioning(blocks, mention), _LINES_DECODED)
    entries = list(islice(filter(only.wants, candidates), LINES_SHOWN))
    return {
        "empty": bool(only.field) and not entries,
        "lines": [
            {
                "at": clock(entry.tick) if entry.day == day else stamp(entry.day, entry.tick, lang),
                "kind": TYPE_NAMES[type(entry.event)],
                "text": sentence(entry.event, lang),
            }
            for entry in reversed(entries)
        ],
    }


def _mentioning(blocks: Iterable[bytes], mention: bytes) -> Iterator[Entry]:
    """Newest first. Searching the bytes is far cheaper than decoding them."""
    for block in blocks:
        if mention in block:
            for line in reversed(block.splitlines()):
                if mention in line:
                    with suppress(ValueError):
                        yield decode_line(line)
