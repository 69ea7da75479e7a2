import os
import random
from pathlib import Path
from unittest.mock import patch

import pytest

from barlang import play_day
from barlang.cli.main import main
from barlang_shared.errors import BadInput
from barlang_shared.game.strategy import STRATEGIES
from barlang_shared.game.strategy_files import load_strategy_files, loaded_digest
from tests.support.served import DEALERS, PLAYERS

BOT = """
from barlang import Strategy, register

@register({name!r})
class {kind}(Strategy):
    def buys(self, turn):
        return turn.total < {limit}
"""


@pytest.fixture(autouse=True)
def own_registry():
    with patch.dict(STRATEGIES):
        yield
    load_strategy_files([])


def bot(path, name, kind="Bot", limit=17):
    path = Path(path)
    path.parent.mkdir(exist_ok=True)
    path.write_text(BOT.format(name=name, kind=kind, limit=limit))
    return path


def test_files_and_folders_are_loaded_together_and_may_overlap():
    paths = [bot("class/anna.py", "anna"), bot("class/bela.py", "bela").parent, bot("c.py", "cili")]
    Path("class/notes.txt").write_text("no Python")
    Path("class/._anna.py").write_bytes(b"\0")  # What macOS leaves in an archive.
    load_strategy_files(paths)
    load_strategy_files(paths)
    assert {"anna", "bela", "cili"} <= STRATEGIES.keys()


@pytest.mark.parametrize("kind", ["Bot", "Other"])
@pytest.mark.parametrize("name", ["mine", "best"])
def test_a_clash_of_names_is_refused_with_both_files(name, kind):
    with pytest.raises(BadInput, match=f"a.py and b.py both register '{name}'"):
        load_strategy_files([bot("a.py", name), bot("b.py", name, kind)])
    assert "best" in STRATEGIES


def test_what_cannot_be_loaded_is_named():
    Path("empty").mkdir()
    Path("typo.py").write_text("def")
    for path, cause in [("empty", "no .py file"), ("typo.py", "SyntaxError"), ("no.py", "No such")]:
        with pytest.raises(BadInput, match=f"{path}.*{cause}"):
            load_strategy_files([Path(path)])


def test_the_digest_follows_the_contents_and_not_the_names_or_the_order():
    def digest(*paths):
        load_strategy_files(paths)
        return loaded_digest()

    both = digest(bot("a.py", "a"), bot("b.py", "b"))
    assert both == digest(bot("x.py", "b"), bot("y.py", "a"))
    assert both != digest(bot("a.py", "a"), bot("b.py", "b", limit=16))
    assert digest() == ""


@pytest.mark.parametrize("how", ["flags", "folder", "variable"])
def test_a_command_takes_several_files_and_names_them_for_a_replay(how, monkeypatch, capsys):
    files = [str(bot(f"class/{name}.py", name)) for name in ("anna", "bela")]
    flags = {
        "flags": [word for file in files for word in ("--strategy-file", file)],
        "folder": ["--strategy-file", "class"],
    }.get(how, [])
    if how == "variable":
        monkeypatch.setenv("BARLANG_STRATEGY_FILE", os.pathsep.join([*files, ""]))
    words = ["study", str(PLAYERS), str(DEALERS), "--days=2", "--hours=0.2", "--jobs=1", "--json"]
    assert main([*words, "--vary", "strategy=anna,bela", *flags]) == 0
    named = "class" if how == "folder" else " --strategy-file ".join(files)
    assert f"--strategy-file {named}" in capsys.readouterr().out
    assert main([*words, *flags, "--html", files[1], "--force"]) == 2
    assert "bela" in Path(files[1]).read_text()[:100]


@pytest.mark.parametrize("given", ["a.py", Path("a.py"), ["a.py"], (Path("a.py"), "a.py")])
def test_python_takes_one_file_or_several(given):
    bot("a.py", "anna")
    assert play_day(PLAYERS, DEALERS, hours=0.2, seed=1, strategy_file=given, strategy="anna").hands


def test_what_a_file_draws_as_it_loads_is_the_same_in_every_run():
    Path("dice.py").write_text("import random\nprint(random.random(), file=open('drawn', 'a'))")
    before = random.getstate()
    load_strategy_files([Path("dice.py")])
    assert random.getstate() == before
    random.random()
    load_strategy_files([Path("dice.py")])
    first, second = Path("drawn").read_text().split()
    assert first == second


def test_a_file_that_fails_to_load_is_named_with_the_line():
    Path("typo.py").write_text("import json\n\njson.loads('')\n")
    with pytest.raises(BadInput, match=r"typo.py cannot be loaded: JSONDecodeError: .*\(line 3\)"):
        load_strategy_files([Path("typo.py")])
