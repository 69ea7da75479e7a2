"""A season and a study with very wide names, in Chromium."""

from collections import Counter
from pathlib import Path

import pytest

from barlang.cli.main import main
from tests.study.studies import FILES
from tests.web.legibility import faults_at_every_width
from tests.web.test_report_pages import printed_words

WIDE = ["w" * 90 + "1", "寬" * 60]
STRATEGIES = f"""
from barlang import Strategy, register
for name in {WIDE}:
    register(name)(type("Wide", (Strategy,), {{"buys": lambda _, turn: turn.total < 15}}))
"""


@pytest.mark.parametrize(
    ("command", "lang"), [("study --days=3", "en"), ("season --days=3 --runs=3", "hu")]
)
def test_wide_names_spoil_no_chart_and_no_column_is_lost(page, command, lang):
    Path("wide.py").write_text(STRATEGIES, "utf-8")
    varied = [f"--vary=strategy={','.join(WIDE)}", "--vary=dealer_wage=0,123456"]
    flags = ["--hours=0.2", "--seed=1", "--jobs=1", "--strategy-file=wide.py", f"--lang={lang}"]
    assert main([*command.split(), *FILES, *varied, *flags, "--html=s.html"]) == 0
    page.set_content(Path("s.html").read_text("utf-8"))
    assert faults_at_every_width(page, "header, dl, figure, .sheet") == {}
    assert page.locator("svg").count() >= 4
    for chart in page.locator("svg").all():
        assert chart.locator("#patch_2").bounding_box()["width"] > chart.bounding_box()["width"] / 2
    cells = " ".join(page.locator("th, td.figure").all_text_contents()).split()
    lost = Counter(cells) - Counter(printed_words(page))
    assert lost.keys() <= {f"strategy={WIDE[0]}"}  # That one wraps.
