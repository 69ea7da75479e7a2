import re
from datetime import date
from pathlib import Path

import pytest

from barlang.roster import read_dealers, read_players
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from tests.roster.workbooks import archive, edited, ods, rewritten, workbook

SAVED = Path(__file__).parent / "saved"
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
        (one(date(2031, 5, 10), money_format="mmm.dd"), "is not a number"),
        (one("#DIV/0!"), "the spreadsheet error #DIV/0!"),
        (one(True), "is not a number"),
        (one(money_format="0%"), "is not a number"),
        (one(money_format='#,##0\\ "Ft"'), "'5 Ft': this is not in dollars"),
        (one(money_format="#,##0\\ [$€-40E]"), "'5 €': this is not in dollars"),
        (one(flag="#N/A"), "the spreadsheet error #N/A"),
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
    assert "'5 Ft'" in reader.refusal(rewritten(one(money_format='0 "Ft"'), rewrite))
    assert "2: a formula" in reader.refusal(rewritten(one(flag="=1=1"), rewrite))


def test_a_csv_file_that_excel_left_in_one_column_is_read(reader):
    lines = [["name,money,cheater"], ["Gál Örs,70,no"], [], ['"Fűzi Éva",12.50,yes']]
    assert reader.players(workbook(Lap=lines)) == PLAYERS
    assert reader.refusal(workbook(Lap=[*lines, ["Pál,-1,no"]])).startswith("5: the money is '-1'")


def test_an_ods_workbook_is_read(reader):
    assert reader.players(ods(ROWS)) == PLAYERS


@pytest.mark.parametrize("mark", ['office:currency="HUF"', 'table:number-rows-spanned="2"'])
def test_an_ods_workbook_is_refused_for_what_calamine_would_lose(reader, mark):
    book = edited(ods(ROWS), b'office:value="70"', f'office:value="70" {mark}'.encode())
    assert "save it as .xlsx" in reader.refusal(book)


def test_an_xls_workbook_is_read(reader):
    assert reader.players((SAVED / "players.xls").read_bytes()) == PLAYERS


@pytest.mark.parametrize("name", ["forints.xls", "forints.ods", "error.xls"])
def test_what_calamine_cannot_see_in_libreoffices_files_is_refused(reader, name):
    assert "save it as .xlsx" in reader.refusal((SAVED / name).read_bytes())


def test_repeated_cells_count_towards_the_size(reader):
    row = b'<table:table-row table:number-rows-repeated="999999">'
    book = edited(ods([["Örs", 5]]), b"<table:table-row>", row)
    assert "spans" in reader.refusal(
        edited(book, b'"5"', b'"5" table:number-columns-repeated="90"')
    )


def test_a_formula_gives_its_saved_value(reader):
    assert reader.players(edited(one("=2+3"), b"<v />", b"<v>5</v>")) == [("Örs", "5", False)]
    book = edited(one(flag='=""'), b' fullCalcOnLoad="1"', b"")
    empty = edited(book, b'<c r="C2">', b'<c r="C2" t="str">')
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
    assert reader.warnings == ["only the sheet 'Guests' is read"]


def test_of_two_player_sheets_one_must_be_hidden(reader):
    sheets = {"Friday": ROWS[:2], "Saturday": ROWS}
    assert "'Friday' and 'Saturday' could both be" in reader.refusal(workbook(**sheets))
    assert reader.players(workbook(hidden=["Friday"], **sheets)) == PLAYERS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (one()[:-40], "is damaged"),
        (edited(one(), b"</sheetData>", b""), "is damaged"),
        (archive({"word/document.xml": ""}), "this is no workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password"),
        (b"%PDF-1.7\n", "neither plain text nor a workbook"),
        (b"{\\rtf1 Ors 5}", "neither plain text nor a workbook"),
        (b"<html><table>", "neither plain text nor a workbook"),
        (bytes(range(256)) * 4, "neither plain text nor a workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(reader, data, cause):
    assert cause in reader.refusal(data)


def test_a_cell_merged_downwards_counts_for_each_row(reader):
    rows = [
        ["name", "money", "cheater", "strategy"],
        ["Éva", 1, "x", "odds"],
        ["Örs", 2],
        ["Pál", 3],
    ]
    book = workbook(merged=["D3:D4", "E3:E4"], Lap=[[], *([None, *row] for row in rows)])
    assert reader.read(read_players, book) == [
        Cheater("Éva", DOLLAR, "odds"),
        Cheater("Örs", 2 * DOLLAR, "odds"),
        Player("Pál", 3 * DOLLAR),
    ]
    rows = [["role", "name", "ante"], ["bíró", "Éva", 1], [None, "Örs"]]
    assert reader.read(read_dealers, workbook(merged=["A2:A3", "C2:C3"], Lap=rows)) == [
        Hire(name, True, ante=DOLLAR) for name in ("Éva", "Örs")
    ]


def test_merged_headings_are_one_header(reader):
    rows = [["Név", None, "Adatok"], [None, None, "Pénz", "Csaló"], ["dr. Gál", "Örs", 5, "x"]]
    book = workbook(merged=["A1:B2", "C1:D1"], Lap=rows)
    assert (reader.players(book), reader.warnings) == ([("dr. Gál Örs", "5", True)], [])
    rows = [["Name", None, "Money"], ["First", "Last"], ["Ann", "Lee", 5]]
    assert reader.players(workbook(merged=["A1:B1", "C1:C2"], Lap=rows))[0][0] == "Ann Lee"


def test_a_merged_cell_doubles_no_person_and_no_money(reader):
    header = ["name", "money", "cheater"]
    for book in (
        workbook(merged=["A2:A3"], Lap=[header, ["Örs", 5], [None, 6]]),
        workbook(merged=["B2:B3"], Lap=[header, ["Örs", 5], ["Pál"]]),
    ):
        assert reader.refusal(book).startswith("3: a name or a wallet is merged")
