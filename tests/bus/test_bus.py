import pytest
import redis

from barlang.coordinator.service import CoordinatorService
from barlang_shared.bus import heartbeat, lines
from barlang_shared.bus.commit import Commit, Fenced, load_tracked
from barlang_shared.bus.connection import Bus, UnknownFormat
from barlang_shared.bus.inbox import Consumer, Inbox, readable
from barlang_shared.bus.orders import submit
from barlang_shared.bus.service import Runner
from barlang_shared.bus.state import clear_den
from barlang_shared.bus.watch import read_floor, read_health
from barlang_shared.messages.orders import OpenDay, Receipt, opening_orders
from barlang_shared.tracked_dict import TrackedDict
from tests.support.dens import Played, charter, crowd, rules
from tests.support.in_process import InProcessDen
from tests.support.snapshots import dump


def step(bus, expected):
    commit = Commit(bus)
    commit.fence("state", "version", expected)
    commit.put("state", {"version": 1, "wallet": 5})
    commit.send("out", "hello")
    return commit


def test_a_commit_goes_through_once(bus):
    step(bus, "").apply()
    with pytest.raises(Fenced):
        step(bus, "").apply()
    assert bus.redis.hgetall("state") == {b"version": b"1", b"wallet": b"5"}
    assert [fields for _, fields in bus.redis.xrange("out")] == [{b"m": b'"hello"'}]


def test_a_commit_that_could_not_finish_writes_nothing(bus):
    bus.redis.set("out", "not a stream")
    with pytest.raises(redis.ResponseError, match="out should be a stream"):
        step(bus, "").apply()
    assert dump(bus) == {"out": "not a stream"}


def test_out_of_memory_a_commit_writes_nothing_but_a_heartbeat_gets_through(redis_server):
    bus = Bus.connect(redis_server.url, "barlang")
    bus.redis.config_set("maxmemory", 1)
    with pytest.raises(redis.ResponseError) as failure:
        step(bus, "").apply()
    assert "out of memory" in bus.explain(failure.value)
    assert dump(bus) == {}
    assert heartbeat.beat(bus, heartbeat.Heartbeat("dealer", "w")) == [
        heartbeat.Heartbeat("dealer", "w")
    ]


def test_a_tick_that_cannot_be_committed_keeps_saying_why(redis_server, tmp_path):
    bus = Bus.connect(redis_server.url, "barlang")
    den = InProcessDen(bus, tmp_path)
    den.runners["coordinator"] = Runner(CoordinatorService(bus, charter, rules(), 3600))
    den.feed(crowd()).settle()
    restarted = Runner(CoordinatorService(bus, charter, rules(), 3600))
    bus.redis.config_set("maxmemory", 1)
    for _ in range(3):
        restarted.turn(0)
        assert "out of memory" in restarted.trouble


def test_a_large_register_is_stored_and_restored_in_order(bus):
    def save():
        commit = Commit(bus)
        commit.save("register", register)
        commit.apply()

    register = TrackedDict()
    for number in range(9000):
        register.add(str(number), number)
    save()
    for number in range(0, 9000, 2):
        register.take(str(number))
    save()
    assert list(load_tracked(bus, "register", int)) == list(range(1, 9000, 2))


@pytest.mark.parametrize(
    "fields", [{"m": "{"}, {"m": '"text"'}, {"other": "1"}, {"m": b'"\xff"'}, {"m": "[" * 10**5}]
)
def test_a_message_that_makes_no_sense_becomes_a_dead_letter(bus, fields):
    bus.redis.xadd("in", fields)
    bus.redis.xadd("in", {"m": "5"})
    inbox, commit = Inbox(bus.keys, "in", int), Commit(bus)
    inbox.receive(bus.redis.xrange("in"))
    inbox.settle(commit)
    commit.apply()
    assert [letter.message for letter in inbox.letters] == [5]
    assert bus.redis.xlen("in") == 1
    [dead] = read_health(bus).latest_dead_letters
    assert (dead.stream, dead.fields.keys()) == ("in", fields.keys())


def member(bus, name, claim_after=60):
    return Consumer(bus, "work", "group", name, claim_after)


