import csv
import json
import re
import subprocess
import sys
from fractions import Fraction
from html import unescape
from pathlib import Path
from typing import get_args

import pytest

from barlang.cli.main import main
from barlang.output.terminal import print_document
from barlang.report.document import day_summary
from barlang_shared.messages import events as ev
from barlang_shared.messages.orders import CloseDay
from barlang_shared.wording import words
from tests.report.days import (
    AWKWARD_NAMES,
    awkward_day,
    costly_day,
    lines_of,
    lively_day,
    report_of,
    total,
)
from tests.support.dens import Played, charter, crowd, rules
from tests.support.served import DEALERS, PLAYERS


def report(capsys, log, *flags, status=0):
    Path("events.jsonl").write_bytes(log)
    assert main(["report", "events.jsonl", *flags]) == status
    return capsys.readouterr()


def test_the_summary_says_how_the_day_went(capsys):
    played = lively_day()
    day = report_of(played)
    print_document(day_summary(day, "en"))
    said = capsys.readouterr().out
    gain = total(played.events("day_closed"), "reserve") - 10_000
    assert f"The house won ${float(gain):.2f}." in said
    assert "The day ended at 1:00, as time was up." in said
    assert f"Banned: {', '.join(played.names('player_banned'))}." in said
    winners, losers = said.split("Biggest winners")[1].split("Biggest losers")
    assert day.ranking()[0].name in winners.splitlines()[2]
    assert day.ranking()[-1].name in losers.splitlines()[2]
    assert all(table.name in said for table in day.tables)
    assert "The books balance" in said


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_the_examples_report_fits_a_terminal_of_80_columns(capsys, monkeypatch, lang):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["run", str(PLAYERS), str(DEALERS), "--seed=8", "--hours=2", "--quiet"]) == 0
    for flags in ([], ["--all-days"]):
        assert main(["report", "logs/run", "--lang", lang, *flags]) == 0
        assert max(map(len, capsys.readouterr().out.splitlines())) <= 80


def test_the_cheaters_net_gain_comes_before_the_gross_prizes(capsys):
    played = lively_day()
    came = [event for event in played.events("player_admitted") if event["cheater"]]
    names = {event["player"] for event in came}
    gone = [e for e in played.events("player_left", "player_ejected") if e["player"] in names]
    net = total(gone, "wallet") - total(came, "wallet")
    said = report(capsys, played.log()).out
    assert re.search(rf"cheaters gained \${float(net):.2f} net.*\nLies told.* gross", said)
    day = json.loads(report(capsys, played.log(), "--json").out)
    assert Fraction(day["house"]["cheater_profit"]) == net != day["house"]["lies_winnings"]


@pytest.mark.parametrize("flags", [[], ["--all-days"]])
def test_an_outside_player_is_neither_honest_nor_a_cheater(capsys, flags):
    played = lively_day()
    before = json.loads(report(capsys, played.log(), "--json").out)
    liar = next(player for player in before["players"] if player["lies_told"])
    events = [json.loads(line) for line in played.log().splitlines()]
    for event in events:
        if (
            event["type"] in ("player_arrived", "player_admitted")
            and event["player"] == liar["name"]
        ):
            event.update(cheater=False, strategy="person")

    log, gain = lines_of(events), Fraction(liar["profit"])
    house = json.loads(report(capsys, log, *flags, "--json").out)["house"]
    assert Fraction(house["outsider_profit"]) == gain > 0
    assert Fraction(house["cheater_profit"]) == Fraction(before["house"]["cheater_profit"]) - gain
    assert house["lies_told"] == before["house"]["lies_told"]
    said = report(capsys, log, *flags, "--html", "day.html").out
    assert re.search(rf"{liar['name']} +outside player ", said)
    assert f"free to lie, gained ${float(gain):.2f} net" in said
    assert ">outside player</text>" in Path("day.html").read_text("utf-8")
    if flags:
        honest = total([p for p in before["players"] if not p["cheater"]], "profit")
        assert f"all together, comes to -${float(-honest):.2f}." in said


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_every_reason_in_a_log_has_its_words(lang):
    reasons = {"ending": ev.Ending, "closed": ev.ClosingReason, "left": ev.LeavingReason}
    keys = {f"{topic}.{reason}" for topic, kind in reasons.items() for reason in get_args(kind)}
    assert keys - words("report", lang).keys() == {"left.gave_up"}  # They never came in.


