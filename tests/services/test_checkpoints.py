"""A den outlives its Redis. The services take turns in one process, on fakeredis."""

import json
import shutil

import pytest

from barlang.aggregator.backup import end_den
from barlang.aggregator.checkpoint import keep_queued
from barlang.aggregator.folder import LogFolder
from barlang.aggregator.writer import LogWriter
from barlang.audit import audit
from barlang.coordinator.town import Calendar
from barlang.local import LocalDen
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.orders import submit
from barlang_shared.bus.watch import read_floor
from barlang_shared.errors import BadInput
from barlang_shared.game.money import from_dollars
from barlang_shared.messages.log import encode_lines, number
from barlang_shared.messages.orders import Ban, Receipt, Unban
from tests.support.dens import Played, charter, crowd, fake_bus, rules
from tests.support.in_process import InProcessDen
from tests.support.snapshots import dump, restore

WHOLE_DAY = Played(crowd()).finish().log()


@pytest.fixture
def den(tmp_path):
    den = InProcessDen(fake_bus(), tmp_path / "logs")
    yield den
    den.close()


def bans(den):
    events = map(json.loads, den.log().splitlines())
    return [event["player"] for event in events if event["type"] == "player_banned"]


def reset(den, path=None):
    den.close()
    folder = LogFolder(path or den.path)
    try:
        return end_den(den.bus, folder, "en")
    finally:
        folder.unlock()


@pytest.mark.parametrize("is_empty", [True, False])
def test_the_den_resumes_when_redis_comes_back_empty_or_older(den, is_empty, caplog):
    older = dump(den.feed(crowd()).run_to_tick(2).bus)
    den.run_to_tick(6)
    restore(den.bus, {} if is_empty else older)
    den.start("aggregator")  # A real restart of Redis ends its connection.
    assert den.settle().log() == WHOLE_DAY
    assert "resumes from the checkpoint" in caplog.text
    assert not (den.path / "earlier").exists()


def test_a_coordinator_asks_for_no_feed_on_behalf_of_a_den_that_was_replaced(den, caplog):
    caplog.set_level("INFO", "barlang")
    den.feed(crowd()).run_to_tick(2).bus.redis.flushall()
    coordinator = den.start("coordinator")
    coordinator.turn(0)  # It founds a den on the empty Redis.
    caplog.clear()
    # The aggregator resumes the real den just as the coordinator has found nothing to do.
    coordinator.service._street.take_next = lambda: den.start("aggregator").turn(0)
    coordinator.turn(0)
    assert "resumes from the checkpoint" in caplog.text
    assert "the den is closed" not in caplog.text


def test_an_order_is_confirmed_only_once_it_would_outlast_redis(den):
    den.settle()
    aggregator = den.runners.pop("aggregator")
    den.order(Ban("Valaki")).settle()
    assert not den.bus.redis.xlen(den.bus.keys.receipts)
    aggregator.turn(0)
    [receipt] = readable(den.bus.redis.xrange(den.bus.keys.receipts), Receipt)
    assert receipt.notes == ["Valaki is banned."]
    den.bus.redis.flushall()
    den.start("aggregator")
    assert den.settle().feed(crowd()).settle().log() == (
        Played(crowd(), banned=["Valaki"]).finish().log()
    )


def test_an_order_given_to_an_empty_redis_reaches_the_den_and_changes_no_logged_line(den):
    logged = den.feed(crowd()).run_to_tick(6).log()
    del den.runners["aggregator"]
    den.bus.redis.flushall()
    den.order(Ban("Vendég 1")).settle()
    den.start("aggregator")
    assert den.settle().log().startswith(logged)
    assert bans(den).count("Vendég 1") == 1
    assert audit(den.log()).days == 1


@pytest.mark.parametrize("is_lost", [True, False])
def test_a_queued_order_counts_once_whether_or_not_redis_keeps_it(den, is_lost):
    den.settle()
    order = [Ban("Valaki")]
    submit(den.bus, order)
    keep_queued(LogFolder(den.path), order)
    if is_lost:
        den.bus.redis.flushall()
    den.start("aggregator")
    assert bans(den.settle()) == ["Valaki"]
    assert not list((den.path / "queued").iterdir())


def test_days_in_a_row_are_those_of_run_though_redis_is_emptied_again_and_again(tmp_path):
    calendar = Calendar(3, from_dollars(20), 2)
    den = InProcessDen(fake_bus(), tmp_path, calendar=calendar).feed(crowd())
    for day, tick in ((1, 4), (2, 0), (3, 9)):
        while not (floor := read_floor(den.bus)) or (floor.day, floor.tick) < (day, tick):
            den.turn()
        den.bus.redis.flushall()
    local = LocalDen(charter(), rules(), crowd(), (), calendar)
    assert den.settle().log() == encode_lines(number(local.batches()))
    assert den.reported[-1] == 3


