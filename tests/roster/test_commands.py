import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from barlang.cli.main import main
from barlang.roster import read_dealers, read_players
from barlang_shared.game.money import DOLLAR

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def test_check_shows_a_table(capsys):
    assert main(["check", saved("p.csv", "[red]Örs;5,5;i\n王小明;1200;n\n")]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "name      money  cheater",
        "[red]Örs   5.50  yes",
        "王小明     1200  no",
        "",
        "2 players with $1205.50, 1 cheater among them",
    ]


def test_check_gives_dealers_as_json(capsys):
    file = saved("d.csv", "name,role,ante\nÉva,referee,\nÖrs,dealer,2.5\n")
    assert main(["check", "--dealers", "--json", file]) == 0
    assert json.loads(capsys.readouterr().out) == [
        {"name": "Éva", "referee": True},
        {"name": "Örs", "referee": False, "ante": "2.50"},
    ]


def test_check_shows_each_line_that_was_left_out_once(capsys):
    file = saved("p.csv", "Vendégek\nÉva,5,no\n# Örs,6,no\nTotal,5,\n")
    assert main(["check", "--json", file]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [{"name": "Éva", "money": "5", "cheater": False}]
    assert printed.err.splitlines() == [
        "barlang: note: p.csv:1: 'Vendégek' is left out as a title",
        "barlang: note: p.csv:3: '# Örs 6 no' is left out as a comment or a rule",
        "barlang: note: p.csv:4: 'Total 5' is left out as a total",
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("Listár Péter\n", "name\nListár Péter\n\n1 name to ban\n"), ("", "name\n\n0 names to ban\n")],
)
def test_check_shows_a_ban_list(capsys, text, shown):
    assert main(["check", "--ban-list", saved("b.txt", text)]) == 0
    assert capsys.readouterr() == (shown, "")


def test_check_of_a_bad_file_prints_no_result(capsys):
    assert main(["check", saved("p.csv", "Éva,5,no\nÖrs,-5,no\n")]) == 2
    assert capsys.readouterr() == ("", "barlang: p.csv:2: the money is '-5': this is negative\n")


def test_check_reads_a_pipe_under_an_ascii_locale():
    done = subprocess.run(
        [sys.executable, "-m", "barlang", "check", "--json", "--encoding", "cp852", "-"],
        input="Győző $85,50\n".encode("cp852"),
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout) == [{"name": "Győző", "money": "85.50", "cheater": False}]
    assert done.stderr.startswith(b"barlang: warning: <stdin>:1: no cheater column")


@pytest.mark.parametrize("command", ["feed", "run", "play"])
def test_the_errors_of_all_files_come_at_once(command, capsys):
    assert main([command, str(saved("a.csv", "Örs,-5,no\n")), "gone.csv"]) == 2
    assert re.search(r"a\.csv:1: .*\ngone\.csv: no such file", capsys.readouterr().err)


@pytest.mark.parametrize("command", ["check", "audit", "report", "replay", "sample"])
def test_a_path_in_an_error_cannot_steer_the_terminal(command, capsys):
    saved("odd\x1b[2J", "")
    assert main([command, "odd\x1b[2J/file"])
    assert r"odd\x1b[2J" in capsys.readouterr().err


@pytest.mark.parametrize("values", ["1,200", "$12,500", "500,1,200"])
def test_vary_does_not_cut_an_amount_in_two(capsys, values):
    files = str(EXAMPLES / "players.csv"), str(EXAMPLES / "dealers.csv")
    assert main(["study", *files, "--vary", f"dealer_wage={values}"]) == 2
    assert "or the two values" in capsys.readouterr().err


def test_several_player_files_are_joined_as_they_are(monkeypatch):
    file, sent = str(saved("a.csv", "Örs,5,no\n")), []
    monkeypatch.setattr("barlang.cli.orders.give", lambda _, parts, *rest: sent.extend(parts) or [])
    assert main(["feed", file, file]) == 0
    assert [player.name for part in sent for player in part.players] == ["Örs", "Örs"]


def test_sample_writes_distinct_names_and_says_how_to_play(capsys):
    assert main(["sample", "my den", "--players", "9000", "--dealers", "7"]) == 0
    assert capsys.readouterr().out.endswith(
        "barlang run 'my den/players.csv' 'my den/dealers.csv'\n"
    )
    players, dealers = read_players("my den/players.csv"), read_dealers("my den/dealers.csv")
    assert players.warnings == dealers.warnings == []
    assert len({person.name for person in players.entries + dealers.entries}) == 9007
    assert sum(player.cheater for player in players.entries) == 1800
    assert all(40 * DOLLAR <= player.wallet <= 400 * DOLLAR for player in players.entries)
    assert [dealer.referee for dealer in dealers.entries[:4]] == [True, False, False, True]


def test_sample_follows_its_seed():
    for name, seed in (("a", "7"), ("b", "7"), ("c", "-7")):
        main(["sample", name, "--seed", seed])
    a, b, c = (Path(name, "players.csv").read_bytes() for name in "abc")
    assert a == b != c


def test_sample_overwrites_only_by_force(capsys):
    saved("dealers.csv", "mine")
    assert main(["sample", "."]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("dealers.csv").read_text() == "mine" and not Path("players.csv").exists()
    assert main(["sample", ".", "--force"]) == 0
    assert len(read_dealers("dealers.csv").entries) == 5
    assert main(["sample", "."]) == 0, "the same files again lose nothing"


def test_sample_never_replaces_a_log(capsys):
    Path("players.csv").symlink_to(saved("events.jsonl", "mine"))
    assert main(["sample", ".", "--force"]) == 2
    assert Path("events.jsonl").read_text() == "mine"


def test_the_examples_are_clean():
    players, dealers = (
        read_players(EXAMPLES / "players.csv"),
        read_dealers(EXAMPLES / "dealers.csv"),
    )
    assert players.warnings == dealers.warnings == []
    assert any(player.cheater for player in players.entries)
    assert any(dealer.referee for dealer in dealers.entries[:2])
