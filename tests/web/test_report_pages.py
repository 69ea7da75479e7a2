"""Documents in Chromium: on a phone, and on paper."""

import re
import shutil
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from barlang.cli.main import main
from barlang.output import Table
from barlang.output.page import to_html
from barlang.report.document import day_document, days_document
from barlang.report.period import Period
from barlang.report.reading import days_in
from barlang_shared.messages.log import number
from barlang_shared.wording import Words
from tests.output.documents import document
from tests.report.days import many_days, report_of
from tests.support.dens import Played, crowd, honest, rules
from tests.support.served import DEALERS, PLAYERS
from tests.web.legibility import WIDTHS, faults_at_every_width, smallest_chart_label
from tests.web.logs import wide_day


def report(lang, played=None):
    return to_html(day_document(report_of(played or wide_day()), lang), "report")


def days(lang, played=None):
    period = Period(days_in(number((played or many_days(70)).batches)))
    return to_html(days_document(period, lang), "report")


def wide_days(lang):
    return days(lang, wide_day())


def every_block(lang):
    return to_html(document(lang), "report")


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
    table = Table("", [f"c{n}" for n in columns], [[say.money(n * 12_345_612) for n in columns]])
    return to_html(document(lang, blocks=[table]), "report")


def pdftotext():
    return shutil.which("pdftotext") or pytest.skip("pdftotext is not on the PATH")


def printed_words(page):
    paper = page.pdf(format="A4")
    return subprocess.check_output([pdftotext(), "-raw", "-", "-"], input=paper).decode().split()


@pytest.mark.parametrize("lang", ["en", "hu"])
@pytest.mark.parametrize("make", [report, days, wide_days, study, many_columns, every_block])
def test_every_column_is_on_a_phone_and_on_paper(page, make, lang):
    page.set_content(make(lang))
    assert faults_at_every_width(page, "body") == {}
    headings = " ".join(page.locator("th").all_text_contents()).split()
    figures = " ".join(page.locator("td.figure").all_text_contents()).split()
    assert len(figures) > 7
    assert not Counter(headings + figures) - Counter(printed_words(page))
    assert "`" not in page.inner_text("body")


@pytest.mark.parametrize("make", [report, days, study])
def test_a_charts_labels_can_be_read_on_a_phone_and_at_a_desk(page, make):
    page.set_content(make("hu"))
    assert page.locator("svg").count() >= 3
    assert all(11.5 <= smallest_chart_label(page, width) <= 16 for width in (360, 390, 800, 1280))


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_a_margin_stays_on_its_figures_line_on_paper(page, lang):
    page.set_content(every_block(lang))
    printed = subprocess.check_output(
        [pdftotext(), "-layout", "-", "-"], input=page.pdf(format="A5")
    )
    assert len(re.findall(r"[\d$][ \xa0]+±[ \xa0]+[\d$]", printed.decode())) == 5


@pytest.mark.parametrize(("lang", "so_far"), [("en", "so far"), ("hu", "eddig")])
def test_a_day_in_progress_is_headed_so_far_with_the_time(page, lang, so_far):
    page.set_content(report(lang, Played(crowd(), day_rules=rules(ticks=30)).tick(8)))
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        heading = page.inner_text("h1").lower()
        assert so_far in heading and "0:14" in heading and so_far in page.title()


def test_the_room_chart_shows_those_who_came_at_the_opening(page):
    """Ten queue up, and six of them cannot pay one ante."""
    guests = [*(honest(f"Szegény {n}", 1) for n in range(6)), *(honest(n, 500) for n in "ABCD")]
    page.set_content(report("en", Played(guests, day_rules=rules(ticks=3, capacity=10)).finish()))
    chart = page.locator("svg[aria-label='The room and the queue']")
    height = "path => path.getBBox().y"
    ten = chart.locator("[id^=ytick]", has_text="10").locator("path").evaluate(height)
    room, street = chart.locator("#axes_1 > [id^=line2d] path").all()
    assert room.evaluate(height) == street.evaluate(height) == pytest.approx(ten)


def test_a_sheet_is_a_table_wherever_it_fits(page):
    page.set_content(report("hu"))
    for width, headed in ((1280, True), (320, False)):
        page.set_viewport_size({"width": width, "height": 800})
        assert {head.is_visible() for head in page.locator("thead").all()} == {headed}


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_the_winners_of_several_days_stay_a_table_on_a_phone(page, lang):
    page.set_content(days(lang, many_days(3)))
    page.set_viewport_size({"width": 360, "height": 800})
    winners = page.locator("section", has_text=Words("report", lang)("winners"))
    assert winners.locator("thead").is_visible()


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
