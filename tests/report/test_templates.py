import subprocess
import sys

import pytest
from jinja2 import UndefinedError

from barlang.cli.main import COMMANDS
from barlang.output.page import render
from barlang.output.sheet import Sheet
from barlang_shared.wording.words import Words

NAME = "<i>{{ 1 }}\x1b"


def page(**changes):
    values = {
        "title": NAME,
        "headline": NAME,
        "lead": [NAME],
        "tiles": [(NAME, NAME)],
        "charts": [],
        "incidents": [NAME],
        "sheets": [Sheet(NAME, [NAME, NAME], [[NAME, NAME]])],
    }
    return render("report/page.html", Words("report", "hu"), **values | changes)


def test_text_stays_text_in_every_part_of_a_page():
    assert page().count(r"&lt;i&gt;{{ 1 }}\x1b") == 14


def test_a_figure_is_coloured_and_a_range_is_not():
    cells = ["-12 000,50 $", "+$5.00", "-$5.00 to $3.00", "-5,00 $ … 3,00 $"]
    text = page(sheets=[Sheet("", ["", "", "", ""], [cells], labels=0)])
    assert (text.count("figure loss"), text.count("figure gain")) == (1, 1)


def test_a_forgotten_value_is_an_error():
    with pytest.raises(UndefinedError, match="title"):
        render("report/page.html", Words("report", "en"))


def test_only_a_page_loads_the_templates():
    modules = {f"barlang.cli.{module}" for module, _ in COMMANDS.values()} - {"barlang.cli.replay"}
    modules |= {"barlang.api.day", "barlang.api.plans"}
    code = f"import sys, {', '.join(modules)}; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
