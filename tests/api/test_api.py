import csv
import dataclasses
import json
import subprocess
import sys
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import barlang
from barlang import BadInput, Strategy, play_day, register, run_season, run_study
from barlang.cli.main import main
from barlang_shared.settings import GAME_SETTINGS, load_settings
from tests.study.studies import FILES, study, write_files


def kinds_within(value):
    if dataclasses.is_dataclass(value):
        parts = vars(value).values()
    elif isinstance(value, Mapping):
        parts = [*value, *value.values()]
    else:
        parts = value if isinstance(value, tuple) else ()
    return {type(value)}.union(*map(kinds_within, parts))


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(barlang, name) for name in barlang.__all__)
    assert not hasattr(barlang, "Settings")


def test_the_package_and_a_strategys_imports_are_light():
    code = (
        "import sys, barlang; assert 'barlang_shared' not in sys.modules\n"
        "from barlang import DOLLAR, Strategy, Turn, register\n"
        "assert 'pydantic' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_game_setting_is_an_argument():
    given = load_settings(hours=1).game
    assert given.keys() == set(GAME_SETTINGS)
    assert play_day(*FILES, seed=1, **given) == play_day(*FILES, seed=1, hours=1)


def test_a_day_is_the_one_that_run_plays(capsys):
    day = play_day(*map(Path, FILES), seed=7, hours=1, ante=Fraction(15, 2))
    assert (capsys.readouterr().out, list(Path().iterdir())) == ("", [])
    assert main(["run", *FILES, "--seed=7", "--hours=1", "--ante=7.50", "--quiet"]) == 0
    capsys.readouterr()
    main(["report", "logs/run", "--json"])
    logged = json.loads(capsys.readouterr().out)
    assert day.house_profit == Fraction(logged["house"]["profit"])
    assert day.player_profits == {p["name"]: Fraction(p["profit"]) for p in logged["players"]}
    assert sum(day.table_profits.values()) == day.house_profit == -sum(day.player_profits.values())


def test_a_study_is_the_one_that_the_command_plays(capsys):
    found = run_study(*FILES, days=8, hours=0.5, seed=5, vary={"referees": range(2)}, dealer_wage=9)
    printed = study(capsys, "--vary", "referees=0,1", "--dealer-wage", 9)
    assert found.answer == printed["answer"]
    for result, record in zip(found.results, printed["results"], strict=True):
        assert result.house_profit.mean == sum(result.daily_profits) / 8
        assert float(result.house_profit.mean) == record["house_profit_mean"]
        assert result.best_day.command == record["best_day_command"]


def test_no_internal_type_comes_out():
    public = {getattr(barlang, name) for name in barlang.__all__}
    plain = {bool, int, float, str, Fraction, tuple, dict, type(None)}
    found = (
        play_day(*FILES, hours=0.2, hands=True),
        run_study(*FILES, days=2, hours=1, vary={"ante": [5, 6]}),
        run_season(*FILES, days=2, runs=2, hours=0.2, vary={"ante": [5, 6]}),
    )
    assert kinds_within(found) <= public | plain


def test_a_strategy_defined_here_reaches_every_process():
    @register("never-buys")
    class NeverBuys(Strategy):
        def buys(self, turn):
            return False

    (result,) = run_study(*FILES, days=4, hours=1, strategy="never-buys", jobs=2).results
    assert result.staked == 5 * result.hands > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"anty": 5}, "'anty' is not a setting"),
        ({"ante": Fraction(1, 3)}, "fraction of a cent"),
        ({"days": 0}, "days is 0"),
        ({"jobs": 0}, "jobs is 0"),
        ({"vary": {"strategy": "bold"}}, "give a list"),
        ({"vary": "ante=5,10"}, "give a dictionary"),
        ({"vary": {"referees": [0.5]}}, "referees is 0.5: .*whole number"),
        ({"vary": {"ante": []}}, "is missing"),
        ({"dealer_wage": -1}, "greater than or equal to 0"),
    ],
)
def test_a_bad_argument_raises_bad_input(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        run_study(*FILES, **arguments)


def test_a_files_warnings_are_pythons():
    files = write_files(["Anna,50,no", "Anna,50,no"], ["Cili,dealer"])
    with pytest.warns(UserWarning, match="Anna \\(2\\)") as warned:
        play_day(*files, hours=1)
    assert warned[0].filename == __file__


def test_numpys_numbers_are_arguments():
    plain = {"days": 2, "jobs": 1, "seed": 3, "hours": 0.1, "stop_at_bust": True}
    numpy = {name: np.array([value])[0] for name, value in plain.items()}
    numpy["hours"] = np.float32(0.1)
    found = run_study(*FILES, vary={"ante": np.arange(0.1, 0.35, 0.1)}, **numpy)
    assert found == run_study(*FILES, vary={"ante": [0.1, 0.2, 0.3]}, **plain)


def test_a_number_of_people_may_be_a_whole_float():
    found = run_study(*FILES, days=1, hours=0.1, vary={"dealers": np.linspace(1, 3, 2)}, jobs=1)
    assert [result.best_day.command.count("--dealers 3 ") for result in found.results] == [0, 1]


def test_none_among_the_values_means_unset():
    found = run_study(*FILES, days=1, hours=0.1, vary={"match_cap": [None, 5]})
    assert "--match-cap none" in found.results[0].best_day.command


def test_a_day_takes_what_run_takes_and_gives_the_rows_of_the_report(capsys):
    records = [list(csv.DictReader(Path(file).read_text("utf-8").splitlines())) for file in FILES]
    given = {"seed": 7, "hours": 1, "referees": 5, "cheaters": 0.5}
    day = play_day(*records, banned=["kovács anna"], hands=True, **given)
    Path("banned.txt").write_text("Kovács Anna", "utf-8")
    assert play_day(*FILES, banned="banned.txt", hands=True, **given) == day
    assert "Kovács Anna" not in day.player_profits

    flags = [f"--{name}={value}" for name, value in given.items()]
    assert main(["run", *FILES, *flags, "--banned=banned.txt", "--quiet"]) == 0
    assert main(["report", "logs/run", "--hands", "hands.csv"]) == 0
    logged = list(csv.DictReader(Path("hands.csv").read_text("utf-8-sig").splitlines()))
    as_text = [{k: "" if v is None else str(v) for k, v in row.items()} for row in day.hand_rows]
    assert logged == as_text and len(logged) == day.hands


@pytest.mark.parametrize(
    ("players", "arguments", "cause"),
    [
        (5, {}, "give a file, or a list of records"),
        ([{"name": "Anna", "money": -1}], {}, "players:1"),
        (FILES[0], {"banned": [7]}, "list of names"),
        (FILES[0], {"referees": 7}, "7 referees on a staff of 6"),
    ],
)
def test_bad_people_raise_bad_input(players, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        play_day(players, FILES[1], **arguments)
