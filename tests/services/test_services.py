"""The four services in one process, on fakeredis."""

import errno
import itertools
import json
import os
import shutil

import msgspec
import pytest

from barlang.aggregator.folder import LogFolder
from barlang.aggregator.service import AggregatorService
from barlang.audit import audit
from barlang.coordinator.service import MOST_UNLOGGED, MOST_UNLOGGED_IF_LARGE
from barlang.dealer.tables import Tables
from barlang_shared.bus.service import Runner
from barlang_shared.bus.watch import read_floor, read_health, waiting_for, warnings
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import STRATEGIES, Strategy
from barlang_shared.messages.events import RoundEnded
from barlang_shared.messages.log import number
from barlang_shared.messages.orders import FEED_CHUNK, HireDealers, OpenDay
from barlang_shared.wording.sentences import text_lines
from tests.support.dens import Played, charter, crowd, fake_bus, honest, rules
from tests.support.in_process import InProcessDen

WHOLE_DAY = Played(crowd()).finish().log()


@pytest.fixture
def den(tmp_path):
    den = InProcessDen(fake_bus(), tmp_path / "logs")
    yield den
    den.close()


def events(den, kind):
    return [event for event in map(json.loads, den.log().splitlines()) if event["type"] == kind]


def health(den):
    for runner in den.runners.values():
        runner.beat()
    return read_health(den.bus)


def waits(den):
    return " ".join(waiting_for(read_floor(den.bus), health(den)))


def test_after_a_day_no_work_is_left_and_its_report_is_asked_for(den):
    den.feed(crowd()).settle()
    assert set(msgspec.structs.astuple(health(den).backlog)) == {0}
    assert den.reported == [1]
    assert len((den.path / "events.log").read_bytes().splitlines()) == WHOLE_DAY.count(b"\n")


def test_a_closed_den_waits_and_says_for_what(den):
    assert "`barlang feed`" in waits(den.settle())
    assert "fewer than two" in waits(den.feed([honest("A")]).settle())
    assert "`barlang open`" in waits(den.feed(crowd(40)).settle())
    assert len(events(den, "day_opened")) == 1


def test_no_tick_starts_in_the_middle_of_a_feed(den):
    den.feed(crowd()).run_to_tick(2).feed(crowd(5 * FEED_CHUNK, "Késő")).run_to_tick(6)
    assert len({event["tick"] for event in events(den, "player_arrived")[14:]}) == 1


@pytest.mark.parametrize("role", ["coordinator", "security", "dealer", "aggregator"])
def test_a_service_restarted_at_every_turn_changes_nothing(den, role):
    den.feed(crowd())
    while den.turn() or den.turn():
        den.start(role)
    assert den.log() == WHOLE_DAY


def test_without_a_worker_the_day_waits_and_status_says_why(den):
    del den.runners["dealer"]
    assert "no dealer worker is running" in waits(den.feed(crowd()).settle())
    den.start("dealer")
    assert den.settle().log() == WHOLE_DAY


def test_edited_rules_hold_from_the_next_opening(den):
    den.feed(crowd(40)).run_to_tick(3)
    den.rules = rules(ante=2, ticks=1)
    den.start("coordinator").turn(0)
    assert warnings(health(den)) == [
        "these rules change when day 2 opens: "
        "BARLANG_ANTE from $5 to $2, BARLANG_HOURS from 0.33333333 to 0.033333333"
    ]
    den.settle().order(OpenDay()).settle()
    assert {(e["day"], e["amount"]) for e in events(den, "ante_paid")} == {(1, "5"), (2, "2")}
    assert [event["tick"] for event in events(den, "day_closed")] == [10, 1]