def test_work_is_shared_reread_after_a_lost_reply_and_claimed_from_the_dead(bus):
    first, second = (bus.redis.xadd("work", {"m": n}) for n in (1, 2))

    def ids(reader):
        return [entry_id for entry_id, _ in reader.read(1, 0)]

    assert [ids(member(bus, name)) for name in "abc"] == [[first], [second], []]
    assert ids(member(bus, "b")) == [second]
    assert ids(member(bus, "c", claim_after=0)) == [first]


def test_a_dead_consumer_is_removed_only_when_it_holds_nothing(bus):
    done, _ = (bus.redis.xadd("work", {"m": n}) for n in (1, 2))
    member(bus, "idle").read(1, 0)
    member(bus, "holding").read(1, 0)
    commit = Commit(bus)
    commit.finish("work", [done], "group")
    commit.apply()
    member(bus, "alive").remove_all_but({"alive"})
    assert [c["name"] for c in bus.redis.xinfo_consumers("work", "group")] == [b"holding"]


def test_a_heartbeat_fades(bus):
    bus.redis.hset(bus.keys.heartbeats, "old", '[1,0,{"role":"dealer","name":"old"}]')
    assert heartbeat.living(bus) == []
    heartbeat.beat(bus, heartbeat.Heartbeat("security", "new"))
    assert [alive.name for alive in heartbeat.living(bus)] == ["new"]
    assert bus.redis.hkeys(bus.keys.heartbeats) == [b"new"]


def test_an_order_that_is_sent_again_under_its_id_counts_once(bus, tmp_path):
    den = InProcessDen(bus, tmp_path)
    for _ in range(2):
        submit(bus, opening_orders(crowd()), "same")
        den.settle()
    assert den.log() == Played(crowd()).finish().log()
    first, again = readable(bus.redis.xrange(bus.keys.receipts), Receipt)
    assert (first.added, again.added, again.outcome) == (14, 14, "done")
    assert "carried out already" in again.notes[0]


def test_the_recent_lines_are_capped_and_read_from_either_end(bus):
    sizes, reader = [], lines.LineReader(bus)

    def numbered(first, last):
        return [b'{"seq":%d,}' % seq for seq in range(first, last + 1)]

    def publish(first, last):
        commit, texts = Commit(bus), numbered(first, last)
        starts = range(0, len(texts), lines.LINES_PER_CHUNK)
        blocks = [b"\n".join([*texts[at : at + starts.step], b""]) for at in starts]
        lines.publish(commit, bus.keys.lines, "den", first, blocks, sizes)
        commit.apply()

    publish(1, 5000)
    publish(5001, 30_000)
    kept = [line for chunk in reversed(list(reader.look_back())) for line in chunk.lines]
    assert kept == numbered(30_001 - lines.LINES_KEPT, 30_000)
    bus.redis.xadd(bus.keys.lines, {"not": "ours"})
    publish(30_001, 30_001)
    assert reader.follow(0) == [lines.Chunk("den", 30_001, numbered(30_001, 30_001))]


def test_a_day_on_this_backend_is_the_day_played_by_direct_calls(bus, tmp_path):
    den = InProcessDen(bus, tmp_path).feed(crowd()).settle()
    assert den.log() == Played(crowd()).finish().log()
    assert all(key.startswith("barlang:") for key in dump(bus))


def test_reset_clears_its_own_namespace_only(bus, tmp_path):
    InProcessDen(bus, tmp_path).feed(crowd()).run_to_tick(2)
    bus.redis.set("barlang2:den", "another's")
    clear_den(bus)
    assert dump(bus) == {"barlang2:den": "another's"}


def test_an_unknown_format_is_refused_untouched(bus, tmp_path):
    den = InProcessDen(bus, tmp_path).feed(crowd()).run_to_tick(2)
    bus.redis.hset(bus.keys.den, "format", 99)
    before = dump(bus)
    attempts = [lambda: submit(bus, [OpenDay()]), lambda: clear_den(bus), lambda: read_floor(bus)]
    attempts += [den.settle]
    attempts += [lambda role=role: den.start(role).turn(0) for role in den.runners]
    for attempt in attempts:
        with pytest.raises(UnknownFormat, match="99"):
            attempt()
    assert dump(bus) == before
