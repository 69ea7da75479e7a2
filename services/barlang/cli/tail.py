"""`barlang tail`."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import msgspec
import redis

from barlang.aggregator.lookup import read_lines
from barlang.cli.connection import reach
from barlang.cli.screen import show
from barlang.request import Request, option
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import UNREADABLE
from barlang_shared.bus.lines import Chunk, LineReader
from barlang_shared.bus.watch import read_log_folder
from barlang_shared.errors import BadInput
from barlang_shared.game.names import name_key, printable
from barlang_shared.messages.events import EVENT_TYPES
from barlang_shared.messages.log import decode_line, encode_lines
from barlang_shared.settings import BROKER_SETTINGS, Count
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.sentences import text_lines

_PATIENCE_SECONDS = 1.0
_LINES_A_READ = 5000


class TailRequest(Request):
    """Each of the filters --player, --table and --type may be given more than once."""

    SETTINGS = (*BROKER_SETTINGS, "lang", "log_dir")

    lines: Count = option("begin this many lines back", 20, "LINES", short="-n", ge=0)
    no_follow: bool = option("stop at the latest line", False)
    as_json: bool = option("the lines of events.jsonl", False, alias="json")
    player: list[str] = option("only this player", [], "NAME")
    table: list[str] = option("only this dealer's table", [], "NAME")
    type: list[str] = option("only this type, such as cheat_caught", [], "TYPE")


def tail(request: TailRequest) -> None:
    settings = request.settings
    wanted = _filter(request.player, request.table, request.type)
    with reach(settings) as bus:
        bus.den_id()  # Refuses an unknown format.
        tail = _Tail(
            bus, settings.served_log_dir, wanted, None if request.as_json else settings.lang
        )
        tail.look_back(request.lines)
        while not request.no_follow:
            tail.follow()


class _Subject(msgspec.Struct, gc=False):
    """What the filters look at. It is ten times as quick to decode as a whole event."""

    type: str
    table: str = ""
    player: str = ""
    players: list[str] = []


_decode_subject = msgspec.json.Decoder(_Subject).decode


def _filter(players: list[str], tables: list[str], types: list[str]) -> Callable[[bytes], bool]:
    names = [name for given in types for name in given.split(",")]
    if unknown := [name for name in names if name not in EVENT_TYPES]:
        raise BadInput(f"--type {unknown[0]!r} is not one of {', '.join(sorted(EVENT_TYPES))}")
    player_keys, table_keys = set(map(name_key, players)), set(map(name_key, tables))

    def wanted(line: bytes) -> bool:
        try:
            event = _decode_subject(line)
        except UNREADABLE:
            return False
        named = event.players or [event.player]
        return (
            (not names or event.type in names)
            and (not tables or name_key(event.table) in table_keys)
            and (not players or not player_keys.isdisjoint(map(name_key, named)))
        )

    return wanted


class _Tail:
    """The latest lines come from Redis, and any others from the log's file, if it is at hand."""

    def __init__(
        self, bus: Bus, folder: Path, wanted: Callable[[bytes], bool], lang: Lang | None
    ) -> None:
        self._bus, self._reader, self._wanted, self._lang = bus, LineReader(bus), wanted, lang
        self._folder = folder
        self._den: str | None = None
        self._next_seq = 1
        self._trouble = ""

    def look_back(self, count: int) -> None:
        lines: deque[bytes] = deque()
        oldest = 1
        for chunk in self._newest_first():
            if self._den is None:
                self._pass(chunk)
            lines.extendleft(filter(self._wanted, reversed(chunk.lines)))
            oldest = chunk.first_seq
            if len(lines) >= count:
                break
        if self._den is None:
            _say("the log is empty so far: `barlang status` says what the den is waiting for")
        elif len(lines) < count and oldest > 1:
            _say(_missed(1, oldest - 1))
        self._print(islice(lines, max(0, len(lines) - count), None))

    def follow(self) -> None:
        try:
            for chunk in self._reader.follow(_PATIENCE_SECONDS):
                self._catch_up_with(chunk)
                self._print(filter(self._wanted, chunk.lines))
                self._pass(chunk)
            self._trouble = ""
        except redis.RedisError as error:
            if not self._trouble:
                self._trouble = self._bus.explain(error)
                _say(f"{self._trouble}; trying again")
            time.sleep(_PATIENCE_SECONDS)

    def _newest_first(self) -> Iterator[Chunk]:
        oldest = None
        for oldest in self._reader.look_back():
            yield oldest
        while oldest and oldest.first_seq > 1:
            seqs = range(1, oldest.first_seq)[-_LINES_A_READ:]
            if oldest := self._from_file(oldest.den, seqs):
                yield oldest

    def _catch_up_with(self, chunk: Chunk) -> None:
        if self._den not in (None, chunk.den):
            _say("a new den begins")
            self._next_seq = 1
        while seqs := range(self._next_seq, chunk.first_seq)[:_LINES_A_READ]:
            if not (missed := self._from_file(chunk.den, seqs)):
                _say(_missed(self._next_seq, chunk.first_seq - 1))
                return
            self._print(filter(self._wanted, missed.lines))
            self._pass(missed)

    def _from_file(self, den: str, seqs: range) -> Chunk | None:
        lines = read_lines(self._folder, den, seqs)
        if not lines and (folder := read_log_folder(self._bus)):
            lines = read_lines(folder, den, seqs)
        return Chunk(den, seqs[0], lines) if lines else None

    def _pass(self, chunk: Chunk) -> None:
        self._den, self._next_seq = chunk.den, chunk.first_seq + len(chunk.lines)

    def _print(self, lines: Iterator[bytes]) -> None:
        while some := list(islice(lines, _LINES_A_READ)):
            entries = []
            for line in some:
                try:
                    entries.append(decode_line(line))
                except ValueError as error:
                    _say(printable(f"a line that is not the den's is left out: {error}"))
            if self._lang:
                show(entries, text_lines(entries, self._lang))
            else:
                print(encode_lines(entries).decode(), end="", flush=True)


def _missed(first: int, last: int) -> str:
    return (
        f"missed lines {first} to {last}: Redis keeps only the latest, and this den's "
        "events.jsonl is not at hand: give its folder with --log-dir"
    )


def _say(note: str) -> None:
    print(f"barlang: {note}", file=sys.stderr)
