"""A dealer worker: a process that takes table commands from Redis and carries them out."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Literal

import msgspec
import redis

from barlang.dealer.dealer import Dealer, Referee
from barlang.dealer.preview import has_person, preview
from barlang.dealer.tables import Tables
from barlang_shared.bus.commit import MESSAGE, Fenced
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import Heartbeat
from barlang_shared.bus.inbox import CLAIM_AFTER_SECONDS, Consumer, Inbox, Letter
from barlang_shared.bus.keys import ENTRIES_A_WORKER, WORKER_GROUP
from barlang_shared.bus.service import Service
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import Money
from barlang_shared.game.person import RoundChoices
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import UnknownStrategy
from barlang_shared.game.strategy_files import loaded_digest
from barlang_shared.logger import logger
from barlang_shared.messages.codec import StoredPlayer, decoder, encode, load_player, store_player
from barlang_shared.messages.commands import (
    OpenTable,
    PlayRound,
    Progress,
    TableAnswer,
    TableCommand,
)
from barlang_shared.messages.events import Batch, RoundStarted

# A worker takes no more entries than it can play in this time, so that slow rounds do not wait
# with one worker while the others are idle.
STEP_SECONDS = 0.05
# After a slow step, the estimate of an entry's time falls by at most this factor a step, since the
# next entry may be unusually quick.
_DECAY = 0.8

_OTHER_FILES = (
    "its strategy files differ from the den's: give it the coordinator's files in "
    "BARLANG_STRATEGY_FILE, and start it again"
)

_Commands = list[TableCommand] | TableCommand
_decode_commands = decoder(_Commands)


class DealerWorker(Service):
    role = "dealer"

    def __init__(self, bus: Bus, claim_after: float = CLAIM_AFTER_SECONDS) -> None:
        super().__init__(bus)
        self._claim_after = claim_after
        self._unknown_strategy: dict[str | None, str] = {}
        """By the id of the den that needs it."""
        self._fair_share = ENTRIES_A_WORKER
        self._peers_seen: list[Heartbeat] = self.peers
        self._seconds_an_entry = STEP_SECONDS  # So the first batch is one entry.
        self._held_ids: list[bytes] = []

    def load(self) -> None:
        den_id = self.find_den()
        self._dens_digest = self._read_dens_digest()
        if self._dens_digest not in (None, loaded_digest().encode()):
            raise BarlangError(f"this worker takes no table, since {_OTHER_FILES}")
        if cause := self._unknown_strategy.get(den_id):
            raise BarlangError(f"this worker takes no table, since {cause}")
        stream = self.keys.table_commands
        self._inbox: Inbox[_Commands] = Inbox(self.keys, stream, _Commands, WORKER_GROUP)
        self._consumer = Consumer(
            self.bus, stream, WORKER_GROUP, self.heartbeat.name, self._claim_after
        )

    def step(self, patience: float) -> bool:
        try:
            if self.peers is not self._peers_seen:  # Once a heartbeat.
                self._recount_workers()
                if self._read_dens_digest() != self._dens_digest:
                    raise Fenced
            self._inbox.receive(self._consumer.read(self._batch_size(), patience))
        except redis.ResponseError:
            if self.bus.den_id() != self.den_id:  # The group went with the den.
                raise Fenced from None
            raise
        if not (self._inbox.letters or self._inbox.unsettled):
            return False
        letters = self._inbox.take_all()
        self._held_ids = [letter.id for letter in letters]
        try:
            self._play(letters)
        except UnknownStrategy as error:
            # Its commands stay pending, and a worker that has the strategy claims them.
            self._unknown_strategy = {self.den_id: str(error)}
            raise Fenced from None
        finally:
            self._held_ids, self.heartbeat.table = [], ""
        if letters and OpenTable in map(type, _listed(letters[-1].message)):
            self._recount_workers()
        return True

    def keep_work(self) -> None:
        if held_ids := self._held_ids:
            self._consumer.renew(held_ids)

    def _read_dens_digest(self) -> bytes | None:
        """Of the coordinator's strategy files. None until a coordinator has recorded it."""
        digest: bytes | None = self.bus.redis.hget(self.keys.den, "strategies")
        return digest

    def _batch_size(self) -> int:
        if self._fair_share * self._seconds_an_entry <= STEP_SECONDS:
            return self._fair_share
        return math.ceil(STEP_SECONDS / self._seconds_an_entry)

    def _recount_workers(self) -> None:
        """Work out this worker's share of a tick, and remove dead workers from the group."""
        self._peers_seen = self.peers
        workers = {self.heartbeat.name}
        workers |= {p.name for p in self.peers if p.role == self.role and not p.waiting_for}
        tables = self.bus.redis.hlen(self.keys.tables) or 1
        self._fair_share = min(math.ceil(tables / len(workers)), ENTRIES_A_WORKER)
        self._consumer.remove_all_but(workers)

    def _play(self, letters: list[Letter[_Commands]]) -> None:
        keys, inbox, commit = self.keys, self._inbox, self.begin()
        commit.fence(keys.den, "strategies", self._dens_digest or "")
        work = [(letter, command) for letter in letters for command in _listed(letter.message)]
        stored, versions = self._fetch([command.table for _, command in work])
        for name, version in versions.items():
            commit.fence(keys.table_versions, name, version or "")

        answers, batches, began = [], [], time.monotonic()
        report = partial(commit.send, keys.answers)
        for letter, command in work:
            name = command.table
            # A table's version is the slot of its last command, and outlasts its closing.
            if command.slot <= versions[name]:
                continue
            if (stored[name] is None) != isinstance(command, OpenTable):
                inbox.reject(letter, f"slot {command.slot} does not fit its table")
                continue
            self.heartbeat.table, self.busy_since = name, time.monotonic()
            if done := _carry_out(command, letter, stored[name], report):
                answer, batch, stored[name] = done
                versions[name] = command.slot
                answers.append(answer)
                batches.append(batch)
        for letter in letters:
            inbox.finish(letter.id)

        if answers:
            seconds = (time.monotonic() - began) / len(letters)
            self._seconds_an_entry = max(seconds, _DECAY * self._seconds_an_entry)
            played = {answer.table: stored[answer.table] for answer in answers}
            commit.put(keys.table_versions, {name: versions[name] for name in played})
            commit.put(keys.tables, {name: table for name, table in played.items() if table})
            commit.remove(keys.tables, [name for name, table in played.items() if not table])
            commit.send(keys.answers, answers)
            commit.send(keys.events, batches)
        inbox.settle(commit)
        commit.apply()
        self.heartbeat.rounds += sum(RoundStarted in map(type, batch.events) for batch in batches)

    def _fetch(self, names: list[str]) -> tuple[dict[str, bytes | None], dict[str, int]]:
        """Versions are read first, so a table that changes between the reads fails its fence."""
        if not names:
            return {}, {}
        pipeline = self.bus.redis.pipeline(transaction=False)
        pipeline.hmget(self.keys.table_versions, names).hmget(self.keys.tables, names)
        versions, tables = pipeline.execute()
        return (
            dict(zip(names, tables, strict=True)),
            {name: int(version or 0) for name, version in zip(names, versions, strict=True)},
        )


