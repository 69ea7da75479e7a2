"""One line altered, dropped or doubled."""

import pytest

from barlang.audit import Fault, audit
from tests.audit.dens import hard_log, log_of, ordinary_log, records_of
from tests.audit.edits import sweep

# Edits that can leave the history of another, lawful den. docs/log.md gives the reasons.
BLIND_SPOTS = {
    "card_swapped": "dropped",
    "day_closed": "reason",
    "day_opened": "capacity till min_till ante card_price cheat_rate strategy "
    "seats stop_at_bust rake match_cap dealer_wage referee_wage",
    "dealer_dismissed": "dropped table",
    "dealer_hired": "dropped doubled table referee",
    "deck_empty": "dropped",
    "opening_refused": "dropped doubled reason",
    "player_admitted": "strategy",
    "player_arrived": "dropped player wallet cheater",
    "player_banned": "dropped player",
    "player_sat_out": "dropped player",
    "player_unbanned": "dropped player",
    "seat_offered": "dropped",
    "strategy_failed": "dropped player decision error",
    "table_opened": "ante card_price",
    "table_unfunded": "till",
}


@pytest.mark.parametrize("lines_of_a_kind", [3, pytest.param(50, marks=pytest.mark.slow)])
def test_every_edit_is_found_but_for_the_blind_spots(lines_of_a_kind):
    logs = [hard_log(seed, 40) for seed in range(200)]
    logs = [log for log in logs if b"day_closed" in log and log.count(b"\n") < 500]
    tried, unseen = sweep(logs, lines_of_a_kind)
    assert len(tried) > 45
    missed = [
        (kind, edit)
        for kind, edits in unseen.items()
        for edit in edits
        if edit not in BLIND_SPOTS.get(kind.partition(":")[0], "").split()
    ]
    assert missed == []


def fault_in(log):
    with pytest.raises(Fault) as caught:
        audit(log)
    return caught.value


def test_the_seq_gives_away_any_line_that_is_dropped_or_doubled():
    lines = ordinary_log(ticks=2).splitlines(keepends=True)
    for at in range(len(lines) - 1):
        dropped = fault_in(b"".join(lines[:at] + lines[at + 1 :]))
        assert (dropped.line, dropped.seq) == (at + 1, at + 2)
        doubled = fault_in(b"".join(lines[: at + 1] + lines[at:]))
        assert (doubled.line, doubled.seq) == (at + 2, at + 1)


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("ante_paid", {"amount": "4"}, 'amount "4" where "5" is due'),
        ("card_dealt", {"card": 12}, "the deck has no such card"),
        ("card_swapped", {"old": 0}, "does not hold the old card"),
        ("prize_paid", {"amount": "1000"}, "the best hands win"),
        ("round_started", {"credit": "133.34"}, 'where "133.33" is due'),
        ("round_ended", {"till": "0"}, "sums add up"),
        ("hand_declared", {"total": 1}, "is honest|tells this lie"),
        ("player_arrived", {"wallet": "-1"}, "no debt"),
        ("player_admitted", {"player": "Guest 29"}, "Guest 0 is next at the door"),
        ("player_sat", {"player": "Guest 29"}, "was not standing"),
        ("player_left", {"wallet": "999"}, 'wallet "999" where'),
        ("table_opened", {"till": "1000.01"}, "the reserve has 1000 to give"),
        ("table_opened", {"referee": False}, "the role that they were hired for"),
        ("day_opened", {"seats": 5}, "seats two to four"),
        ("seat_offered", {"seats": 5}, "seats 5 where 4"),
        ("day_opened", {"hours": 8}, "30 ticks an hour"),
        ("day_opened", {"ticks": 10**400}, "30 ticks an hour|garbled"),
        ("day_closed", {"reserve": "1"}, "the reserve has taken in every till"),
        ("day_closed", {"reason": "no_dealers"}, "ended for the reason time"),
        ("player_arrived", {"type": "player_banned"}, "a field `cheater`"),
        ("seat_offered", {"tick": 1}, "the den is at day 1, tick 0"),
    ],
)
def test_a_fault_is_named_with_its_seq_and_its_cause(kind, change, cause):
    records = records_of(ordinary_log())
    record = next(record for record in records if record["type"] == kind)
    record.update(change)
    with pytest.raises(Fault, match=cause) as caught:
        audit(log_of(records))
    assert caught.value.seq == caught.value.line == record["seq"]


def test_a_feed_to_a_closed_den_is_answered():
    records = records_of(ordinary_log())
    at = [record["type"] for record in records].index("day_opened")
    records.insert(at, {"seq": 0, "day": 1, "tick": 0, "type": "player_banned", "player": "X"})
    assert "opens or says why it cannot" in fault_in(log_of(records)).cause


@pytest.mark.parametrize(
    "garble",
    [b"", b"\xff\x00", b"[]", b'{"seq":50,"day":1', b"[" * 5000, b'{"a":' * 5000, b"x" * 200_000],
    ids=len,
)
@pytest.mark.parametrize("at", [0, 49, -1])
def test_a_garbled_line_is_a_fault(garble, at):
    lines = ordinary_log(ticks=2).splitlines()
    lines[at] = garble[: 60_000 if at == 0 else None]
    fault = fault_in(b"\n".join(lines) + b"\n")
    assert (fault.line, "garbled" in fault.cause) == (at % len(lines) + 1, True)


@pytest.mark.parametrize("ending", [b"rubbish", b'{"seq":7,"day', b'{"seq":%d,"type":"nap"}'])
def test_only_the_beginning_of_the_line_that_is_due_counts_as_unfinished(ending):
    log = ordinary_log(ticks=2)
    due = log.count(b"\n") + 1
    assert fault_in(log + ending.replace(b"%d", b"%d" % due)).line == due
