"""The report and the study in Chromium: on a phone, and on paper."""

import shutil
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from barlang.cli.main import main
from barlang.output.page import render
from barlang.output.sheet import Sheet
from barlang.report.page import report_page
from barlang_shared.wording.words import Words
from tests.report.days import report_of
from tests.support.served import DEALERS, PLAYERS
from tests.web.legibility import faults_at_every_width
from tests.web.logs import wide_day


def report(lang):
    return report_page(report_of(wide_day()), lang)


def study(lang):
    varied = ("--vary", "ante=5,50", "--vary", "strategy=threshold", "--vary", "referees=1")
    small = ("--days", 3, "--hours", 0.2, "--seed", 1, "--jobs", 1, "--dealer-wage", 12_000)
    words = ("study", PLAYERS, DEALERS, *varied, *small, "--html", "study.html")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BARLANG_LANG", lang)
        assert main(list(map(str, words))) == 0
    return Path("study.html").read_text("utf-8")


def many_columns(lang):
    """More than any paper holds side by side."""
    say, columns = Words("report", lang), range(1, 21)
    sheet = Sheet("", [f"c{n}" for n in columns], [[say.money(n * 12_345_612) for n in columns]])
    parts = dict.fromkeys(("title", "headline", "lead", "tiles", "charts", "incidents"), "")
    return render("report/page.html", say, sheets=[sheet], **parts)


def printed_words(page):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on the PATH")
    paper = page.pdf(format="A4")
    return subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=paper).decode().split()


@pytest.mark.parametrize("lang", ["en", "hu"])
@pytest.mark.parametrize("make", [report, study, many_columns])
def test_every_column_is_on_a_phone_and_on_paper(page, make, lang):
    page.set_content(make(lang))
    assert faults_at_every_width(page, "header, dl, figure, .sheet") == {}
    headings = " ".join(page.locator("th").all_text_contents()).split()
    figures = " ".join(page.locator("td.figure").all_text_contents()).split()
    assert len(figures) > 15
    assert not Counter(headings + figures) - Counter(printed_words(page))


def test_a_sheet_is_a_table_wherever_it_fits(page):
    page.set_content(report("hu"))
    for width, headed in ((1280, True), (320, False)):
        page.set_viewport_size({"width": width, "height": 800})
        assert {head.is_visible() for head in page.locator("thead").all()} == {headed}


def test_wide_names_leave_room_for_the_charts_and_stay_apart(page):
    page.set_content(report("en"))
    assert page.locator("svg").count() == 4
    for chart in page.locator("svg").all():
        whole, plot = chart.bounding_box(), chart.locator("#patch_2").bounding_box()
        assert plot["width"] > whole["width"] / 2 and plot["height"] > whole["height"] / 2
    amounts = [
        text.bounding_box() for text in page.locator("svg").last.locator("[id^=xtick] text").all()
    ]
    assert len(amounts) > 1
    assert all(one["x"] + one["width"] + 5 < later["x"] for one, later in pairwise(amounts))
    labels = page.locator("svg").last.locator("[id^=ytick] text").all_text_contents()
    assert len(set(labels)) == len(labels) == len(report_of(wide_day()).players)
