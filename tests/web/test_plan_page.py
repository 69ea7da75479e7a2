"""A plan's page, in Chromium."""

import re
from pathlib import Path

import pytest

from barlang.cli.main import main
from tests.support.made_up_den import Model
from tests.support.served import DEALERS, PLAYERS
from tests.web.legibility import faults_at_every_width


@pytest.mark.parametrize(("lang", "sign"), [("en", "Approved by"), ("hu", "Jóváhagyta")])
def test_it_is_one_sheet_of_paper_and_fits_a_phone(page, monkeypatch, lang, sign):
    monkeypatch.setattr("barlang.cli.plan.play", lambda runs, _, stage: Model()(runs, stage))
    flags = ["--dealer-wage=40", "--seed=1", "--match-cap=0", "--html=p.html"]
    assert main(["plan", str(PLAYERS), str(DEALERS), *flags, f"--lang={lang}"]) == 0
    page.set_content(Path("p.html").read_text("utf-8"))
    assert faults_at_every_width(page, "body") == {}
    assert sign in page.inner_text("body") and page.locator("tbody tr").count() > 5
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
