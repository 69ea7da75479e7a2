import csv
import json
import re
import subprocess
import sys
from fractions import Fraction
from html import unescape
from pathlib import Path

import pytest

from barlang.analysis.report.summary import print_summary
from barlang.cli.main import main
from barlang_shared.messages.orders import CloseDay
from tests.report.days import AWKWARD_NAMES, awkward_day, lines_of, lively_day, report_of, total
from tests.support.dens import Played, crowd


def report(capsys, log, *flags, status=0):
    Path("events.jsonl").write_bytes(log)
    assert main(["report", "events.jsonl", *flags]) == status
    return capsys.readouterr()


def test_the_summary_says_how_the_day_went(capsys):
    played = lively_day()
    day = report_of(played)
    print_summary(day, "en")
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


def test_the_summary_speaks_hungarian(capsys):
    print_summary(report_of(lively_day()), "hu")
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
        assert name in said.out and name in unescape(page) and name[:20] in charts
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
    assert "by order" in Path("day.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("log", "flags", "cause"),
    [
        (b"", [], "no day has opened"),
        (b"day 1 0:00  The den opens.\n", [], "events.jsonl:1: not a line"),
        (b"\xff\xfe\x00", [], "events.jsonl:1: not a line"),
        (b"{}\n", ["--csv", "events.jsonl"], "would be overwritten"),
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
