import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.cells import cell_len

from barlang.output import Cell, Table
from barlang.output.terminal import print_document
from tests.output.documents import COMMAND, NAME, document


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(shown_document, columns=None, details=True, colour=False):
        monkeypatch.setenv("COLUMNS", str(columns or 20))
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("NO_COLOR", "" if colour else "1")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: bool(columns))
        print_document(shown_document, details)
        return capsys.readouterr().out

    return show


def test_a_pipe_gets_whole_lines_and_no_colour(shown):
    said = shown(document(), colour=True)
    assert said.splitlines()[:2] == [document().headline, *document().lead]
    assert f"\n  {NAME}  +$12,345.67 ± $1,234.50" in said
    assert f"\n    {COMMAND}\n" in said
    assert "\x1b" not in said and " \n" not in said


def test_details_are_offered_and_a_pages_parts_are_left_out(shown):
    brief, whole = shown(document(), details=False), shown(document())
    assert "--details" in brief and COMMAND not in brief
    assert "--details" not in whole and COMMAND in whole
    assert not any(title in whole for title in ("On paper", "Bars", "No rows"))
    assert "--details" not in shown(document(blocks=[]), details=False)


@pytest.mark.parametrize("columns", range(50, 90, 3))
def test_a_terminal_wraps_words_but_no_figure_and_no_command(shown, columns):
    said = shown(document("hu"), columns)
    assert said.count("+12 345,67 $ ± 1234,50 $") == 2
    assert "`barlang season --runs 20`" in said and COMMAND in said
    assert max(cell_len(line) for line in said.replace(COMMAND, "").splitlines()) <= columns
    assert "…" not in said


def test_a_table_that_cannot_fit_loses_nothing(shown):
    assert f"{NAME}  +$12,345.67 ± $1,234.50" in shown(document(), columns=30)


def test_gains_and_losses_are_coloured_unless_that_is_turned_off(shown):
    said = shown(document(), columns=100, colour=True)
    assert "\x1b[32m+$12,345.67" in said and "\x1b[31m" in said
    assert "\x1b" not in shown(document(), columns=100)


def test_a_long_table_looks_like_a_short_one(shown):
    rows = [["[bold]山田[/] :smile:\x1b", Cell("+$1.00", 1, "$0.50")], ["Bo", "–"]]
    short, long = (
        shown(document(blocks=[Table("T", ["name", "result"], rows * times)])) for times in (1, 200)
    )
    assert long.startswith(short) and r"[bold]山田[/] :smile:\x1b" in short


WRITER = """
import sys
from barlang_shared.console import choose_encodings
choose_encodings()
for stream in (sys.stdout, sys.stderr):
    print("Sz\\u0171cs \\u00b1 3 \\u2013 \\u5c71", file=stream)
"""


def test_a_latin_2_terminal_gets_latin_2_and_a_pipe_gets_utf_8():
    screen, terminal = pty.openpty()
    env = os.environ | {"PYTHONIOENCODING": "iso8859-2"}
    command = [sys.executable, "-c", WRITER]
    piped = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, env=env).stderr
    os.close(terminal)
    seen = b""
    with os.fdopen(screen, "rb", buffering=0) as file, suppress(OSError):  # Linux ends it with EIO.
        while piece := file.read(100):
            seen += piece
    assert seen.decode("iso8859-2") == "Szűcs +/- 3 - \\u5c71\r\n"
    assert piped.decode() == "Szűcs ± 3 – 山\n"
