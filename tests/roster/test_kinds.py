"""Rows that were once invented, dropped or refused for the wrong cause. `/` ends a line."""

import pytest

from barlang.roster import read_dealers, read_names, read_players
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from tests.roster.workbooks import workbook

PLAYERS = [("Ann Lee", "120", False), ("Gál Örs", "80", True)]
TWO = "name,money,cheater/Ann Lee,120,no/Gál Örs,80,yes"


def lines(text):
    return text.replace("/", "\n")


@pytest.mark.parametrize(
    "text",
    [
        "name,money,cheater/Total,200,/Ann Lee,120,no/Gál Örs,80,yes",
        "Név;Pénz;Csaló/1. asztal/Ann Lee;120;/Részösszeg;120/2. asztal/Gál Örs;80;x",
        "Ann Lee 120 n/Total for table 1 120/Gál Örs 80 i/Total for table 2 80",
        " name | money | cheater /------+---+---/ Ann Lee | 120 | f/ Gál Örs | 80 | t/(2 rows)",
        "┌──┬──┬──┐/│ Ann Lee │ 120 │ no │/│ Gál Örs │ 80 │ yes │/└──┴──┴──┘",
        "      name  money  cheater/0  Ann Lee  120.0  False/1  Gál Örs  80.0  True",
        '"=""Ann Lee""",="120",no/\'Gál Örs\',80,yes',
        "Név;Adatok;/;Pénz;Csaló/Ann Lee;120;/Gál Örs;80;x",
        "Név;;Pénz;Csaló/Vezetéknév;Keresztnév;;/Ann;Lee;120;/Gál;Örs;80;x",
        "Név;Pénz;Csaló/Name;Money;Cheater/Ann Lee;120;/Gál Örs;80;x",
    ],
)
def test_an_export_reads_like_a_clean_file(reader, text):
    assert (reader.players(lines(text)), reader.warnings) == (PLAYERS, [])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (TWO + "/Summa,200,", "4: 'Summa 200' is taken for a total"),
        (TWO + "/Total,200,1", "4: 'Total 200 1' is taken for a total"),
        (TWO + "/VIP total,200,", "4: 'VIP total 200' is taken for a total"),
        (TWO + "/Friday,200,Total", "4: 'Friday 200 Total' is taken for a total"),
        ("Ann Lee,120,/Total Pest,120,/Gál Örs,80,x/Total Buda,80,", "2: 'Total Pest 120' is"),
        ("Név;;Pénz;Csaló/Ann;Lee;120;/Gál;Örs;80;x", "1: a column with no heading is read as"),
        (TWO.replace("cheater", "cheater,arrival"), "1: the column 'arrival' is not read"),
        ("7 Ann Lee,120,no/3 Gál Örs,80,yes", "1: '7' in '7 Ann Lee' is read as a row number"),
    ],
)
def test_a_doubtful_reading_is_told(reader, text, warning):
    assert reader.players(lines(text)) == PLAYERS
    assert reader.warnings[0].startswith(warning)


@pytest.mark.parametrize("row", ["Summa,200,no", "Summa,30,", "Sum Ting,200,", "Total Tibor,9,"])
def test_a_player_named_like_a_total_stays(reader, row):
    assert reader.players(lines(f"{TWO}/{row}"))[2][:2] == tuple(row.split(",")[:2])


