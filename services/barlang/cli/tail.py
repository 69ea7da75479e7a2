"""`barlang tail`."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

import redis

from barlang.cli.connection import reach
from barlang.cli.options import Action, add_settings, settings_of, whole_number
from barlang.cli.screen import show
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.lines import Chunk, LineReader
from barlang_shared.errors import BadInput
from barlang_shared.game.names import name_key
from barlang_shared.messages.events import EVENT_TYPES, Event
from barlang_shared.messages.log import Entry, decode_line, encode_lines
from barlang_shared.settings import BROKER_SETTINGS
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.sentences import line

_PATIENCE_SECONDS = 1.0


def define_tail(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "-n", "--lines", type=whole_number(0), default=20, help="begin this many lines back (20)"
    )
    parser.add_argument("--no-follow", action="store_true", help="stop at the latest line")
    parser.add_argument("--json", action="store_true", help="the lines of events.jsonl")
    only = parser.add_argument_group("filters", "Each may be given more than once.")
    only.add_argument("--player", metavar="NAME", action="append", default=[], help="this player")
    only.add_argument("--table", metavar="NAME", action="append", default=[], help="this dealer's")
    only.add_argument("--type", action="append", default=[], help="this type, such as cheat_caught")
    add_settings(parser, *BROKER_SETTINGS, "lang")
    return _tail


def _tail(args: Namespace) -> None:
    settings = settings_of(args)
    wanted = _filter(args.player, args.table, args.type)
    with reach(settings) as bus:
        bus.den_id()  # Refuses an unknown format.
        tail = _Tail(bus, wanted, None if args.json else settings.lang)
        tail.look_back(args.lines)
        while not args.no_follow:
            tail.follow()


def _filter(players: list[str], tables: list[str], types: list[str]) -> Callable[[Event], bool]:
    names = [name for given in types for name in given.split(",")]
    if unknown := [name for name in names if name not in EVENT_TYPES]:
        raise BadInput(f"--type {unknown[0]!r} is not one of {', '.join(sorted(EVENT_TYPES))}")
    kinds = tuple(EVENT_TYPES[name] for name in names) or Event
    player_keys, table_keys = set(map(name_key, players)), set(map(name_key, tables))

    def wanted(event: Event) -> bool:
        named = getattr(event, "players", None) or [getattr(event, "player", "")]
        return (
            isinstance(event, kinds)
            and (not tables or name_key(getattr(event, "table", "")) in table_keys)
            and (not players or not player_keys.isdisjoint(map(name_key, named)))
        )

    return wanted


class _Tail:
    def __init__(self, bus: Bus, wanted: Callable[[Event], bool], lang: Lang | None) -> None:
        self._bus, self._reader, self._wanted, self._lang = bus, LineReader(bus), wanted, lang
        self._den: str | None = None
        self._next_seq = 1
        self._trouble = ""

    def look_back(self, count: int) -> None:
        entries: list[Entry] = []
        oldest = 1
        for chunk in self._reader.look_back():
            if self._den is None:
                self._pass(chunk)
            entries[:0], oldest = self._pick(chunk), chunk.first_seq
            if len(entries) >= count:
                break
        if self._den is None:
            _say("the log is empty so far: `barlang status` says what the den is waiting for")
        elif len(entries) < count and oldest > 1:
            _say(_missed(1, oldest - 1))
        self._print(entries[max(0, len(entries) - count) :])

    def follow(self) -> None:
        try:
            chunks = self._reader.follow(_PATIENCE_SECONDS)
        except redis.RedisError as error:
            if not self._trouble:
                self._trouble = self._bus.explain(error)
                _say(f"{self._trouble}; trying again")
            time.sleep(_PATIENCE_SECONDS)
            return
        self._trouble = ""
        for chunk in chunks:
            if self._den not in (None, chunk.den):
                _say("a new den begins")
                self._next_seq = 1
            if chunk.first_seq > self._next_seq:
                _say(_missed(self._next_seq, chunk.first_seq - 1))
            self._print(self._pick(chunk))
            self._pass(chunk)

    def _pass(self, chunk: Chunk) -> None:
        self._den, self._next_seq = chunk.den, chunk.first_seq + len(chunk.lines)

    def _pick(self, chunk: Chunk) -> list[Entry]:
        return [entry for entry in map(decode_line, chunk.lines) if self._wanted(entry.event)]

    def _print(self, entries: list[Entry]) -> None:
        if self._lang:
            show(entries, [line(entry, self._lang) for entry in entries])
        else:
            print(encode_lines(entries).decode(), end="", flush=True)


def _missed(first: int, last: int) -> str:
    return f"missed lines {first} to {last}: Redis keeps only the latest, the log's files have all"


def _say(note: str) -> None:
    print(f"barlang: {note}", file=sys.stderr)
