import csv
import json
import re
import shlex
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from barlang import experiment
from barlang.cli.main import main
from barlang.output import unbroken
from tests.study.studies import FILES, SHORT, STRATEGY_FILE, study, write_files


def replay(capsys, command):
    """The report of the day that this command logs."""
    assert main([*shlex.split(command)[1:], "--quiet"]) == 0
    capsys.readouterr()
    assert main(["report", "logs/run", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_results_list_the_combinations_in_order(capsys):
    found = study(capsys, "--vary", "referees=0,6", "--vary", "card-price=2,3.50")
    results = found["results"]
    assert [(r["settings"]["referees"], r["settings"]["card_price"]) for r in results] == [
        (0, 2), (0, 3.5), (6, 2), (6, 3.5),
    ]  # fmt: skip
    assert [result["lies_caught_share"] for result in results] == [0, 0, 1, 1]
    assert found["hands"] == sum(result["hands"] for result in results) > 2 * found["rounds"] > 0
    first = results[0]
    assert first["difference_mean"] is None
    for other in results[1:]:
        gap = other["house_profit_mean"] - first["house_profit_mean"]
        assert other["difference_low"] < other["difference_mean"] == pytest.approx(gap)


def test_the_result_does_not_depend_on_how_it_ran(capsys, monkeypatch):
    flags = ("--vary", "cheaters=0,50%")
    alone = study(capsys, *flags)
    assert study(capsys, *flags, "--jobs", 3) == alone
    monkeypatch.setattr(experiment, "FEWEST_PARTS", 5)
    assert study(capsys, *flags) == alone
    assert study(capsys, *flags, "--seed", 6)["results"] != alone["results"]


def test_every_combination_plays_the_same_seeds(capsys):
    _, same_game = study(capsys, "--vary", "reserve=10000,20000")["results"]
    assert same_game["difference_low"] == same_game["difference_high"] == 0
    assert same_game["worst_day_profit"] < same_game["best_day_profit"]


def test_the_printed_commands_replay_those_very_days(capsys, monkeypatch):
    files = ("my players.csv", "it's.csv")
    for source, copy in zip(FILES, files, strict=True):
        shutil.copy(source, copy)
    monkeypatch.setenv("BARLANG_SWAP_PRICE", "2")
    varied = ("referees=5", "cheaters=45%", "ante=7.50", "strategy=careful,odds")
    flags = ("--strategy-file", STRATEGY_FILE, "--days", 2, *(f"--vary={v}" for v in varied))
    results = study(capsys, *flags, files=files)["results"]
    monkeypatch.delenv("BARLANG_SWAP_PRICE")
    for result in results:
        days = [replay(capsys, result[f"{which}_day_command"]) for which in ("best", "worst")]
        houses = [day["house"] for day in days]
        profits = [Fraction(house["profit"]) for house in houses]
        assert profits == [result["best_day_profit"], result["worst_day_profit"]]
        # Those are all the study's days, so the report must agree with its other figures too.
        assert sum(house["hands"] for house in houses) == result["hands"]
        assert result["house_edge"] == pytest.approx(sum(profits) / result["staked"])
        for side, cheater in (("honest", False), ("cheater", True)):
            players = [p for day in days for p in day["players"] if p["cheater"] == cheater]
            gain, staked = (sum(Fraction(p[key]) for p in players) for key in ("profit", "staked"))
            assert result[f"{side}_return"] == pytest.approx(gain / staked)


def test_a_bust_table_is_counted(capsys):
    flags = ("--till", 20, "--cheat-rate", 1, "--vary", "cheaters=0.4", "--days", 1)
    (result,) = study(capsys, *flags)["results"]
    closed = [table["closed"] for table in replay(capsys, result["best_day_command"])["tables"]]
    assert 0 < result["tables_closed_share"] == closed.count("low_till") / len(closed)
    assert result["table_closing_chance"] == 1


@pytest.mark.parametrize(
    ("flags", "payroll"),
    [
        (["--dealer-wage", "100"], 600),
        (["--dealer-wage", "100", "--referee-wage", "150.50"], 650.5),
        (["--referee-wage", "700"], 700),
    ],
)
def test_wages_come_off_the_profit(capsys, flags, payroll):
    (unpaid,) = study(capsys, "--vary", "referees=1")["results"]
    (paid,) = study(capsys, "--vary", "referees=1", *flags)["results"]
    assert paid["house_profit_mean"] == unpaid["house_profit_mean"] - payroll
    assert paid["losing_day_chance"] == 1 > unpaid["losing_day_chance"]
    assert paid["house_edge"] == unpaid["house_edge"]


def test_the_page_and_the_terminal_lead_with_the_answer(capsys):
    flags = ["--strategy", "bold", "--vary", "card_price=1,9", "--html", "s.html", "--csv", "s.csv"]
    assert main(["study", *FILES, *SHORT, "--jobs", "1", "--details", *flags]) == 0
    said, page = capsys.readouterr().out, Path("s.html").read_text("utf-8")
    rows = list(csv.DictReader(Path("s.csv").read_text("utf-8-sig").splitlines()))
    best = max(rows, key=lambda row: float(row["house_profit_mean"]))
    answer = said.splitlines()[0]
    assert answer.startswith("If the players follow the ‘bold’ strategy, card_price=9 is better")
    assert f"makes ${float(best['house_profit_mean']):,.2f} a day" in said
    headline = re.search("<h1>(.*)</h1>", page)[1]
    assert re.sub("<.*?>", "", headline) == unbroken(answer) and page.count("<svg") == 3
    assert '(<span class="whole">±$' in headline
    assert not re.search(r'<script|(src|href)="(?!#|data:)', page)
    assert best["worst_day_command"] in said and best["worst_day_command"] in page


def test_a_study_in_which_nobody_can_play_has_a_page(capsys):
    found = study(capsys, "--days", 1, "--ante", 10**6, "--html", "s.html")
    page = Path("s.html").read_text("utf-8")
    assert "not one round was played" in found["answer"] and "$0.00" in page
    assert "<svg" not in page and "<dl>" not in page
    assert (found["hands"], found["results"][0]["house_edge"]) == (0, None)


def test_what_a_file_fixes_is_not_varied_in_silence(capsys):
    files = write_files(
        ["name,money,cheater,strategy", "Anna,90,no,timid", "Béla,90,no,"],
        ["name,role,ante", "Cili,dealer,2"],
    )
    assert main(["study", *files, *SHORT, "--vary=ante=5,6", "--vary=strategy=bold"]) == 0
    said = capsys.readouterr()
    assert "ante is varied, but 1 of the dealers" in said.err
    assert "strategy is varied, but 1 of the players" in said.err
    assert "the ‘bold’ strategy (but for 1 ‘timid’)" in said.out


def test_a_combination_in_which_nobody_plays_is_pointed_out(capsys):
    assert main(["study", *FILES, *SHORT, "--jobs", "1", "--vary", "ante=5,1000"]) == 0
    assert "With ante=1000, not one round was played" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary ante", "has no values"),
        ("--vary ante=5,", "a value of ante is missing"),
        ("--vary ante=5,5", "stands twice"),
        ("--vary ante=5 --vary ante=6", "varied twice"),
        ("--vary ante=5 --ante 6", "both varied and fixed"),
        ("--vary dealer_wage=1,000", "may be 1000, or the two values 1 and 000"),
        ("--vary rake=0,01", "may be 0.01, or the two values 0 and 01"),
        ("--vary dealer_wage=1.000,2", "may be 1000 or 1"),
        ("--vary seed=1,2", "cannot be varied"),
        ("--vary ante=5,x", "ante is 'x'"),
        ("--vary till=200,10", "BARLANG_MIN_TILL"),
        ("--vary referees=1.5", "not a whole number"),
        ("--vary referees=0,7", "7 referees on a staff of 6"),
        ("--vary dealers=0,2", "greater than or equal to 1"),
        ("--vary dealers=1,4 --referees 2", "with dealers=1, there cannot be 2 referees"),
        ("--vary income=0,5", "vary it in a season"),
        ("--vary ante=none,5", "ante is 'none'"),
        ("--vary cheaters=20", "less than or equal to 1"),
        ("--vary cheaters=many", "5% or 0.05"),
        ("--vary strategy=os.system", "is not one of"),
        (f"--vary ante={','.join(map(str, range(201)))}", "201 combinations"),
        ("--dealer-wage=-1", "greater than or equal to 0"),
        ("--referee-wage 0.001", "a fraction of a cent"),
        ("--html nowhere/s.html", "make the folder"),
        ("--html s --csv s", "named for two outputs"),
    ],
)
def test_bad_input_is_refused_before_any_day_is_played(capsys, flags, cause):
    assert main(["study", *FILES, "--days", "1000000", *flags.split()]) == 2
    assert cause in capsys.readouterr().err


