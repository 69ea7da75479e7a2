import pytest

from barlang.roster import read_dealers, read_names
from barlang_shared.game.money import from_dollars
from barlang_shared.game.rules import Hire
from tests.roster.workbooks import workbook

STAFF = [("Bíró Éva", True), ("Gál Örs", False)]
DEALER_FILES = [
    "name,role\nBíró Éva,referee\nGál Örs,dealer\n",
    "Bíró Éva;Osztóbíró\nGál Örs;oszto\n",
    "Bíró Éva,bíró\nGál Örs\n",
    "Osztó;Bíró-e\nBíró Éva;x\nGál Örs;\n",
    "name,referee\nBíró Éva,1\nGál Örs,0\n",
    "Bíró Éva,1\nGál Örs,0\n",
    "Bíró Éva,true\nGál Örs,false\n",
    "Név;Típus\nBíró Éva;bíró\nGál Örs;osztó\n",
    "2\nBíró Éva osztó bíró\nGál Örs osztó\n",
    "Bíró Éva bíró\nGál Örs\n",
    "Bíró Éva (bíró)\nGál Örs\n",
    "Bíró Éva Bíró\nGál Örs Osztó\n",
    "Bíró Éva igen\nGál Örs nem\n",
    "Bíró Éva 1\nGál Örs 0\n",
    "név szerep\nBíró Éva bíró\nGál Örs osztó\n",
]
PLAYER_FILES = [
    "name,money,cheater\nBíró Éva,70,no\nGál Örs,5,yes\n",
    "pénz;név\n70;Bíró Éva\n5;Gál Örs\n",
    "Bíró Éva;70\nGál Örs;5,5\n",
    "Bíró Éva,70,0\nGál Örs,5,1\n",
    "Bíró Éva 70 nem csaló\nGál Örs 5 csaló\n",
    "Bíró Éva 70 0\nGál Örs 5 1\n",
    "Bíró Éva 70\nGál Örs 5\n",
]


@pytest.mark.parametrize("text", DEALER_FILES)
def test_a_dealer_file_is_read_as_that_and_no_other(reader, text):
    assert reader.dealers(text) == STAFF
    assert reader.warnings == []
    assert "this looks like a dealer file" in reader.refusal(text)


@pytest.mark.parametrize("text", PLAYER_FILES)
def test_a_player_file_gives_names_but_no_dealers(reader, text):
    assert reader.names(text) == ["Bíró Éva", "Gál Örs"]
    assert "this looks like a player file" in reader.refusal(text, read_dealers)


@pytest.mark.parametrize(
    "text", ["Bíró Éva\nGál Örs\n", "Név\nBíró Éva\nGál Örs", "Bíró Éva;\nGál Örs;\n"]
)
def test_without_roles_nobody_is_a_referee(reader, text):
    assert reader.dealers(text) == [("Bíró Éva", False), ("Gál Örs", False)]
    assert reader.warnings[0].endswith(": no role column, so nobody is a referee")


@pytest.mark.parametrize(
    ("text", "dealers"),
    [
        ("Dealer 1\nDealer 2\n", [("Dealer 1", False), ("Dealer 2", False)]),
        ("Dealer 1 referee\nDealer 2 dealer\n", [("Dealer 1", True), ("Dealer 2", False)]),
        ("Bíró;osztó\nÖrs;bíró\n", [("Bíró", False), ("Örs", True)]),
        ("Örs\n\nÉva;bíró\n", [("Örs", False), ("Éva", True)]),
        ("Örs,dealer\nÖrs,referee\n", [("Örs", False), ("Örs (2)", True)]),
    ],
)
def test_a_dealer_with_an_odd_name_is_kept(reader, text, dealers):
    assert reader.dealers(text) == dealers


@pytest.mark.parametrize("name", ["Ludwig van Beethoven", "Kiss P.", "dr. Kiss Pál"])
def test_a_first_dealer_with_a_particle_or_an_initial_is_no_title(reader, name):
    assert reader.dealers(f"{name}\nBíró Éva\nGál Örs\n")[0] == (name, False)


