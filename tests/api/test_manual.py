import dataclasses
import re
import subprocess
import sys
from pathlib import Path

import barlang
from barlang.cli.main import main
from tests.study.studies import STRATEGY_FILE, study
from tests.support.served import ROOT

MANUAL = (ROOT / "docs" / "python.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def test_the_examples_run():
    Path("examples").symlink_to(ROOT / "examples")
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", "\n".join(EXAMPLES)])
    assert b"The house made" in said and b"If the players follow" in said


def test_the_strategy_shown_is_the_example_file():
    assert any(STRATEGY_FILE.read_text("utf-8").endswith(example) for example in EXAMPLES)


def test_every_public_name_and_field_is_in_the_manual():
    names = list(barlang.__all__)
    for kind in (getattr(barlang, name) for name in barlang.__all__):
        if dataclasses.is_dataclass(kind):
            names += [field.name for field in dataclasses.fields(kind)]
        names += getattr(kind, "__struct_fields__", ())
    assert [name for name in names if not re.search(rf"`{name}[`(]", MANUAL)] == []


def test_every_figure_of_a_study_is_explained(capsys):
    page = (ROOT / "docs" / "study.md").read_text("utf-8")
    stems = {
        re.sub(r"_(low|high|p\d+|profit|seed|command)$", "", field)
        for field in study(capsys)["results"][0]
    }
    assert [stem for stem in stems if f"`{stem}" not in page] == []


def test_the_walk_through_is_of_todays_game(capsys):
    """If this fails, the game or the examples have changed: run the page's studies again."""
    page = (ROOT / "docs" / "study.md").read_text("utf-8")
    loss, command = re.search(r"lost (\$\d+) before wages:\s+```sh\nbarlang (.*)", page).groups()
    Path("examples").symlink_to(ROOT / "examples")
    assert main([*command.split(), "--quiet"]) == 0
    assert f"The house lost {loss}.00." in capsys.readouterr().out