def test_a_combination_that_cannot_open_is_named(capsys):
    files = write_files(["Anna,90,no", "Béla,90,no"], ["name,role,till", "Cili,dealer,500"])
    assert main(["study", *files, "--vary", "reserve=1000,300"]) == 2
    assert "with reserve=300, no day can open" in capsys.readouterr().err


def test_a_study_speaks_hungarian_and_keeps_its_keys(capsys, monkeypatch):
    flags = ["--vary", "ante=5,1000", "--vary", "strategy=bold,timid", "--dealer-wage", "2000"]
    english = study(capsys, *flags)
    monkeypatch.setenv("BARLANG_LANG", "hu")
    assert {**study(capsys, *flags), "answer": ""} == {**english, "answer": ""}
    assert main(["study", *FILES, *SHORT, "--jobs", "1", *flags, "--html", "s.html"]) == 0
    said, page = capsys.readouterr().out, Path("s.html").read_text("utf-8")
    assert said.startswith("Ha a játékosok stratégiája „bold” vagy „timid”, ")
    assert "12 000,00 $" in said and '<html lang="hu">' in page and ">csalók</text>" in page
    text = re.sub(r"(?s)<style.*?</style>|<.*?>", " ", page)
    assert not re.search(r"(?i)\b(the|day|with|house|to|of|wages)\b|\$\d", said + text)


