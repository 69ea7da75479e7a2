"""`barlang tail`."""

import time
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import redis

from barlang.cli.screen import show
from barlang.request import Request, option
from barlang_shared.bus.connection import Bus, reach
from barlang_shared.bus.lines import Chunk, LineReader, LinesMissing, ServedLog
from barlang_shared.bus.watch import read_log_folder
from barlang_shared.errors import BadInput
from barlang_shared.log.reader import Filter
from barlang_shared.logger import log_to_stderr, logger
from barlang_shared.messages.events import EVENT_TYPES
from barlang_shared.messages.log import Entry, encode_lines
from barlang_shared.settings import BROKER_SETTINGS, Count
from barlang_shared.wording import Lang
from barlang_shared.wording.sentences import text_lines

_PATIENCE_SECONDS = 1.0
_LINES_A_WRITE = 5000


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
    types = [name for given in request.type for name in given.split(",")]
    if unknown := [name for name in types if name not in EVENT_TYPES]:
        raise BadInput(f"--type {unknown[0]!r} is not one of {', '.join(sorted(EVENT_TYPES))}")
    only = Filter(tuple(request.player), tuple(request.table), tuple(types))
    log_to_stderr("barlang")
    with reach(settings) as bus:
        bus.check_format()
        tail = _Tail(bus, settings.served_log_dir, only, None if request.as_json else settings.lang)
        tail.look_back(request.lines)
        while not request.no_follow:
            tail.follow()


class _Tail:
    """The latest lines come from Redis, and any others from the log's file, if it is at hand."""

    def __init__(self, bus: Bus, folder: Path, only: Filter, lang: Lang | None) -> None:
        self._bus, self._folder, self._only, self._lang = bus, folder, only, lang
        self._reader = LineReader(bus)
        self._den: str | None = None
        self._next_seq = 1
        self._is_connected = True

    def look_back(self, count: int) -> None:
        chunks = self._reader.look_back()
        if (latest := next(chunks, None)) is None:
            logger.info(
                "the log is empty so far: `barlang status` says what the den is waiting for"
            )
            return
        self._den, self._next_seq = latest.den, latest.next_seq
        seqs, found = range(1, latest.next_seq), []
        entries = self._log().backwards(chain([latest], chunks), seqs, self._only)
        try:
            for entry in islice(entries, count):
                found.append(entry)
        except LinesMissing as missing:
            _warn_of(missing)
        self._print(reversed(found))

    def follow(self) -> None:
        try:
            for chunk in self._reader.follow(_PATIENCE_SECONDS):
                self._print_up_to(chunk)
            self._is_connected = True
        except redis.RedisError as error:
            if self._is_connected:
                logger.warning("%s; trying again", self._bus.explain(error))
            self._is_connected = False
            time.sleep(_PATIENCE_SECONDS)

    def _print_up_to(self, chunk: Chunk) -> None:
        """Each line once: a den that resumes from its checkpoint publishes some again."""
        if self._den not in (None, chunk.den):
            logger.info("a new den begins")
            self._next_seq = 1
        self._den = chunk.den
        if missed := range(self._next_seq, chunk.first_seq):
            try:
                self._print(self._log().from_file(missed, self._only))
            except LinesMissing as missing:
                _warn_of(missing)
        self._print(chunk.entries(range(self._next_seq, chunk.next_seq), self._only))
        self._next_seq = max(self._next_seq, chunk.next_seq)

    def _log(self) -> ServedLog:
        return ServedLog(self._den, [self._folder, read_log_folder(self._bus)])

    def _print(self, entries: Iterable[Entry]) -> None:
        rest = iter(entries)
        while some := list(islice(rest, _LINES_A_WRITE)):
            if self._lang:
                show(some, text_lines(some, self._lang))
            else:
                print(encode_lines(some).decode(), end="", flush=True)


def _warn_of(missing: LinesMissing) -> None:
    logger.warning(
        "missed lines %d to %d: Redis keeps only the latest, and this den's "
        "events.jsonl is not at hand: give its folder with --log-dir",
        missing.seqs[0],
        missing.seqs[-1],
    )