def test_a_dealer_may_have_terms_of_their_own(reader):
    text = "Név;Szerep;Kassza;Tét;Lapár\nÉva;bíró;1 500;;2,5\nÖrs;osztó\n"
    assert reader.read(read_dealers, text) == [
        Hire("Éva", True, from_dollars(1500), None, from_dollars("2.5")),
        Hire("Örs"),
    ]


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("Éva,referee\nÖrs,boss\n", "2: 'boss' is not a role"),
        ("Éva,boss\nÖrs,chief\n", "1: 'boss' is not a role"),
        ("Éva osztó\nÖrs bírp\n", "2: 'Örs bírp' lacks a known flag or role"),
        ("Éva Bíró\nÖrs Gál\n", "1: 'Bíró' may be a role or part of the name"),
        ("name,role\nÉva;referee\n", "2: 'Éva;referee' holds several columns"),
        ("name,role\nÖrs,dealer\nÉva referee\n", "3: 'Éva referee' may be a name, or more"),
        ("Éva,referee,300\n", "1: '300' has no heading"),
        ("name,role,ante\nÉva,referee,-1\n", "2: the ante is '-1': this is negative"),
        ("name,role,ante,card_price\nÉva,dealer,2,50,\n", "2: the comma in '2,50' separates"),
        ("referee\tÉva\n", "1: 'referee' is a role, where a name should stand"),
        ("role\nreferee\ndealer\n", "1: there is no name (név) column"),
        ("szerep;tét\nbíró;5\n", "1: there is no name (név) column"),
        ("Type\nreferee\ndealer\n", "2: 'referee' is a role, where a name should stand"),
        ("1,referee\n2,dealer\n", "1: '1' is a number, where a name should stand"),
        ("Personnel\nBíró Éva\nGál Örs\n", "1: 'Personnel' may be a title or a person"),
        ("Week 12\nBíró Éva\nGál Örs\n", "1: 'Week 12' may be a title"),
        ("Casino Employees\nBíró Éva\nGál Örs\n", "1: 'Casino Employees' may be a title"),
        ("# nobody\n", "there are no dealers in it"),
    ],
)
def test_a_doubtful_dealer_is_refused(reader, text, refusal):
    assert reader.refusal(text, read_dealers).startswith(refusal)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("", []),
        ("name\n# nobody yet\n", []),
        (
            "Gál Örs # in May\n\ngál örs\nÉva Bíró\nMalcolm X\n",
            ["Gál Örs", "Éva Bíró", "Malcolm X"],
        ),
        ("Kitiltottak:\nGál Örs\n", ["Gál Örs"]),
        ("J.R. Ewing\nअनिल कुमार\n", ["J.R. Ewing", "अनिल कुमार"]),
        (
            "Jennifer Lopez\nAnn Lee III\nGÁL ÖRS PÁL",
            ["Jennifer Lopez", "Ann Lee III", "GÁL ÖRS PÁL"],
        ),
        ('"\'Gál, Örs"\n', ["Gál, Örs"]),
        ("Player 17\nGuest\n", ["Player 17", "Guest"]),
        ("Gál Örs (2)\nKiss Pál (3)\n", ["Gál Örs (2)", "Kiss Pál (3)"]),
        ("Ludwig van Beethoven\ndr. Gál Örs\n", ["Ludwig van Beethoven", "dr. Gál Örs"]),
        ("'Gál (Öcsi) Örs\n", ["Gál (Öcsi) Örs"]),
        ("Családi név;Utónév;Ok\nGál;Örs;csalt\n", ["Gál Örs"]),
        ("Mikor;Név;Miért\n2031;Gál Örs;csalt\n", ["Gál Örs"]),
        ("Gál Örs;marked the cards\n", ["Gál Örs"]),
    ],
)
def test_names(reader, text, names):
    assert reader.names(text) == names


@pytest.mark.parametrize(
    "caption", ["Table 1", "1. táblázat", "Sheet1", "Osztók", "Night Shift", "2031-05-10\nName"]
)
def test_a_caption_is_not_hired(reader, caption):
    lines = [*caption.splitlines(), "Bíró Éva", "Gál Örs"]
    for content in "\n".join(lines), workbook(Lap=[[line] for line in lines]):
        assert reader.dealers(content) == [("Bíró Éva", False), ("Gál Örs", False)]


@pytest.mark.parametrize(
    "note",
    [
        *(" (cheated)", " (csalt, 2024)", " [owes money]", "(csalt)", " (2024)", " - csalt"),
        *(" – Cheated twice", ": Adós", ", cards", ";csalt;2024", " // csalt", " - összesen 3"),
    ],
)
def test_a_note_saves_nobody_from_a_ban(reader, note):
    lines = ["Ann Lee", f"Gál Örs{note}", "Éva"]
    assert reader.names("\n".join(lines)) == ["Ann Lee", "Gál Örs", "Éva"]


def test_a_note_is_taken_off_in_a_workbook_and_in_a_player_file(reader):
    assert reader.names(workbook(Lap=[["Név"], ["Gál Örs - csalt"]])) == ["Gál Örs"]
    assert reader.names("name,money,cheater\nGál Örs (csalt),5,no") == ["Gál Örs"]


@pytest.mark.parametrize(
    "line",
    [
        *("Gál Örs csalt", "Gál Örs CSALÓ", "Gál Örs 2031.05.02", "Gál Örs*", "Gál Örs ✓"),
        *("Gál Örs.", "Gál Örs (Öcsi)", "Gál Örs aka Öcsi", "Gál Örs és Kiss Pál", "-Gál Örs"),
        *("csalt: Gál Örs", "Gál Örs, Kiss Pál", "csalt;Gál Örs", "Gál;Örs", "a) Gál Örs"),
        *("Gál Örs Lopott", "Gál Örs Thief", "Gál Örs KIRÚGVA"),
    ],
)
def test_a_banned_name_that_may_hold_a_note_is_refused(reader, line):
    assert "put # before a note" in reader.refusal(f"Ann Lee\n{line}", read_names)


@pytest.mark.parametrize("name", ["Lista Péter", "staff péter", "Péntek", "Total", "Summa", "RON"])
@pytest.mark.parametrize("form", ["{}\nAnn Lee", "{}\n\nAnn Lee", "Név\n{}\nAnn Lee"])
def test_a_ban_list_drops_nobody(reader, form, name):
    assert reader.names(form.format(name)) == [name, "Ann Lee"]


def test_reasons_without_names_are_no_ban_list(reader):
    assert "there is no name" in reader.refusal("reason\ncheated\n", read_names)
    assert "the name is missing" in reader.refusal("name,reason\n,cheated\n", read_names)


def test_an_open_quote_does_not_swallow_names(reader):
    assert "is not closed" in reader.refusal('name,why\nÖrs,"cards\nPál,dice\n', read_names)