@pytest.mark.parametrize(
    ("varied", "values"),
    [
        ("stop_at_bust=no,yes", [False, True]),
        ("match_cap=none,20,0", [None, 20, 0]),
        ("rake=off,0.1", [0, 0.1]),
        ("dealers=2,8", [2, 8]),
        ("referee_wage=none,5", [None, 5]),
    ],
)
def test_a_later_setting_is_varied_and_replayed(capsys, monkeypatch, varied, values):
    monkeypatch.setenv("BARLANG_MATCH_CAP", "1")
    monkeypatch.setenv("BARLANG_RAKE", "0.2")
    flags = ("--vary", varied, "--days", 1, "--cheaters", 1, "--cheat-rate", 1, "--referees", 0)
    results = study(capsys, *flags, "--strategy", "timid", "--capacity", 40)["results"]
    assert [result["settings"][varied.partition("=")[0]] for result in results] == values
    for result in results:
        day = replay(capsys, result["best_day_command"])
        assert float(Fraction(day["house"]["profit"])) == result["best_day_profit"]
        assert len(day["tables"]) == result["settings"]["dealers"]


def test_both_spreadsheets_have_the_figures_of_the_json(capsys):
    found = study(capsys, "--vary", "ante=5,6", "--csv", "s.csv", "--xlsx", "s.xlsx")
    columns = next(csv.reader(Path("s.csv").read_text("utf-8-sig").splitlines()))
    figures = {key for key, value in found["results"][0].items() if type(value) not in (list, dict)}
    assert columns[0] == "ante" and {*figures, "effect_ante_verdict"} <= set(columns)
    heading, first, _ = CalamineWorkbook.from_path("s.xlsx").get_sheet_by_index(0).to_python()
    assert heading == columns
    assert first[columns.index("house_profit_mean")] == found["results"][0]["house_profit_mean"]


@pytest.mark.parametrize("flag", ["--csv", "--xlsx", "--html"])
def test_an_output_replaces_only_its_own_kind_and_never_an_input(capsys, flag):
    files = write_files(["Anna,90,no", "Béla,90,no"], ["Cili,dealer"])
    command = ["study", *files, *SHORT, "--jobs=1", flag]
    Path("notes").write_text("mine")
    assert main([*command, "notes"]) == 2 and Path("notes").read_text() == "mine"
    assert main([*command, "notes", "--force"]) == main([*command, "notes"]) == 0
    assert main([*command, files[0], "--force"]) == 2
    assert Path(files[0]).read_text("utf-8").startswith("Anna")


def test_the_terminal_has_one_table_unless_more_is_asked_for(capsys):
    def tables(*flags):
        assert main(["study", *FILES, *SHORT, "--jobs", "1", "--vary", "ante=5,6", *flags]) == 0
        return capsys.readouterr().out.count("\n  ante ")

    assert (tables(), tables("--details")) == (1, 3)
