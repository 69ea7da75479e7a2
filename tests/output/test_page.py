import re
import subprocess
import sys

import pytest
from jinja2 import UndefinedError

from barlang.cli.main import COMMANDS
from barlang.output import Cell, Chart, Commands, Table, Text, Tiles
from barlang.output.page import MOST_ROWS, render, to_html
from barlang_shared.wording import Words
from tests.output.documents import document

NAME = "<i>{{ 1 }}\x1b"


def page(*blocks, **changes):
    return to_html(document(blocks=blocks, **changes), "report")


def test_text_stays_text_in_every_part_of_a_page():
    cell = Cell(NAME, margin=NAME)
    text = page(
        Text([NAME, f"`barlang {NAME}`"], NAME),
        Tiles([(NAME, cell)], NAME),
        Table(NAME, [NAME, NAME], [[NAME, cell]], note=NAME),
        Commands(NAME, [(NAME, NAME)]),
        Chart(NAME, lambda axes: None, NAME),
        title=NAME,
        headline=NAME,
        lead=[NAME],
    )
    assert text.count(r"&lt;i&gt;{{ 1 }}\x1b") == 26 and "<i>" not in text


def test_only_its_tone_colours_a_figure():
    cells = ["-$5.00", Cell("+$5.00"), Cell("$5.00", +1), Cell("$6.00", -0.5)]
    text = page(Table("", [""] * 4, [cells], labels=0))
    assert re.findall(r'figure (\w+)">([^<]*)', text) == [("gain", "$5.00"), ("loss", "$6.00")]


def test_backticks_mark_a_command_but_not_in_a_name():
    text = page(lead=["Try `barlang season` or `--seed 1`.", "Banned: O`Brien, D`Arcy."])
    assert "Try <code>barlang season</code> or <code>--seed 1</code>." in text
    assert "O`Brien, D`Arcy" in text


def test_a_very_long_table_shows_its_two_ends_and_says_so():
    text = page(Table("", ["n"], [[f"n{n}"] for n in range(MOST_ROWS + 5)]))
    shown = [int(n) for n in re.findall(r">n(\d+)<", text)]
    assert shown == [*range(1000), *range(1005, 2005)]
    assert "The 5 rows in the middle are left out." in text


def test_a_forgotten_value_is_an_error():
    with pytest.raises(UndefinedError, match="document"):
        render("output/page.html", Words("report", "en"))


def test_only_a_page_loads_templates_and_charts():
    names = {command.partition(".")[0] for command, _ in COMMANDS.values()} - {"replay"}
    modules = [f"barlang.cli.{name}" for name in names]
    loaded = "bool({'jinja2', 'matplotlib'} & sys.modules.keys())"
    code = f"import sys, {', '.join(modules)}; from barlang import *; sys.exit({loaded})"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