@pytest.mark.parametrize(
    "name", ["Lista Péter", "staff péter", "Péntek", "Total", "Summa", "Dealer Cash", "#1", "RON"]
)
@pytest.mark.parametrize("form", ["{}/Ann Lee", "{}//Ann Lee", "{}/Név/Ann Lee", "Név/{}/Ann Lee"])
def test_a_ban_list_drops_nobody(reader, form, name):
    assert reader.names(lines(form.format(name))) == [name, "Ann Lee"]


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("Ann Lee 500 1/Gál Örs 1200 2", "2: 'Gál Örs 1200 2' has a number that is no flag"),
        ("Ann Lee 500 1/Gál Örs 120 200", "2: 'Gál Örs 120 200' lacks a known flag"),
        ("Ann 500 2/Örs 1200 3", "1: 'Ann 500 2' has a number that is no flag"),
        ("Ann Lee 500  1/Gál Örs 1200  2", "2: 'Gál Örs 1200 2' has a number that is no flag"),
        ("Ann Lee 5 no/Gál Örs 6 no late", "2: 'Gál Örs 6 no late' does not have the columns"),
        ("Your name please,Your money/Ann Lee,5", "1: no column of 'Your name please, Your money'"),
        ("Ki;Dátum;Összeg/Ann Lee;2004.07.01;5", "1: no column of 'Ki, Dátum, Összeg' is name"),
        ("name cheater money/Gál Örs N 1 200", "2: 'Gál Örs N 1 200' lacks a known flag"),
        ("Gál Örs nem 85/Ann Lee 2 igen 1", "1: 'Gál Örs nem' ends in 'nem'"),
        ("1,234.50 Kiss Pál/1,234.50 Bíró Éva/1 234,50 Zoltán Bíró", "1: the comma in '1,234.50'"),
        ("Név;Pénz/;Ft/Ann Lee;5", "1: the column 'Pénz (Ft)' is not in dollars"),
    ],
)
def test_a_refusal_names_the_true_cause(reader, text, refusal):
    assert reader.refusal(lines(text)).startswith(refusal)


@pytest.mark.parametrize(
    "line", ["Gál Örs - csalt", "Gál Örs – Cheated twice", "Gál Örs, cards", "Gál Örs - összesen 3"]
)
def test_a_note_does_not_save_anybody_from_a_ban(reader, line):
    assert reader.names(f"Ann Lee\n{line}\nÉva") == ["Ann Lee", "Gál Örs", "Éva"]
    assert reader.warnings


def test_a_note_after_a_dash_is_taken_off_in_a_workbook_too(reader):
    assert reader.names(workbook(Lap=[["Név"], ["Gál Örs - csalt"]])) == ["Gál Örs"]


@pytest.mark.parametrize("name", ["Gál Örs (csalt)", "Gál Örs: Adós", "Gál Örs 2031.05.02"])
def test_a_banned_name_that_may_hold_a_note_is_pointed_out(reader, name):
    assert reader.names(f"Ann Lee\n{name}") == ["Ann Lee", name]
    assert reader.warnings == [f"2: '{name}' is read as one name: put # before a note"]


@pytest.mark.parametrize("text", ["Gál Örs, Ann Lee", "csalt;Gál Örs", "Gál;Örs"])
def test_a_name_beside_a_banned_one_is_no_note(reader, text):
    assert "it is not clear what" in reader.refusal(text, read_names)


@pytest.mark.parametrize("name", ["'t Hart Jan", "'Iolani Kai", "'Abd al-Ali"])
def test_a_name_may_begin_with_an_apostrophe(reader, name):
    assert reader.players(f"{name} 5") == reader.players(f"{name},5") == [(name, "5", False)]
    assert reader.names(name) == [name]


def test_a_note_about_a_total_makes_no_total(reader):
    assert len(reader.players(lines("name,money,note/Éva,40,/Örs,40,total of 3 visits"))) == 2


@pytest.mark.parametrize(
    ("text", "dealers"),
    [
        ("Osztó Ann Lee/Osztóbíró Gál Örs", [("Ann Lee", False), ("Gál Örs", True)]),
        ("Bíró;Osztó/x;Gál Örs", [("Gál Örs", True)]),
        (
            "Ann Lee bíró/Gál Örs/Malcolm X",
            [("Ann Lee", True), ("Gál Örs", False), ("Malcolm X", False)],
        ),
    ],
)
def test_a_role_is_told_from_a_name_and_a_heading(reader, text, dealers):
    assert reader.dealers(lines(text)) == dealers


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


def test_a_merged_cell_doubles_no_person_and_no_money_in_silence(reader):
    header = ["name", "money", "cheater", "note"]
    rows = [header, ["Örs", 5, "no", "early"], [None, None, None, "late"]]
    for book in (
        workbook(merged=["A2:A3", "B2:B3"], Lap=rows),
        workbook(merged=["A2:A3"], Lap=[header, ["Örs", 5], [None, 6]]),
    ):
        assert reader.refusal(book).startswith("3: the name 'Örs' is merged over several rows")
    assert len(reader.players(workbook(merged=["B2:B3"], Lap=[header, ["Örs", 5], ["Pál"]]))) == 2
    assert "3: the money is in a merged cell: each row gets all of it" in reader.warnings
