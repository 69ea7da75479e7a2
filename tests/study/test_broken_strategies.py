"""A broken strategy is named with its cause, and gets no verdict."""

import json
from pathlib import Path

import pytest

from barlang import BarlangError, run_season, run_study
from barlang.cli.main import main
from barlang_shared.game import watchdog
from tests.study.studies import FILES, SHORT, STUBBORN, write_strategy

FAULTS = {
    "raised ZeroDivisionError": "return 1 / (turn.total - 7) < 0",
    "keeps state": "self.asked = getattr(self, 'asked', 0) + 1\nreturn self.asked % 3 == 0",
    "chance of its own": "return random.random() < 0.5",
    "not True or False": "return 'yes'",
    "gave no answer": "time.sleep(600)",
    "seconds (faulty.py:6)": "return sum(range(10**13)) > 0",  # It never lets go of the GIL.
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "SECONDS_ALLOWED", 1.0)


def refusal(capsys, command, body, *flags):
    own = ["--strategy-file", str(write_strategy("faulty", body))]
    own += ["--against=odds"] if command == "rank" else ["--vary=strategy=odds,faulty"]
    assert main([command, *FILES, *SHORT, *own, "--json", "--html=s.html", *flags]) == 1
    said = capsys.readouterr()
    found = json.loads(said.out)
    assert (found["best"], found["results"]) == (None, []) and not Path("s.html").exists()
    assert found["answer"] in said.err and "the strategy 'faulty' is broken: buys()" in said.err
    return said.err


@pytest.mark.parametrize("cause", FAULTS)
def test_a_study_names_the_cause(capsys, impatient, cause):
    assert cause in refusal(capsys, "study", FAULTS[cause], "--jobs=1")


@pytest.mark.parametrize("command", ["season --runs=2", "rank"])
def test_so_do_the_other_commands(capsys, command):
    name, *flags = command.split()
    assert "keeps state" in refusal(capsys, name, FAULTS["keeps state"], "--jobs=2", *flags)


@pytest.mark.parametrize("flags", ["--jobs=1", "--jobs=2", "--jobs=2 --days=1"])
def test_one_that_will_not_be_interrupted_is_named_by_the_parent(capsys, impatient, flags):
    assert "gave no answer" in refusal(capsys, "study", STUBBORN, *flags.split())


@pytest.mark.parametrize(("play", "jobs"), [(run_study, 1), (run_study, 2), (run_season, 1)])
def test_python_gets_an_error_and_may_mend_the_strategy(play, jobs):
    settings = {"strategy": "faulty", "hours": 0.5, "days": 2, "jobs": jobs, "seed": 1}
    settings |= {"runs": 2} if play is run_season else {}
    with pytest.raises(BarlangError, match="'faulty' is broken"):
        play(*FILES, strategy_file=write_strategy("faulty", "return 1 / 0"), **settings)
    mended = write_strategy("faulty", "return turn.total < 16")
    assert play(*FILES, strategy_file=mended, **settings).results[0].hands
