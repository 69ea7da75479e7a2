"""Plans of real dens, with short days."""

import json
import re
import shlex
from dataclasses import asdict
from pathlib import Path

import pytest

import barlang
from barlang.cli.main import main
from barlang.roster import read_dealers
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import Hire
from tests.support.served import DEALERS, PLAYERS, ROOT, SERVICES
from tests.support.waiting import wait_until

# Best play is quickest to work out for two seats, at which honest guests lose about a tenth.
SMALL = {"seats": 2, "honest_loss": 0.25, "match_cap": 0}
SMALL |= {"days": 2, "hours": 0.3, "capacity": 4, "runs": 20, "seed": 1}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]


def output(capsys, *words):
    assert main(list(map(str, words))) == 0
    return capsys.readouterr().out


def plan(capsys, *flags, dealers=DEALERS, where=("--jobs=1",)):
    return output(capsys, "plan", PLAYERS, dealers, *FLAGS, *where, *flags)


def test_the_written_den_is_the_plans_and_keeps_its_promises(capsys, monkeypatch):
    Path("staff.csv").write_text(
        'name,role,ante\n"Kiss, Piroska",dealer,5.50\nTóth Gábor,dealer,\n'
    )
    folder, given = Path("a den's #1").resolve(), ["--dealer-wage=2", "--referees=2", "--json"]
    found = json.loads(plan(capsys, *given, "--write", folder, dealers="staff.csv"))
    assert found["open"] and found["worst_case"]["against"] in ("best", "ring", "liar")
    hired = [Hire("Kiss, Piroska", True, ante=11 * DOLLAR // 2), Hire("Tóth Gábor", True)]
    assert read_dealers(folder / "dealers.csv").entries == hired

    check = ["--seed=2", "--runs=40", "--jobs=1", "--json"]
    by_flags = output(capsys, "season", PLAYERS, "staff.csv", *found["flags"], "--days=2", *check)
    monkeypatch.chdir(folder)
    by_files = output(capsys, "season", PLAYERS, "dealers.csv", *check)
    (expected,), (season,) = (json.loads(each)["results"] for each in (by_flags, by_files))
    assert season["house_profit_mean"] == expected["house_profit_mean"]
    assert season["honest_return"] > -0.25 and season["ruin_chance"] == 0


def test_python_and_any_number_of_jobs_give_one_plan(capsys):
    printed = json.loads(plan(capsys, "--referees=2", "--json", where=["--jobs=2"]))
    found = barlang.make_plan(PLAYERS, DEALERS, jobs=1, referees=2, **SMALL)
    assert json.loads(json.dumps(asdict(found))) == printed
    assert isinstance(found, barlang.Plan) and isinstance(found.runners_up[0], barlang.RunnerUp)


def test_a_den_that_should_not_open_gets_a_command_that_does(capsys):
    shown = plan(capsys, "--dealer-wage=500", "--write=den")
    assert shown.startswith("Do not open") and not any(Path("den").iterdir())
    command = shlex.split(re.search(r"barlang (plan .*)", shown)[1])
    assert output(capsys, *command, "--seed=1", "--runs=20", "--jobs=1").startswith("Open ")


def test_only_an_untouched_plan_is_replaced(capsys):
    quick = ["--dealers=1", "--referees=1", "--rake=0.1", "--honest-loss=1", "--write=den"]
    plan(capsys, *quick)
    plan(capsys, *quick)
    for name, line in ("dealers.csv", "mine,dealer"), (".env", "REDIS_URL=redis://:mine@host"):
        with Path("den", name).open("a") as edited:
            print(line, file=edited)
        assert main(["plan", str(PLAYERS), str(DEALERS), *FLAGS, *quick]) == 2
        assert f"{name} is already there" in capsys.readouterr().err
        assert "mine" in Path("den", name).read_text()


def test_workers_make_the_same_plan_and_honcho_serves_its_den(capsys, served):
    given = ["--dealers=2", "--referees=1", "--vary=rake=0.01,0.02", "--honest-loss=1", "--json"]
    given += ["--newcomers=2", "--dealer-wage=1", "--stop-at-bust"]
    found = json.loads(plan(capsys, *given))
    served.start(["jobs"])
    queue = ["--queue", "--redis-url", served.settings["redis_url"], "--write", served.folder]
    assert json.loads(plan(capsys, *given, where=queue)) == found

    del served.settings["dealers"], served.settings["hours"]
    options = ["-d", served.folder, "-f", ROOT / "Procfile", "start", *SERVICES]
    honcho = served.spawn(*options, program=("-m", "honcho"))
    try:
        wait_until(lambda: served.log.exists() and served.events(), "the founding")
        served.command("feed", PLAYERS)
        wait_until(lambda: len(served.events("day_closed")) == 2, "both days")
    finally:
        honcho.terminate()
        honcho.wait(timeout=20)
    Path(".env").unlink()
    by_flags = [*found["flags"], "--days=2", "--seed=7", "--quiet", "--log-dir=run"]
    output(capsys, "run", PLAYERS, DEALERS, *by_flags)
    assert served.log.read_bytes() == Path("run/events.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--honest-loss=5", "--honest-loss"),
        ("--ruin=-1", "--ruin"),
        ("--runs=3", "--runs"),
        ("--vary=reserve=500,900", "cannot be varied"),
        ("--vary=ante=5,lots", "lots"),
        ("--rake=0.1 --vary=rake=0,0.2", "both varied and fixed"),
        ("--referees=7", "7 referees"),
        ("--write=.", "an input of this command"),
    ],
)
def test_bad_input_is_refused(capsys, flags, cause):
    Path("dealers.csv").write_bytes(DEALERS.read_bytes())
    assert main(["plan", str(PLAYERS), "dealers.csv", *flags.split()]) == 2
    assert cause in capsys.readouterr().err
