"""`report --day A-B` and `--all-days`."""

import csv
import io
import json
import sys
import tracemalloc
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from barlang.cli.main import main
from barlang.report.accounts import DayReport, PlayerAccount
from barlang.report.period import Period
from barlang.report.records import day_record
from tests.report.days import lines_of, lively_day, report_of, total
from tests.support.served import DEALERS, PLAYERS

LOG = Path("logs", "run", "events.jsonl")


@pytest.fixture
def run(capsys, no_outside_settings):
    """Four days with returning guests, newcomers and wages. Gives what `run` printed."""
    flags = "--seed=1 --hours=0.5 --days=4 --newcomers=3 --income=20 --dealer-wage=5 --rake=0.05"
    assert main(["run", str(PLAYERS), str(DEALERS), *flags.split(), "--quiet"]) == 0
    return capsys.readouterr().out


@pytest.fixture
def report(run, capsys):
    def printed(*flags, log=LOG, status=0):
        assert main(["report", str(log), *flags]) == status
        said = capsys.readouterr()
        return json.loads(said.out) if "--json" in flags else said.out + said.err * bool(status)

    return printed


def events():
    return [json.loads(line) for line in LOG.read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [
        ("--all-days", [1, 2, 3, 4]),
        ("--day=2-3", [2, 3]),
        ("--day=3-3", [3]),
        ("--all-days --day=2", [1, 2]),
    ],
)
def test_the_days_are_the_one_day_reports_and_the_totals_their_sums(report, flags, numbers):
    whole = report(*flags.split(), "--json")
    days = [report(f"--day={number}", "--json") for number in numbers]
    assert whole["days"] == days
    for key in ("profit", "staked", "rounds", "hands", "rake", "wages", "lies_told"):
        assert Fraction(whole["house"][key]) == total([day["house"] for day in days], key) != 0
    house = {key: Fraction(value) for key, value in whole["house"].items()}
    assert house["reserve"] - house["opening_reserve"] == house["profit_after_wages"]
    assert total(whole["tables"], "profit") == house["profit"]


def test_winners_and_losers_are_those_of_all_the_days_together(report):
    profits = Counter()
    for event in events():
        sign = {"player_admitted": -1, "player_left": 1, "player_ejected": 1}.get(event["type"])
        if sign:
            profits[event["player"]] += sign * Fraction(event["wallet"])
    whole = report("--all-days", "--json")
    assert whole["house"]["guests"] == len(profits)
    for key, sign in (("winners", -1), ("losers", 1)):
        expected = sorted(profits.items(), key=lambda pair: (sign * pair[1], pair[0]))[:10]
        assert [(each["name"], Fraction(each["profit"])) for each in whole[key]] == expected


def test_a_stream_gives_the_same(report, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOG.read_bytes())))
    assert report("--day=2-3", "--json", log="-") == report("--day=2-3", "--json")


def test_run_prints_this_report_and_how_the_days_ended(run, report):
    lines = run.splitlines()[:-1]
    lines.remove("The den was open on every day.")
    assert lines == report("--all-days").splitlines()
    assert lines[0] == "Days 1–4 (seed 1)" and "Biggest losers" in lines


def test_a_spreadsheet_has_a_row_for_each_day_and_then_the_totals(report):
    whole = report("--all-days", "--json", "--csv=d.csv", "--xlsx=d.xlsx")
    rows = list(csv.DictReader(Path("d.csv").read_text("utf-8-sig").splitlines()))
    kinds = Counter(row["kind"] for row in rows)
    assert kinds == {"house": 4, "total": 1, "table": len(whole["tables"]), "player": 20}
    assert [row["day"] for row in rows[:5]] == ["1", "2", "3", "4", ""]
    profits = [float(Fraction(each["house"]["profit"])) for each in (*whole["days"], whole)]
    assert [float(row["profit"]) for row in rows[:5]] == pytest.approx(profits, abs=0.005)
    book = CalamineWorkbook.from_path("d.xlsx").get_sheet_by_index(0).to_python()
    assert book[0] == list(rows[0]) and len(book) == len(rows) + 1


def test_a_last_day_in_progress_is_said_to_be(report):
    Path("cut").write_bytes(lines_of(e for e in events() if (e["day"], e["tick"]) <= (3, 5)))
    said = report("--all-days", log="cut")
    assert said.startswith("Days 1–3 so far (seed 1)\nSo far, the house is ")
    assert "Day 3 is still in progress: it counts only up to 0:10" in said
    assert "not counted yet" in said and "3, so far" in said
    whole = report("--all-days", "--json", log="cut")
    assert [each["in_progress"] for each in (*whole["days"], whole)] == [False, False, True, True]


def test_one_wrong_day_fails_the_whole_and_feeds_nobody(report):
    records = events()
    next(e for e in records if (e["day"], e["type"]) == (2, "player_left"))["wallet"] = "9999"
    Path("rich").write_bytes(lines_of(records))
    said = report("--all-days", "--players=home.csv", log="rich", status=1)
    assert "do NOT balance: 2." in said and "every day balance" not in said
    assert not Path("home.csv").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--day=1-7", "no day 7: its last is day 4"),
        ("--day=3-2", "as in 2-3"),
        ("--day=0", "is no day"),
        ("--day=1,3", "is no day"),
        ("--day=2-", "is no day"),
        ("--day=1-2 --all-days", "give one of them"),
    ],
)
def test_days_that_cannot_be_given_are_refused(report, flags, cause):
    assert cause in report(*flags.split(), "--hands=hands.csv", status=2)
    assert not [*Path().glob("hands.csv"), *Path().glob(".*.draft")]


def test_memory_holds_no_guest_of_an_earlier_day():
    opening = report_of(lively_day()).opening

    def memory_held(guests_a_day):
        def players(day):
            return [PlayerAccount(f"{day} {n}", "", profit=n) for n in range(guests_a_day)]

        days = (DayReport(day, opening, players=players(day)) for day in range(1, 101))
        tracemalloc.start()
        period = Period(days, day_record)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert period.guests == 100 * guests_a_day
        return held

    assert memory_held(50) - memory_held(1) < 20 * 5000  # A name alone takes more than 50 bytes.
