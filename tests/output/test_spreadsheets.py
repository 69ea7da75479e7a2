import io
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from barlang.output.spreadsheets import to_csv, to_xlsx
from barlang_shared.errors import BadInput

RECORDS = [
    {"name": "Szűcs Ödön", "money": Decimal("85.50"), "cheater": True, "rate": 0.25},
    {"name": "Gál; Örs", "money": 7, "cheater": False, "rate": None, "note": "late"},
]


def sheet_of(records):
    return openpyxl.load_workbook(io.BytesIO(to_xlsx(records))).active


def test_another_library_reads_each_value_in_a_cell_of_its_own():
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx(RECORDS)))
    assert book.get_sheet_by_index(0).to_python() == [
        ["name", "money", "cheater", "rate", "note"],
        ["Szűcs Ödön", 85.5, True, 0.25, ""],
        ["Gál; Örs", 7, False, "", "late"],
    ]


def test_a_decimal_shows_its_places():
    assert sheet_of(RECORDS)["B2"].number_format == "0.00"


@pytest.mark.parametrize(
    "text", ["=1+1", "+36", "@x", "007", "#N/A", "1/3", "TRUE", "A_x0041_B", "=_x0041_x0042_"]
)
def test_text_stays_text(text):
    cells = sheet_of([{text: text}])["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s")] * 2
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx([{text: text}])))
    assert book.get_sheet_by_index(0).to_python() == [[text]] * 2


def test_a_long_seed_keeps_every_digit():
    cells = sheet_of([{"seed": 1234567890123456789, "low": -(10**15), "short": 10**15 - 1}])[2]
    assert [cell.value for cell in cells] == ["1234567890123456789", str(-(10**15)), 10**15 - 1]


def test_what_a_sheet_cannot_hold_is_spelled_out():
    cells = sheet_of([{"a": "\x1b[31m", "b": float("inf")}])[2]
    assert [cell.value for cell in cells] == ["\\x1b[31m", "inf"]


def test_the_bytes_do_not_depend_on_the_time():
    assert to_xlsx(RECORDS) == to_xlsx(RECORDS)
    with zipfile.ZipFile(io.BytesIO(to_xlsx(RECORDS))) as archive:
        assert {part.date_time[0] for part in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b">1980-01-01") == 2


def test_no_records_make_an_empty_sheet():
    assert list(sheet_of([]).values) == []


def test_more_records_than_a_sheet_holds_are_refused():
    with pytest.raises(BadInput, match="at most 1,048,575 rows"):
        to_xlsx([{}] * 2**20)


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        (
            "en",
            ["name,money,cheater,rate,note", "Szűcs Ödön,85.50,yes,0.25,", "Gál; Örs,7,no,,late"],
        ),
        (
            "hu",
            ["name;money;cheater;rate;note", "Szűcs Ödön;85,50;yes;0,25;", '"Gál; Örs";7;no;;late'],
        ),
    ],
)
def test_a_csv_has_the_marks_of_its_language(lang, lines):
    assert to_csv(RECORDS, lang).decode() == "\ufeff" + "".join(f"{line}\r\n" for line in lines)


@pytest.mark.parametrize(
    ("lang", "text", "written"),
    [
        ("en", "=1+1", "'=1+1"),
        ("en", "a;=1", "a;'=1"),
        ("hu", "a,@1", "a,'@1"),
        ("hu", "Dr. Kiss 2.5", "Dr. Kiss 2.5"),
        ("hu", "2.5", "'2.5"),
        ("en", "007", "'007"),
        ("en", "1/2", "'1/2"),
        ("en", "42", "42"),
        ("en", "4 3 7", "4 3 7"),
    ],
)
def test_text_in_a_csv_is_no_formula_and_no_number(lang, text, written):
    assert to_csv([{"name": text}], lang).decode().splitlines()[1] == written