def _listed(message: _Commands) -> list[TableCommand]:
    return message if isinstance(message, list) else [message]


def _carry_out(
    command: TableCommand,
    letter: Letter[_Commands],
    stored: bytes | None,
    report: Callable[[Progress], None],
) -> tuple[TableAnswer, Batch, bytes | None] | None:
    """One command on one table: the answer, the events, and the table to store, if still open.

    None if the round waits for a person. The coordinator then sends it again, with their choice.
    """
    decided = None
    tables, batch = _set_up(command, stored)
    try:
        if isinstance(command, PlayRound) and has_person(tables[command.table], command):
            decided = RoundChoices(command.choices)
            question, views = preview(tables[command.table], command, decided)
            report(Progress(command, question, views))
            if question:
                return None
        answer = tables.handle(command, batch.events, decided)
    except UnknownStrategy:
        raise
    except Exception:
        logger.exception("the table of %s failed, and is closed", command.table)
        # The failed round has changed wallets, so decode the table and the command afresh.
        tables, batch = _set_up(command, stored)
        as_sent = {each.slot: each for each in _listed(_decode_commands(letter.fields[MESSAGE]))}
        answer = tables.abandon(as_sent[command.slot], batch.events)
    return answer, batch, None if answer.closed else _encode_table(tables[command.table])


def _set_up(command: TableCommand, stored: bytes | None) -> tuple[Tables, Batch]:
    tables = Tables({command.table: _decode_table(stored)} if stored else {})
    return tables, Batch(command.slot, command.day, command.tick, [])


class _StoredTable(msgspec.Struct):
    """A table as it is stored between two commands."""

    type: Literal["dealer", "referee"]
    name: str
    till: Money
    terms: Terms
    seed: int
    seats: list[StoredPlayer] = []
    """Whoever has stood up is in the command's answer instead."""


_read_table = decoder(_StoredTable)


def _encode_table(dealer: Dealer) -> bytes:
    return encode(
        _StoredTable(
            "referee" if dealer.referee else "dealer",
            dealer.name,
            dealer.till,
            dealer.terms,
            dealer.seed,
            list(map(store_player, dealer.seats)),
        )
    )


def _decode_table(stored: bytes) -> Dealer:
    table: _StoredTable = _read_table(stored)
    kind = Referee if table.type == "referee" else Dealer
    return kind(table.name, table.till, table.terms, table.seed, map(load_player, table.seats))
