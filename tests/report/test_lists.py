"""`report --players`, `--hands` and `--xlsx`."""

import csv
import io
import json
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from barlang.cli.main import main
from barlang.roster import parse_players
from barlang_shared.game.money import CENT, from_dollars
from tests.support.served import DEALERS, PLAYERS

LOG = Path("logs", "run", "events.jsonl")


@pytest.fixture(autouse=True)
def two_days(capsys, no_outside_settings):
    flags = ["--seed=1", "--hours=0.6", "--days=2", "--cheat-rate=0.5", "--swap-price=1", "--quiet"]
    assert main(["run", str(PLAYERS), str(DEALERS), *flags]) == 0
    capsys.readouterr()


def report(capsys, *flags, log=LOG):
    assert main(["report", str(log), *flags]) == 0
    return capsys.readouterr().out


def hands(capsys, *flags, **source):
    return list(csv.DictReader(report(capsys, "--hands", "-", *flags, **source).splitlines()))


def events(kind, day):
    lines = map(json.loads, LOG.read_bytes().splitlines())
    return [event for event in lines if (event["type"], event["day"]) == (kind, day)]


@pytest.mark.parametrize(("flags", "day"), [((), 2), (("--day", "1"), 1)])
def test_those_who_went_home_read_back_with_their_exact_wallets(capsys, flags, day):
    players = parse_players(report(capsys, "--players", "-", *flags).encode(), "-").entries
    left = {event["player"]: from_dollars(event["wallet"]) for event in events("player_left", day)}
    assert {player.name: player.wallet for player in players} == left
    assert any(wallet % CENT for wallet in left.values())
    cheaters = {event["player"] for event in events("player_admitted", day) if event["cheater"]}
    assert {player.name for player in players if player.cheater} == cheaters & left.keys()


def test_one_who_played_by_hand_can_be_fed_again(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n" * 5))
    assert main(["play", "--seed=1", "--name=Vendel"]) == 0
    log = capsys.readouterr().out.split()[-1]
    players = parse_players(report(capsys, "--players", "-", log=log).encode(), "-").entries
    assert [player.strategy for player in players if player.name == "Vendel"] == [""]


def test_the_hands_add_up_to_the_report(capsys):
    rows, summed = hands(capsys), json.loads(report(capsys, "--json"))
    house, profits = summed["house"], Counter()
    for row in rows:
        profits[row["player"]] += float(row["profit"])
        assert sum(map(int, row["cards"].split())) == int(row["total"])
        assert (row["lied"] == "True") == (row["declared"] != row["total"])
        assert float(row["stake"]) == 5 + 3 * int(row["bought"]) + bool(row["swapped_in"])
    played = {p["name"]: float(Fraction(p["profit"])) for p in summed["players"] if p["hands"]}
    assert profits == pytest.approx(played)
    assert (len(rows), len({row["round"] for row in rows})) == (house["hands"], house["rounds"])
    assert sum(row["caught"] == "True" for row in rows) == house["lies_caught"]
    assert any(row["swapped_in"] for row in rows) and any(row["lied"] == "True" for row in rows)


def test_every_days_hands_come_alike_from_a_file_and_from_a_pipe(capsys, monkeypatch):
    rows = hands(capsys, "--all-days")
    assert rows == hands(capsys, "--day", "1") + hands(capsys)
    for flags, expected in ((["--all-days"], rows), ([], hands(capsys))):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOG.read_bytes())))
        assert hands(capsys, *flags, log="-") == expected


def test_a_day_in_progress_has_only_its_finished_rounds(capsys):
    lines = LOG.read_bytes().splitlines(keepends=True)
    first_end = next(place for place, line in enumerate(lines) if b"round_ended" in line)
    Path("cut").write_bytes(b"".join(lines[:first_end]))
    assert report(capsys, "--hands", "-", log="cut").startswith("round,day,")
    assert hands(capsys, log="cut") == []


def test_a_damaged_log_is_named_and_feeds_nobody(capsys):
    text = LOG.read_text("utf-8")
    Path("rich").write_text(text.replace('"wallet":"0"', '"wallet":"900"'), "utf-8")
    Path("holed").write_text(text.replace('"card_dealt"', '"player_bored"'), "utf-8")
    assert main(["report", "rich", "--players", "-"]) == 1
    assert main(["report", "holed", "--hands", "-"]) == 2
    said = capsys.readouterr()
    assert said.out == "" and "the log is damaged" in said.err


@pytest.mark.parametrize("flags", ["--hands - --json", "--hands - --players -", f"--players {LOG}"])
def test_outputs_that_clash_are_refused(flags):
    assert main(["report", str(LOG), *flags.split()]) == 2


def test_a_workbook_has_the_rows_of_the_csv_with_numbers_as_numbers(capsys):
    report(capsys, "--csv", "r.csv", "--xlsx", "r.xlsx")
    text = list(csv.reader(Path("r.csv").read_text("utf-8-sig").splitlines()))
    book = CalamineWorkbook.from_path("r.xlsx").get_sheet_by_index(0).to_python()
    assert book[0] == text[0]
    assert [row[2:4] for row in book[1:]] == [[row[2], float(row[3])] for row in text[1:]]


@pytest.mark.parametrize("flag", ["--players", "--hands"])
@pytest.mark.parametrize("lang", ["en", "hu"])
def test_a_file_has_the_byte_order_mark_and_a_pipe_has_none(capsys, flag, lang):
    report(capsys, flag, "list.csv", "--lang", lang)
    printed = report(capsys, flag, "-", "--lang", lang)
    assert Path("list.csv").read_bytes() == b"\xef\xbb\xbf" + printed.encode()


def test_hungarian_lists_have_semicolons_and_decimal_commas(capsys):
    lines = report(capsys, "--hands", "-", "--lang", "hu").splitlines()
    hungarian = [row["profit"] for row in csv.DictReader(lines, delimiter=";")]
    assert hungarian == [row["profit"].replace(".", ",") for row in hands(capsys)]
    report(capsys, "--players", "hu.csv", "--lang", "hu")
    report(capsys, "--players", "en.csv")
    hu, en = (parse_players(Path(name).read_bytes(), name).entries for name in ("hu.csv", "en.csv"))
    assert hu == en and ";" in Path("hu.csv").read_text("utf-8")
