import json
import os
import re
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from barlang.audit import audit
from barlang.cli.main import main


class Sitting:
    """`barlang play` in this process. `answer` gets what was printed since the last answer."""

    def __init__(self, answer, capsys):
        self.answer, self.capsys, self.screen, self.questions = answer, capsys, "", []

    def isatty(self):
        return False

    def readline(self, limit):
        self.questions.append(self.capsys.readouterr().out)
        self.screen += self.questions[-1]
        line = self.answer(" ".join(self.questions[-1].split()))
        return "" if line is None else f"{line}\n"

    def finish(self):
        self.screen += self.capsys.readouterr().out
        self.text = " ".join(self.screen.split())
        self.folder = Path(self.screen.splitlines()[-1].split()[-1])
        self.account = audit(self.folder)
        assert (self.account.days, self.account.in_progress) == (1, False)
        self.log = list(map(json.loads, (self.folder / "events.jsonl").read_bytes().splitlines()))
        self.name = self.events("player_arrived")[0]["player"]

    def events(self, *types):
        return [event for event in self.log if event["type"] in types]

    def mine(self, *types):
        return [event for event in self.events(*types) if event["player"] == self.name]

    @property
    def split(self):
        """By the first two words of each row."""
        rows = re.findall(r"^  (\w+(?: \w+)?).*  ([-+]?\$[\d,.]+)$", self.result, re.MULTILINE)
        return {label: Fraction(re.sub("[$,]", "", amount)) for label, amount in rows}

    @property
    def result(self):
        return self.screen.partition("Your result")[2]


@pytest.fixture
def play(capsys, monkeypatch):
    """Plays a visit, and audits its log. `answers` is a function, or the lines to type."""

    def play(answers, *arguments, seed=1):
        if not callable(answers):
            lines = iter(answers)
            return play(lambda _: next(lines, None), *arguments, seed=seed)
        sitting = Sitting(answers, capsys)
        monkeypatch.setattr(sys, "stdin", sitting)
        monkeypatch.setenv("COLUMNS", str(play.columns))
        assert main(["play", "--seed", str(seed), *arguments]) == 0
        sitting.finish()
        return sitting

    monkeypatch.setattr(os, "fsync", lambda file: None)  # Twice a tick, it is most of the time.
    play.columns = 80
    return play


@pytest.fixture
def files():
    def files(players, dealers="name,role\nDóra,dealer\n"):
        Path("players.csv").write_text("name,money,cheater\n" + players, "utf-8")
        Path("dealers.csv").write_text(dealers, "utf-8")
        return "players.csv", "dealers.csv"

    return files