def test_founding_settings_that_differ_later_are_pointed_out(den):
    den.settle()
    den.terms = charter(seed=2, reserve=500, staff=[*den.terms.staff, Hire("Új")])
    den.start("coordinator").turn(0)
    seed, reserve, staff = warnings(health(den))[:3]
    assert "BARLANG_SEED is 2" in seed
    assert "BARLANG_RESERVE is $500" in reserve
    assert "barlang hire" in staff
    den.order(HireDealers([Hire("Új")])).settle()
    assert den.runners["coordinator"].service.heartbeat.warnings == [seed, reserve]


JUNK = ["not json", '{"type":"launch"}', "[1]"]
MISFITS = [
    ("orders", '{"type":"ban","name":"a\\u001b[2J"}'),
    ("orders", '{"type":"feed","players":[{"type":"player","name":"A","wallet":-12}]}'),
    ("answers", '[{"type":"door","slot":1}]'),
    ("door_commands", '{"type":"add_ban","name":"Vendég 1","slot":0}'),
    ("table_commands", '[{"type":"close_table","table":"Senki","reason":"fault","slot":9}]'),
]


@pytest.mark.parametrize("tick", [0, 4, 10])
def test_junk_goes_to_the_dead_letters_and_holds_nothing_up(den, tick):
    streams = ("orders", "door_commands", "table_commands", "answers", "events")
    messages = [(stream, junk) for stream in streams for junk in JUNK] + MISFITS
    den.feed(crowd()).run_to_tick(tick)
    for stream, message in messages:
        den.bus.redis.xadd(getattr(den.bus.keys, stream), {"m": message})
    assert den.settle().log() == WHOLE_DAY
    assert health(den).dead_letters == len(messages)
    assert set(msgspec.structs.astuple(health(den).backlog)) == {0}


@pytest.mark.parametrize("failing_round", [1, 4])
def test_a_table_whose_round_raises_is_closed_and_loses_nothing(den, monkeypatch, failing_round):
    handle, rounds = Tables.handle, itertools.count(1)

    def fail_after_paying(tables, command, log, *answers):
        answer = handle(tables, command, log, *answers)
        has_played = command.table == "Gábor" and RoundEnded in map(type, log)
        if has_played and next(rounds) == failing_round:
            raise ArithmeticError
        return answer

    monkeypatch.setattr(Tables, "handle", fail_after_paying)
    den.feed(crowd()).settle()
    tills = ["200"] + [e["till"] for e in events(den, "round_ended") if e["table"] == "Gábor"]
    closed = events(den, "table_closed")[0]
    assert (closed["table"], closed["reason"], closed["till"]) == ("Gábor", "fault", tills[-1])
    assert len(tills) == failing_round
    assert events(den, "day_closed")[0]["reason"] == "time"
    audit(den.log())


def test_a_worker_that_lacks_a_strategy_takes_no_work_and_says_so(den, monkeypatch):
    monkeypatch.setitem(STRATEGIES, "mine", Strategy())
    players = [honest(name, strategy="mine") for name in "ABCDE"]
    lacking = den.runners.pop("dealer")
    den.feed(players)
    for _ in range(10):
        den.turn()
        with monkeypatch.context() as elsewhere:
            elsewhere.delitem(STRATEGIES, "mine")
            lacking.turn(0)
    assert "takes no table" in lacking.trouble
    assert "'mine'" in lacking.trouble
    assert lacking.service.heartbeat.rounds == 0
    den.start("dealer")
    assert den.settle().log() == Played(players).finish().log()


def test_a_coordinator_that_lacks_a_strategy_waits_for_it(den, monkeypatch):
    players = [honest(name, strategy="mine") for name in "AB"]
    assert "'mine' is not known" in waits(den.feed(players).settle())
    monkeypatch.setitem(STRATEGIES, "mine", Strategy())
    assert den.settle().log() == Played(players).finish().log()


