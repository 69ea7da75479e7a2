import pytest

from barlang.roster import read_players
from barlang.roster.table import MAX_BYTES, MAX_ROWS
from barlang_shared.errors import BadInput
from tests.roster.workbooks import edited, rewritten, workbook

BOOK = workbook(Lap=[["Örs", 5]])
END = b"</sheetData>"


def with_rows(rows, shared_text=""):
    texts = {"xl/sharedStrings.xml": f"<sst><si><t>{shared_text}</t></si></sst>"}
    return rewritten(BOOK, lambda sheet: sheet.replace(END, rows + END), **texts)


@pytest.mark.slow
def test_the_row_limit_counts_players_only(reader):
    rows = "".join(f"P{n},2\n" for n in range(MAX_ROWS))
    assert len(reader.players(f"name,money\n{rows}Total,\n")) == MAX_ROWS
    assert reader.refusal(f"{rows}Örs,1\n").startswith("100001: more than 100,000 rows")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"#" * (MAX_BYTES + 1), "larger than 20 MB"),
        (lambda: b"\n" * MAX_BYTES, "no players"),
        (lambda: b"a," * 10**5, "1: the line is longer than"),
        (lambda: b'name,money\n"' + b"a\n" * 10**5, "2: a quote"),
        (lambda: edited(BOOK, END, b" " * MAX_BYTES + END), "unpacked, it is larger than 20 MB"),
        (lambda: edited(BOOK, END, b"<row><c><v>1</v></c></row>" * 110_000 + END), "100,000 rows"),
        (lambda: with_rows(b'<row><c r="XFD1048576"><v>1</v></c></row>'), "spans"),
        (lambda: with_rows(b'<row r="999999"><c r="Z999999"><v>1</v></c></row>'), "spans"),
        (lambda: with_rows(b'<row><c t="s"><v>0</v></c></row>' * 4000, "a" * 32_000), "20 MB"),
        (lambda: b"Al 5 n\n" + b"Bo 5\n" * (MAX_ROWS + 1), "more than 100,000 rows"),
        (lambda: b"name " + b"money cheats x " * 40 + b"\nAl " + b'$ 1 "x" ' * 60, "rename one"),
        (lambda: b"a " * 300, "1: the name is longer"),
    ],
)
def test_too_much_is_refused(reader, make, cause):
    assert cause in reader.refusal(make())


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(BadInput, match="this is a folder"):
        read_players(tmp_path)
    with pytest.raises(BadInput, match=r"gone\.csv: no such file"):
        read_players(tmp_path / "gone.csv")