def test_wages_the_rake_shut_tables_and_refusals_are_in_every_form(capsys):
    played = costly_day()
    rake = total(played.events("rake_taken"), "amount")
    after = total(played.events("day_closed"), "reserve") - 430
    said = report(capsys, played.log(), "--html", "day.html", "--csv", "day.csv").out
    for text in (said, unescape(Path("day.html").read_text("utf-8"))):
        assert f"After wages, the house lost ${-float(after):.2f}." in text
        assert f"it won ${float(after + 150):.2f}. The wages came to $150.00." in text
        assert "a table seats 3" in text and f"The rake brought in ${float(rake):.2f}" in text
        assert "Refused at the door, for a ban: Vendég 1" in text
        assert "could not give them their till: Előd ($200)." in text

    day = json.loads(report(capsys, played.log(), "--json").out)
    rows = list(csv.DictReader(Path("day.csv").read_text("utf-8-sig").splitlines()))
    figures = {"profit": after + 150, "wages": 150, "profit_after_wages": after, "rake": rake}
    for house in (day["house"], rows[0]):
        assert {key: Fraction(house[key]) for key in figures} == figures
    assert total(day["tables"], "rake") == rake
    assert day["refused"] == played.names("player_refused")
    assert day["unfunded"] == [{"name": "Előd", "till": "200"}]


def test_wages_that_cannot_be_paid_still_count_against_the_day(capsys):
    played = Played(crowd(), charter(reserve=600), rules(dealer_wage=1000)).tick(5)
    assert "not counted yet" in report(capsys, played.log()).out
    (wages,) = played.finish().events("wages_paid")
    house = json.loads(report(capsys, played.log(), "--json").out)["house"]
    assert (house["wages"], house["unpaid_wages"]) == (wages["amount"], wages["unpaid"])
    assert Fraction(house["profit_after_wages"]) == Fraction(house["profit"]) - 3000
    assert "$3,000.00, of which the reserve could not pay $2," in report(capsys, played.log()).out


@pytest.mark.parametrize(("lang", "so_far"), [("en", "so far"), ("hu", "eddig")])
def test_a_day_in_progress_says_so_in_every_form(capsys, lang, so_far):
    played = Played(crowd(), day_rules=rules(ticks=30, rake=0.1)).tick(8)
    flags = ["--lang", lang, "--html", "day.html", "--xlsx", "day.xlsx"]
    title, headline, *_ = report(capsys, played.log(), *flags).out.splitlines()
    assert so_far in title and so_far in headline.lower() and "0:14" in headline
    page = Path("day.html").read_text("utf-8").replace("\xa0", " ")
    assert f"<h1>{headline}</h1>" in page and "house won" not in page
    day = json.loads(report(capsys, played.log(), "--json", "--csv", "day.csv").out)
    assert (day["in_progress"], day["clock"], day["ending"]) == (True, "0:14", None)
    assert (
        next(csv.DictReader(Path("day.csv").read_text("utf-8-sig").splitlines()))["in_progress"]
        == "yes"
    )

    assert so_far not in report(capsys, played.finish().log(), "--lang", lang).out.lower()
    assert json.loads(report(capsys, played.log(), "--json").out)["in_progress"] is False


def test_hungarian_has_one_word_for_the_edge():
    for topic in ("report", "study", "solve"):
        assert "haszonkulcs" in words(topic, "hu")["edge"]