@pytest.mark.parametrize(("large_from", "most"), [(4, MOST_UNLOGGED), (3, MOST_UNLOGGED_IF_LARGE)])
def test_the_coordinator_waits_for_a_stopped_aggregator(tmp_path, monkeypatch, large_from, most):
    monkeypatch.setattr("barlang.coordinator.service.LARGE_DEN_TABLES", large_from)
    players, long_day = [honest(name, 5000) for name in "ABCD"], rules(ticks=200)
    den = InProcessDen(fake_bus(), tmp_path, day_rules=long_day)
    del den.runners["aggregator"]
    den.feed(players).settle()
    assert most <= health(den).backlog.events < most + 5
    den.start("aggregator")
    assert den.settle().log() == Played(players, day_rules=long_day).finish().log()


def test_lines_written_but_not_committed_are_not_doubled(den):
    den.feed(crowd()).run_to_tick(3)
    del den.runners["aggregator"]
    den.settle()
    with (den.path / "events.jsonl").open("ab") as log:
        log.write(WHOLE_DAY[len(den.log()) :][:1234])
    den.start("aggregator")
    assert den.settle().log() == WHOLE_DAY
    assert not (den.path / "earlier").exists()


def test_a_full_disk_holds_the_log_whole_until_there_is_room(den, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = den.feed(crowd()).run_to_tick(3).log()
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        assert "No space left" in waits(den.settle())
        assert den.log() == before
    assert den.settle().log() == WHOLE_DAY


def test_an_aggregator_that_lacks_the_log_starts_no_partial_one(den, tmp_path):
    log = den.feed(crowd()).run_to_tick(3).path / "events.jsonl"
    shutil.move(log, tmp_path)
    den.start("aggregator")
    assert "does not hold this den's whole log" in waits(den.settle())
    assert not log.exists()
    shutil.move(tmp_path / log.name, log)
    assert den.settle().log() == WHOLE_DAY


@pytest.mark.parametrize("left", [None, 0, 1234])
@pytest.mark.parametrize("restart", [False, True])
def test_a_lost_or_short_text_log_is_rebuilt(den, caplog, left, restart):
    text = den.feed(crowd()).run_to_tick(3).path / "events.log"
    text.unlink() if left is None else os.truncate(text, left)
    if restart:
        den.start("aggregator")
    assert den.settle().log() == WHOLE_DAY
    expected = text_lines(number(Played(crowd()).finish().batches), "en")
    assert text.read_text("utf-8").splitlines() == expected
    assert caplog.messages == [
        "events.log is lost or short, so it is written anew from events.jsonl"
    ]


def test_a_rebuilding_in_a_wordier_language_may_be_cut_short(den, monkeypatch):
    text = den.feed(crowd()).settle().path / "events.log"
    text.unlink()
    den.start("aggregator").service._lang = "hu"
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", lambda _: 1 / 0)
        den.turn()
    den.settle()
    expected = text_lines(number(Played(crowd()).finish().batches), "hu")
    assert text.read_text("utf-8").splitlines() == expected


def test_a_log_that_was_moved_aside_is_pointed_to(den):
    den.feed(crowd()).run_to_tick(3).close()
    LogFolder(den.path).move_aside()
    assert f"back from {den.path / 'earlier' / '1'}" in waits(den.settle())


@pytest.mark.parametrize(("folder", "cause"), [("logs", "another process"), ("else", "whole log")])
def test_a_second_aggregator_stands_by(den, tmp_path, folder, cause):
    den.feed(crowd()).run_to_tick(2)
    second = Runner(AggregatorService(den.bus, LogFolder(tmp_path / folder), "en"))
    den.runners["second"] = second
    assert den.settle().log() == WHOLE_DAY
    assert cause in warnings(health(den))[0]
    assert "aggregator" not in waits(den)
    assert not (tmp_path / "else" / "events.jsonl").exists()


def test_two_dens_share_a_redis(tmp_path):
    first = fake_bus()
    second = fake_bus(first.redis.connection_pool.connection_kwargs["server"], "other")
    dens = [InProcessDen(bus, tmp_path / bus.namespace).feed(crowd()) for bus in (first, second)]
    while [den for den in dens if den.turn()]:
        pass
    assert [den.log() for den in dens] == [WHOLE_DAY] * 2
