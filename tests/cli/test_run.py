import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from barlang.cli.main import COMMANDS, main
from tests.support.served import DEALERS, PLAYERS, environment, expected_log

RUN = ["run", str(PLAYERS), str(DEALERS), "--seed", "7", "--hours", "1"]
BARLANG = [sys.executable, "-m", "barlang"]
LOGS = Path("logs", "run")


def events(kind):
    lines = (LOGS / "events.jsonl").read_bytes().splitlines()
    return [event for event in map(json.loads, lines) if event["type"] == kind]


def test_run_prints_every_event_plainly_then_a_summary(capsys):
    assert main(RUN) == 0
    out, text = capsys.readouterr().out, (LOGS / "events.log").read_text(encoding="utf-8")
    assert out.startswith(text)
    assert "The books balance" in out.removeprefix(text)
    assert "\x1b" not in out
    assert (LOGS / "events.jsonl").read_bytes() == expected_log(hours=1)


def test_hungarian_changes_the_words_but_not_the_json(capsys):
    assert main([*RUN, "--lang", "hu", "--quiet"]) == 0
    assert "lapot kért" not in capsys.readouterr().out
    text = (LOGS / "events.log").read_text(encoding="utf-8")
    assert all(word in text for word in ("lapot kért", "leült", "felállt", "nyert"))
    assert (LOGS / "events.jsonl").read_bytes() == expected_log(hours=1)


def test_an_earlier_log_is_moved_aside():
    main([*RUN, "--quiet"])
    main([*RUN, "--quiet", "--seed", "8"])
    assert (LOGS / "earlier" / "1" / "events.jsonl").read_bytes() == expected_log(hours=1)
    assert events("day_opened")[0]["seed"] == 8


def test_names_can_be_banned_beforehand():
    first = PLAYERS.read_text(encoding="utf-8").splitlines()[1].split(",")[0]
    Path("banned.txt").write_text(first.upper(), encoding="utf-8")
    main([*RUN, "--quiet", "--banned", "banned.txt"])
    assert events("player_refused")[0]["player"] == first


def test_a_flag_beats_a_variable_which_beats_the_env_file(monkeypatch):
    Path(".env").write_text("BARLANG_ANTE=1\nBARLANG_TILL=101\nBARLANG_CAPACITY=5\nOTHER=1\n")
    monkeypatch.setenv("BARLANG_ANTE", "2")
    monkeypatch.setenv("BARLANG_TILL", "102")
    main([*RUN, "--quiet", "--ante", "3.50"])
    [opened] = events("day_opened")
    assert (opened["ante"], opened["till"], opened["capacity"]) == ("3.50", "102", 5)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--capacity 1", "BARLANG_CAPACITY"),
        ("--ante 0.001", "BARLANG_ANTE"),
        ("--ante nan", "BARLANG_ANTE"),
        ("--card-price -1", "BARLANG_CARD_PRICE"),
        ("--till 10", "BARLANG_MIN_TILL"),
        ("--reserve 100", "BARLANG_RESERVE"),
        ("--cheat-rate nan", "BARLANG_CHEAT_RATE"),
        ("--hours 0", "BARLANG_HOURS"),
        ("--lang de", "BARLANG_LANG"),
        ("--seed x", "BARLANG_SEED"),
        ("--strategy nowhere", "BARLANG_STRATEGY"),
        ("--strategy-file nowhere.py", "BARLANG_STRATEGY_FILE"),
        ("--banned nowhere.txt", "nowhere.txt"),
        (f"--banned {PLAYERS}", "fewer than two"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_changed(capsys, flags, cause):
    assert main([*RUN, *flags.split(maxsplit=1)]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("logs").exists()


def test_every_bad_row_is_named_and_nothing_is_changed(capsys):
    Path("bad.csv").write_text("name,money,cheater\nA,-5,no\nB,5,no\nC,5,maybe\n")
    assert main(["run", "bad.csv", str(DEALERS)]) == 2
    error = capsys.readouterr().err
    assert ["bad.csv:2" in error, "bad.csv:3" in error, "bad.csv:4" in error] == [True, False, True]
    assert not Path("logs").exists()


def test_a_log_folder_that_cannot_be_used_is_explained(capsys):
    Path("file").touch()
    assert main([*RUN, "--log-dir", "file"]) == 1
    assert "BARLANG_LOG_DIR" in capsys.readouterr().err


def test_a_closed_pipe_and_an_ascii_locale_do_no_harm():
    env = environment() | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*BARLANG, *RUN], env=env, **pipes) as process:
        assert "Tóth Gábor" in process.stdout.read(1000).decode(errors="ignore")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert (LOGS / "events.jsonl").read_bytes() == expected_log(hours=1)


def test_a_terminal_gets_colour():
    ours, theirs = pty.openpty()
    env = environment() | {"TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([*BARLANG, *RUN], env=env, stdout=theirs) as process:
        os.close(theirs)
        assert os.read(ours, 100).startswith(b"\x1b[1mday 1 0:00")
        process.kill()
    os.close(ours)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: barlang {command}")
