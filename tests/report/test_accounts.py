from fractions import Fraction

import pytest

from barlang.report.bookkeeper import MOST_MOMENTS
from barlang.report.reading import sum_up_day
from barlang_shared.errors import BadInput
from barlang_shared.game.money import exact, from_dollars, to_dollars
from barlang_shared.game.rules import Hire
from barlang_shared.messages.log import number
from barlang_shared.messages.orders import Ban, CloseDay, Dismiss, HireDealers, feed_of
from tests.report.days import lines_of, lively_day, many_days, report_of, stream_of, total
from tests.support.dens import Played, charter, crowd, honest, rules


def report_of_records(records):
    return sum_up_day(stream_of(lines_of(records)).entries())


@pytest.mark.parametrize("seed", range(5))
def test_the_figures_are_those_that_the_log_states(seed):
    played = lively_day(seed)
    report = report_of(played)
    assert report.balanced
    assert to_dollars(report.profit) == total(played.events("day_closed"), "reserve") - 10_000
    assert to_dollars(report.staked) == total(played.events("round_ended"), "pot")
    assert report.rounds == len(played.events("round_ended"))
    assert report.hands == len(played.events("hand_declared"))
    assert report.banned == played.names("player_banned")
    came = {e["player"]: Fraction(e["wallet"]) for e in played.events("player_admitted")}
    gone = played.events("player_left", "player_ejected")
    assert {player.name: to_dollars(player.profit) for player in report.players} == {
        e["player"]: Fraction(e["wallet"]) - came[e["player"]] for e in gone
    }


def test_lies_are_told_caught_or_paid():
    played = lively_day()
    told = played.events("lie_told")
    lied = {(e["tick"], e["player"]) for e in told}
    paid = [e for e in played.events("prize_paid") if (e["tick"], e["player"]) in lied]
    report = report_of(played)
    assert paid and report.lies_caught
    assert (report.lies_told, report.lies_caught) == (len(told), len(played.events("cheat_caught")))
    assert (report.lies_paid, to_dollars(report.lies_winnings)) == (
        len(paid),
        total(paid, "amount"),
    )


@pytest.mark.parametrize(
    ("kind", "field", "first_found_in"),
    [
        ("ante_paid", "amount", "pot"),
        ("card_dealt", "price", "pot"),
        ("prize_paid", "amount", "till"),
        ("house_won", "amount", "pot"),
        ("round_ended", "pot", "pot"),
        ("round_ended", "till", "till"),
        ("table_opened", "till", "till"),
        ("table_closed", "till", "till"),
        ("player_admitted", "wallet", "wallet"),
        ("player_left", "wallet", "wallet"),
        ("player_ejected", "wallet", "wallet"),
        ("day_opened", "reserve", "reserve"),
        ("day_closed", "reserve", "reserve"),
    ],
)
def test_one_wrong_cent_unbalances_the_books(kind, field, first_found_in):
    records = lively_day().events()
    record = next(record for record in records if record["type"] == kind)
    record[field] = exact(from_dollars(Fraction(record[field]) + Fraction(1, 100)))
    report = report_of_records(records)
    assert not report.balanced
    assert report.discrepancies[0].what == first_found_in


def test_a_wallet_that_never_leaves_unbalances_the_books():
    records = lively_day().events()
    records.remove([record for record in records if record["type"] == "player_left"][-1])
    assert [found.what for found in report_of_records(records).discrepancies] == ["unreturned"]


def test_an_event_out_of_place_is_a_damaged_log():
    records = [record for record in lively_day().events() if record["type"] != "round_started"]
    with pytest.raises(BadInput, match="the log is damaged"):
        report_of_records(records)


def test_a_day_cut_at_any_line_balances():
    entries = list(number(Played(crowd(), day_rules=rules(ticks=3)).finish().batches))
    opened = [type(entry.event).__name__ for entry in entries].index("DayOpened")
    for length in range(opened + 1, len(entries)):
        report = sum_up_day(entries[:length])
        assert report.balanced and report.ending is None
        assert report.profit + sum(player.profit for player in report.players) == 0


def test_the_charts_end_on_the_result_wherever_the_log_is_cut():
    entries = list(number(Played(crowd(), day_rules=rules(ticks=3, rake=0.1)).finish().batches))
    opened = [type(entry.event).__name__ for entry in entries].index("DayOpened")
    results = set()
    for length in range(opened + 1, len(entries) + 1):
        report = sum_up_day(entries[:length])
        assert report.moments[-1].profit == report.profit
        assert [moment.tick for moment in report.moments] == list(range(len(report.moments)))
        results.add(report.profit)
    assert len(results) > 3


def test_the_room_counts_those_who_came_at_the_opening_however_soon_they_left():
    guests = [honest("Szegény", 1), honest("Koldus", 2), *crowd(8)]
    played = Played(guests, day_rules=rules(ticks=3, capacity=6)).finish()
    assert {"Szegény", "Koldus"} <= {
        e["player"] for e in played.events("player_left") if not e["tick"]
    }
    opening, first_tick, *_ = report_of(played).moments
    assert (opening.inside, opening.street) == (0, 10)
    assert (first_tick.inside, first_tick.street) == (6, 4)


def test_a_day_with_orders_and_a_second_visit_balances():
    played = Played([honest("Szegény", 1), *crowd(7)], day_rules=rules(ticks=50)).tick(3)
    played.order(*feed_of([honest("Szegény", 60)]))
    played.order(HireDealers([Hire("Új")]))
    played.tick(3).order(Dismiss("Gábor"))
    played.order(Ban("Vendég 4"))
    played.tick(3).order(CloseDay())
    report = report_of(played)
    assert (report.balanced, report.ending) == (True, "ordered")
    assert [table.closed for table in report.tables] == [
        "closing", "dismissed", "closing", "closing",
    ]  # fmt: skip
    assert [to_dollars(p.brought) for p in report.players if p.name == "Szegény"] == [61]
    assert "Vendég 4" in report.banned


def test_the_last_day_is_the_last_that_opened():
    played = many_days(3)
    played.order(Ban("Valaki"))
    assert played.events()[-1]["day"] == 4
    assert report_of(played) == report_of(played, 3) != report_of(played, 2)
    with pytest.raises(BadInput, match="no day 4: its last is day 3"):
        report_of(played, 4)


def test_a_long_day_keeps_few_moments_and_its_last():
    rich = [honest(name, 10**6, "threshold") for name in "AB"]
    played = Played(rich, charter(staff=[Hire("X")]), rules(ticks=2503, min_till=0)).finish()
    assert [moment.tick for moment in report_of(played).moments] == [*range(0, 2503, 4), 2503]
    assert len(report_of(played).moments) <= MOST_MOMENTS
