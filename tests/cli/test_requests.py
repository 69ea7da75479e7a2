"""Flags, variables and `.env` are read in one way, by every command."""

import json
from pathlib import Path

import pytest

from barlang.cli.main import main
from tests.support.served import DEALERS, PLAYERS

RUN = ["run", str(PLAYERS), str(DEALERS), "--hours", "0.1", "--seed", "1", "--quiet"]


def opening():
    events = map(json.loads, Path("logs/run/events.jsonl").read_bytes().splitlines())
    return next(event for event in events if event["type"] == "day_opened")


@pytest.mark.parametrize(
    ("setting", "typed", "logged"),
    [
        ("ante", "7,50", "7.50"),
        ("ante", "$7.50", "7.50"),
        ("rake", "5%", 0.05),
        ("rake", "0.035", 0.035),
    ],
)
@pytest.mark.parametrize("way", ["flag", "variable", ".env"])
def test_a_number_is_read_as_people_type_it(setting, typed, logged, way, monkeypatch):
    variable = f"BARLANG_{setting.upper()}"
    if way == "variable":
        monkeypatch.setenv(variable, typed)
    elif way == ".env":
        Path(".env").write_text(f"{variable}={typed}\n")
    assert main([*RUN, f"--{setting}", typed] if way == "flag" else RUN) == 0
    assert opening()[setting] == logged


@pytest.mark.parametrize(("typed", "to_type"), [("1.200", "1200"), ("1,200", "1200"), ("000", "0")])
def test_a_doubtful_number_is_refused_with_the_form_to_type(typed, to_type, capsys):
    assert main([*RUN, "--dealer-wage", typed]) == 2
    error = capsys.readouterr().err
    assert "--dealer-wage" in error
    assert f" {to_type}" in error
    assert not Path("logs").exists()


def test_a_variable_that_nothing_reads_is_named_with_the_nearest_one(monkeypatch, capsys):
    monkeypatch.setenv("BARLANG_DAY", "3")
    Path(".env").write_text("BARLANG_ANTI=3\nOTHER=1\n")
    assert main(RUN) == 0
    assert capsys.readouterr().err.splitlines() == [
        "barlang: warning: nothing reads BARLANG_ANTI: the nearest setting is BARLANG_ANTE",
        "barlang: warning: nothing reads BARLANG_DAY: the nearest setting is BARLANG_DAYS",
    ]


def test_another_programs_redis_url_troubles_only_a_command_that_uses_it(monkeypatch, capsys):
    monkeypatch.setenv("REDIS_URL", "valkey://:secret@localhost")
    assert (main(RUN), main(["status"])) == (0, 2)
    error = capsys.readouterr().err
    assert "REDIS_URL should look like" in error
    assert "secret" not in error


def test_a_folder_named_env_is_passed_over():
    Path(".env").mkdir()
    assert main(RUN) == 0