def test_the_summary_speaks_hungarian(capsys):
    print_document(day_summary(report_of(lively_day()), "hu"))
    said = capsys.readouterr().out
    assert "mert lejárt az idő" in said and "A könyvelés stimmel" in said
    assert not re.search(r"\b(the|day|house|dealer|referee|honest)\b", said, re.IGNORECASE)


def test_a_summary_loads_no_charts():
    code = "import sys, barlang.cli.report; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_json_money_is_exact(capsys):
    day = json.loads(report(capsys, lively_day().log(), "--json").out)
    house = Fraction(day["house"]["profit"])
    assert house == total(day["tables"], "profit") == -total(day["players"], "profit") != 0
    assert day["house"]["edge"] == pytest.approx(house / Fraction(day["house"]["staked"]))


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_wrong_books_are_said_and_fail_the_command(capsys, lang):
    records = lively_day().events()
    records[-1]["reserve"] = "1"
    said = report(capsys, lines_of(records), "--lang", lang, status=1)
    assert re.search(rf"(NOT balance|NEM stimmel):\n.*\b{len(records)}\b", said.out)
    assert "do not balance" in said.err


def test_names_stay_text_everywhere(capsys):
    said = report(capsys, awkward_day().log(), "--html", "day.html", "--csv", "day.csv")
    page = Path("day.html").read_text("utf-8")
    charts = unescape("".join(re.findall(r"<svg.*?</svg>", page, re.DOTALL)))
    for name in AWKWARD_NAMES:
        assert name in said.out and name in unescape(page) and name[:8] in charts
    assert "<script" not in page

    text = Path("day.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert {"'=1+1", "'@SUM(A1)", "'-2+3", "Béla;'=2+2", "山田 太郎"} < {r["name"] for r in rows}
    assert any(float(row["profit"]) < 0 for row in rows)


def test_a_control_character_in_a_log_does_not_reach_the_terminal(capsys):
    log = lively_day().log().replace("Gábor".encode(), rb"G\u001b[31m\nx")
    assert r"G\x1b[31m\nx" in report(capsys, log).out


def test_the_page_stands_alone_and_is_the_same_each_time(capsys):
    pages = []
    for _ in range(2):
        report(capsys, lively_day().log(), "--html", "day.html", "--lang", "hu")
        pages.append(Path("day.html").read_text("utf-8"))
    assert pages[0] == pages[1]
    assert pages[0].count("<svg") == 4 and "A kasszák a nap folyamán" in pages[0]
    assert not re.search(r'(src|href)="(?!#|data:)|url\((?!#)|@import', pages[0])


@pytest.mark.parametrize("ticks", [0, 1])
def test_the_shortest_days_have_a_page(capsys, ticks):
    played = Played(crowd()).tick(ticks)
    played.order(CloseDay())
    assert "by order" in report(capsys, played.log(), "--html", "day.html").out
    page = Path("day.html").read_text("utf-8")
    assert "by order" in page
    assert ("<svg" in page) == bool(played.events("round_ended")) == bool(ticks)


@pytest.mark.parametrize(
    ("log", "flags", "cause"),
    [
        (b"", [], "no day has opened"),
        (b"day 1 0:00  The den opens.\n", [], "events.jsonl:1: not a line"),
        (b"\xff\xfe\x00", [], "events.jsonl:1: not a line"),
        (b"{}\n", ["--csv", "events.jsonl"], "is an input"),
        (b"{}\n", ["--html", "no/such.html"], "make the folder"),
        (b"{}\n", ["--html", "."], "is a folder"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(capsys, log, flags, cause):
    assert cause in report(capsys, log, *flags, status=2).err
    assert Path("events.jsonl").read_bytes() == log


def test_a_log_may_be_a_folder_or_a_pipe(capsys):
    log = lively_day().log()
    expected = report(capsys, log).out
    assert main(["report", "."]) == 0
    assert capsys.readouterr().out == expected
    piped = subprocess.check_output([sys.executable, "-m", "barlang", "report", "-"], input=log)
    assert piped.decode() == expected
