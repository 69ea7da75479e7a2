import re
from datetime import date

import pytest

from tests.roster.workbooks import archive, edited, rewritten, workbook

HEADER = ["Név", "Pénz", "Csaló"]
ROWS = [HEADER, ["Gál Örs", 70, False], ["Fűzi Éva", 12.5, True]]
PLAYERS = [("Gál Örs", "70", False), ("Fűzi Éva", "12.50", True)]


def one(money=5, flag=False, **style):
    return workbook(Lap=[HEADER, ["Örs", money, flag]], **style)


def test_a_sheet_is_read_like_a_text(reader):
    rows = [
        ["Szombat", date(2031, 5, 10)],
        [],
        *ROWS,
        ["# Kiss Pál", 5],
        ["Összesen", "=SUM(B4:B5)"],
    ]
    assert reader.players(workbook(Lap=[[None, *row] for row in rows])) == PLAYERS
    assert reader.warnings == []


@pytest.mark.parametrize(
    ("value", "dollars"), [(0.1 + 0.2, "0.30"), (100.1 - 100, "0.10"), (1e9, "1000000000")]
)
def test_float_noise_is_no_fraction_of_a_cent(reader, value, dollars):
    assert reader.players(one(value))[0][1] == dollars


@pytest.mark.parametrize(
    "style", ['"$"#,##0.00', "[$$-409]#,##0", "#,##0\\ [$USD]", "0.00;[Red]-0.00"]
)
def test_a_dollar_format_is_fine(reader, style):
    assert reader.players(one(money_format=style))[0][1] == "5"


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (one(12.345), "has a fraction of a cent"),
        (one(date(2031, 5, 10), money_format="mmm.dd"), "is not an amount"),
        (one("#DIV/0!"), "is not an amount"),
        (one(True), "is not an amount"),
        (one(money_format="0%"), "is not an amount"),
        (one(money_format='#,##0\\ "Ft"'), "'5 Ft' is not in dollars"),
        (one(money_format="#,##0\\ [$€-40E]"), "'5 €' is not in dollars"),
        (one(flag="#N/A"), "'#N/A' does not say who cheats"),
        (one("=2+3"), "a formula has no saved value"),
        (one(flag="=1=1"), "a formula has no saved value"),
        (edited(one("=2+3"), b"<v />", b"<v>0</v>"), "a formula has no saved value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cell_that_is_not_what_it_seems_is_refused(reader, book, cause):
    refusal = reader.refusal(book)
    assert refusal.startswith("2: ") and cause in refusal


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: xml.replace(b"><", b">\n <").replace(b'"', b"'"),
    ],
    ids=["prefixes", "no places", "indented"],
)
def test_cells_are_checked_however_a_program_spells_the_sheet(reader, rewrite):
    assert reader.players(rewritten(workbook(Lap=ROWS), rewrite)) == PLAYERS
    assert "2: the money '5 Ft'" in reader.refusal(rewritten(one(money_format='0 "Ft"'), rewrite))
    assert "2: a formula" in reader.refusal(rewritten(one(flag="=1=1"), rewrite))


def test_a_csv_file_that_excel_left_in_one_column_is_read(reader):
    lines = [["name,money,cheater"], ["Gál Örs,70,no"], [], ['"Fűzi Éva",12.50,yes']]
    assert reader.players(workbook(Lap=lines)) == PLAYERS
    assert reader.refusal(workbook(Lap=[*lines, ["Pál,-1,no"]])) == "5: the money '-1' is negative"


def test_a_formula_gives_its_saved_value(reader):
    assert reader.players(edited(one("=2+3"), b"<v />", b"<v>5</v>")) == [("Örs", "5", False)]
    empty = edited(one(flag='=""'), b'<c r="C2">', b'<c r="C2" t="str">')
    assert reader.players(empty) == [("Örs", "5", False)]


def test_a_format_of_forints_that_only_pads_is_no_currency(reader):
    # Hungarian Excel's "Ezres" style leaves room for "Ft", but does not show it.
    assert reader.players(one(money_format="_-* #,##0\\ _F_t_-"))[0][1] == "5"


def test_a_wrong_declared_size_cuts_no_rows_off(reader):
    assert reader.players(edited(workbook(Lap=ROWS), b'ref="A1:C3"', b'ref="A1:B2"')) == PLAYERS


def test_one_workbook_may_hold_both_lists(reader):
    book = workbook(Notes=[["Read me"]], Staff=[["Kiss Pál", "bíró"]], Guests=ROWS, Empty=[])
    assert reader.dealers(book) == [("Kiss Pál", True)]
    assert reader.players(book) == PLAYERS
    assert reader.warnings == ["1: only the sheet 'Guests' is read"]


def test_of_two_player_sheets_one_must_be_hidden(reader):
    sheets = {"Friday": ROWS[:2], "Saturday": ROWS}
    assert "'Friday' and 'Saturday' could both be" in reader.refusal(workbook(**sheets))
    assert reader.players(workbook(hidden=["Friday"], **sheets)) == PLAYERS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (one()[:-40], "the workbook is damaged"),
        (edited(one(), b"</sheetData>", b""), "the workbook is damaged"),
        (edited(one(), b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), "damaged"),
        (archive({"mimetype": "", "content.xml": ""}), "this is an OpenDocument file"),
        (archive({"word/document.xml": ""}), "this is not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "this is an old Office file"),
        (b"%PDF-1.7\n", "this is a PDF"),
        (b"{\\rtf1 Ors 5}", "this is rich text"),
        (bytes(range(256)) * 4, "this is not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named_for_what_they_are(reader, data, cause):
    assert cause in reader.refusal(data)