@pytest.mark.parametrize("damage", [lambda stored: stored[:-9] + b"x" * 9, lambda _: b""])
def test_a_damaged_checkpoint_founds_no_den_until_a_reset(den, damage):
    logged, checkpoint = den.feed(crowd()).run_to_tick(3).log(), den.path / "checkpoint"
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    den.bus.redis.flushall()
    assert den.settle().log() == logged
    assert "its checkpoint cannot be read" in den.runners["aggregator"].trouble
    reset(den)
    assert den.settle().feed(crowd()).settle().log() == WHOLE_DAY
    assert (den.path / "earlier" / "1" / "events.jsonl").read_bytes() == logged


def test_a_folder_that_has_lost_its_id_still_holds_its_den(den):
    (den.feed(crowd()).run_to_tick(3).path / "den.id").unlink()
    with pytest.raises(BadInput, match="belongs to a served den"):
        LogFolder(den.path).start("run")
    den.bus.redis.flushall()
    assert den.settle().log() == WHOLE_DAY


def test_a_folder_that_belongs_to_another_den_is_refused(den):
    den.feed(crowd()).run_to_tick(3).close()
    files = {file: file.read_bytes() for file in den.path.iterdir()}
    second = InProcessDen(fake_bus(namespace="second"), den.path).settle()
    assert "belongs to the den 'barlang'" in second.runners["aggregator"].trouble
    reset(second)
    with pytest.raises(BadInput, match="belongs to a served den"):
        LogFolder(den.path).start("run")
    assert {file: file.read_bytes() for file in den.path.iterdir()} == files


def test_reset_logs_what_was_unwritten_and_the_den_never_comes_back(den):
    den.feed(crowd()).run_to_tick(2)
    del den.runners["aggregator"]
    older = dump(den.settle().bus)
    assert reset(den) is None
    assert den.log() == WHOLE_DAY
    assert (den.path / "events.log").read_bytes().count(b"\n") == WHOLE_DAY.count(b"\n")
    for _ in range(2):
        restore(den.bus, older)
        den.start("aggregator")
        assert den.settle().log().count(b"\n") == 4  # The founding, and three dealers.
    assert (den.path / "earlier" / "1" / "events.jsonl").read_bytes() == WHOLE_DAY


def test_a_reset_away_from_the_log_keeps_the_unwritten_lines_in_a_file(den, tmp_path):
    den.feed(crowd()).run_to_tick(2)
    del den.runners["aggregator"]
    rest = reset(den.settle(), tmp_path / "elsewhere")
    assert den.log() + rest.read_bytes() == WHOLE_DAY
    den.start("aggregator")
    assert den.settle().log().count(b"\n") == 4


def test_a_second_coordinator_stands_by_with_its_own_rules(den, monkeypatch):
    monkeypatch.setattr("barlang_shared.bus.heartbeat.ALIVE_SECONDS", 3600)  # It beats only once.
    first = den.feed(crowd()).run_to_tick(1).runners["coordinator"]
    first.beat()
    den.rules = rules(ante=10)
    second, den.runners["first"] = den.start("coordinator"), first
    for day in range(3):
        den.settle().feed(crowd(4, f"Nap {day}"))
    assert "standing by" in second.trouble
    days = [json.loads(line) for line in den.settle().log().splitlines() if b"day_opened" in line]
    assert [day["ante"] for day in days] == ["5"] * 4


def test_queued_orders_keep_their_order_though_redis_is_emptied_between_them(den):
    den.settle()
    for order in ([Ban("Valaki")], [Unban("Valaki")]):
        den.bus.redis.flushall()
        submit(den.bus, order)
        keep_queued(LogFolder(den.path), order)
    den.start("aggregator")
    assert bans(den.settle()) == ["Valaki"]
    assert read_floor(den.bus).banned == 0


def test_a_reset_of_a_den_that_was_founded_by_mistake_spares_the_real_one(den, tmp_path):
    den.feed(crowd()).run_to_tick(3).close()
    den.bus.redis.flushall()
    InProcessDen(den.bus, tmp_path / "wrong").settle().close()
    shutil.rmtree(tmp_path / "wrong")
    trouble = den.settle().runners["aggregator"].trouble
    reset(den)
    assert den.settle().log() == WHOLE_DAY
    assert f"Redis holds another, whose log is in {tmp_path / 'wrong'}" in trouble


def test_the_log_of_a_run_is_moved_aside_for_a_new_den(den):
    with LogWriter(den.path, "run", "en") as log:
        log.add(*Played(crowd(4)).finish().batches)
    logged = den.log()
    assert den.settle().feed(crowd()).settle().log() == WHOLE_DAY
    assert (den.path / "earlier" / "1" / "events.jsonl").read_bytes() == logged
