import re

import pytest

from barlang.roster import read_dealers

PLAYERS = [
    ("Vörös Ernő", "70", False),
    ("Fűzi Éva Mária", "12.50", True),
    ("Gál Örs", "3400", False),
]
HEADER = "name,money,cheater\n"
ROWS = "Vörös Ernő,70,no\nFűzi Éva Mária,12.50,yes\nGál Örs,3400,no\n"
SEMICOLONS = "Vörös Ernő;70;nem\nFűzi Éva Mária;12,5;igen\nGál Örs;3 400;nem\n"
SPACES = "Vörös Ernő 70 nem\nFűzi Éva Mária 12,50 igen\nGál Örs 3400 nem\n"


def each_row(pattern):
    cells = [(name, money, "yes" if cheats else "no") for name, money, cheats in PLAYERS]
    return "".join(pattern.format(*row, n=n) + "\n" for n, row in enumerate(cells, 1))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        ROWS,
        SEMICOLONS,
        SPACES,
        ROWS.replace(",", "\t"),
        ROWS.replace(",", "|"),
        ROWS.replace(",", " , "),
        ROWS.replace("\n", ",,\r\n") + ",,,,\r\n",
        "sep=:\n" + (HEADER + ROWS).replace(",", ":"),
        "SEP=;\r\n" + SEMICOLONS,
        "NÉV;PÉNZ;CSALÓ\n" + SEMICOLONS,
        "Játékos neve;Hozott pénz (USD);Csaló-e?\n" + SEMICOLONS,
        "player_name,startingMoney,is_cheater\n" + ROWS,
        "Player,Balance,Cheats\n" + ROWS,
        "cheater,money,name\n" + each_row("{2},{1},{0}"),
        ",name,money,cheater\n" + each_row("{n},{0},{1},{2}"),
        "Vezetéknév;Keresztnév;Pénz;Csaló\n" + re.sub("(?m)^(\\w+) ", r"\1;", SEMICOLONS),
        "név;pénz;típus\n" + SEMICOLONS.replace("nem", "becsületes").replace("igen", "csaló"),
        "name,money,honest\n" + ROWS.replace(",no", ",1").replace(",yes", ",0"),
        "name,money,currency,cheater\n" + each_row("{0},{1},USD,{2}"),
        HEADER + ",(USD),\n" + ROWS,
        HEADER + ",-,\n" + ROWS,
        HEADER + "---,---,---\n" + ROWS,
        HEADER + ROWS.replace(",no", "").replace("yes", "X"),
        each_row("{n}.;{0};{1};{2}"),
        each_row(';"{0}";"{1}";"{2}"'),
        "Szombat esti vendégek\n" + ROWS,
        "Vendégek 2031\n" + SPACES,
        "Saturday Night\n\n" + ROWS,
        "Szombat esti parti\n" + SPACES,
        "2031.05.10.\n" + SEMICOLONS,
        "Péntek 13\n" + SPACES,
        "2031. március 15-én\n=====\n" + SPACES,
        "March 15, 2031\n" + ROWS,
        ROWS + ",3482.50,\n",
        each_row("{0};{1};{2};regular"),
        HEADER + ROWS.replace("3400,no", "3400,"),
        SPACES.replace("3400", "3 400"),
        "3\n" + ROWS,
        "Játékosok száma: 3\n" + SPACES,
        "3 players,,\n" + HEADER + ROWS,
        "Szombat, a nagyteremben\n2031-05-10,Saturday\n\n" + HEADER + ROWS,
        '# a "comment, with a quote\n\n'
        + ROWS.replace("yes", "yes # watch her")
        + "#Kiss Pál,5,no\n",
        "```csv\n" + HEADER + ROWS + "```\n",
        HEADER + ROWS + "TOTAL,3482.50,\n",
        SEMICOLONS + "Összesen (3 fő):;3 482,50;\n",
        SPACES + "Összesen: 3 482,50\n",
        HEADER
        + ROWS.replace("\nGál", "\nSubtotal,82.50,\nGál")
        + "Subtotal,3400,\nGrand total,3482.5,\n",
        HEADER + ROWS.replace("\nGál", "\n\ufeffName,Money,Cheater\nGál"),
        "Név Pénz ($) Csaló\n" + SPACES,
        "money name cheater\n" + each_row("{1} {0} {2}"),
        each_row("{n}. {0} {1} {2}"),
        each_row('"{0}" "{1}" "{2}"'),
        each_row("{0}: {1} USD {2}"),
        each_row("{0} $ {1} {2}"),
        SPACES.replace("3400", "$ 3 400"),
        each_row("{0} - {1} - {2}"),
        "Név – Pénz – Csaló\n" + each_row("{0} – {1} – {2}"),
        each_row("{n}) {0}, {1}, {2}"),
        each_row("- {0} {1} {2}"),
        HEADER + each_row("• {0},{1},{2}"),
        SPACES + "--------\nÖssz.: 3 482,50\n",
        SPACES + "Létszám: 3\n",
        SPACES + "Játékosok száma: 3\n",
        SEMICOLONS + "3 fő;3 482,50\n",
        ";;\r\n" * 500 + SEMICOLONS.replace("\n", ";" * 2**14 + "\n"),
        SPACES.replace("nem", "nem csaló").replace("igen", "csaló"),
        SPACES.replace(" nem", "").replace("igen", "x"),
        SPACES.replace("nem", "0").replace("igen", "1"),
        SPACES.replace("3400", "3\xa0400"),
        SPACES.replace("3400", "$3 400"),
        each_row("{0:16}{1:>8}   {2}").replace(" 3400", "3 400"),
        "Név\t\t\tPénz\tCsaló\n"
        + "Vörös Ernő\t\t70\tn\nFűzi Éva Mária\t12,5\ti\nGál Örs\t\t\t3 400\tn\n",
        "Vörös Ernő\t\t70\tn\nFűzi Éva Mária\t12,5 i\nGál Örs\t\t\t3400\tn\n",
    ],
)
def test_an_ordinary_file_reads_like_a_clean_one(reader, text):
    assert reader.players(text) == PLAYERS
    assert reader.warnings == []


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Player,Name,Money,Cheater\n" + each_row("P{n},{0},{1},{2}"), "Player"),
        ("Név;Nem;Pénz;Csaló\n" + each_row("{0};nő;{1};{2}"), "Nem"),
        ("Játékos neve Nem Pénz Csaló\n" + each_row("{0} nő {1} {2}"), "Nem"),
        ("name,money,cheater,stratgy\n" + ROWS, "stratgy"),
    ],
)
def test_a_column_that_is_not_read_is_named(reader, text, column):
    assert reader.players(text) == PLAYERS
    assert reader.warnings == [f"1: the column '{column}' is not read"]


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("Player 1,50\nPlayer 2,70\n", [("Player 1", "50"), ("Player 2", "70")]),
        ("Player 1 200\nPlayer 2 50\n", [("Player 1", "200"), ("Player 2", "50")]),
        ("Player 1 200 0\nPlayer 2 1 0\n", [("Player 1", "200"), ("Player 2", "1")]),
        ("Gál Örs 12,50\nKiss Pál 7\n", [("Gál Örs", "12.50"), ("Kiss Pál", "7")]),
        ("Gál Örs;12,50\nKiss Pál;7,25\n", [("Gál Örs", "12.50"), ("Kiss Pál", "7.25")]),
        ("Gál, Örs;12\nKiss, Pál;7\n", [("Gál, Örs", "12"), ("Kiss, Pál", "7")]),
        ("Gál, Örs 12\nKiss, Pál 7\n", [("Gál, Örs", "12"), ("Kiss, Pál", "7")]),
        ('"Gál, ""Öcsi"" Örs","1,200.50"\n', [('Gál, "Öcsi" Örs', "1200.50")]),
        ('"Agent 2" 150 no\n', [("Agent 2", "150")]),
        ("Agent 2 $150 no\n", [("Agent 2", "150")]),
        ("Örs 2 000 000 no\n", [("Örs", "2000000")]),
        ("Malcolm X 5\nBíró Ron 6\n", [("Malcolm X", "5"), ("Bíró Ron", "6")]),
        (
            "Total,5,no\nSum,5,no\nTotal Tibor,10,no\n",
            [("Total", "5"), ("Sum", "5"), ("Total Tibor", "10")],
        ),
        ("John Stafford 5\nPéntek Éva 13\n", [("John Stafford", "5"), ("Péntek Éva", "13")]),
        ("June 20\nBob 6\n", [("June", "20"), ("Bob", "6")]),
        ("Gál - Kiss Éva 5\n", [("Gál - Kiss Éva", "5")]),
        ("Player,5,no\nName,6,no\n", [("Player", "5"), ("Name", "6")]),
        ("name,money\nÉva,5\n007,5\nÖrs,6\n", [("Éva", "5"), ("007", "5"), ("Örs", "6")]),
        ("name,money\n007,5\n#1 Fan,6\n", [("007", "5"), ("#1 Fan", "6")]),
        ('name,money,note\nÖrs,5,"first\n# second"\nPál,6\n', [("Örs", "5"), ("Pál", "6")]),
    ],
)
def test_a_name_that_looks_like_something_else_is_kept(reader, text, players):
    assert reader.players(text) == [(*player, False) for player in players]


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (HEADER + "Gál Örs,12,50,no\n", "2: the comma in '12,50' separates columns"),
        (HEADER + "Gál Örs,12,50\n", "2: '50' does not say who cheats"),
        ("name,money\nGál Örs,1,200\n", "2: the comma in '1,200' separates columns"),
        ("name,money,\nGál Örs,12,5\n", "2: the comma in '12,5' separates columns"),
        ("name,money,note\nGál Örs,12,50\nPál,7\n", "2: the comma in '12,50' separates"),
        (SPACES + "Kiss Pál € 1 200 nem\n", "4: the money is '€ 1 200': this is not in dollars"),
        (HEADER + ",,\r\n" * 30 + "\r" * 12 + "Örs,-1,no\n", "44: the money is '-1'"),
        ("name,money,note,cheater\nGál Örs,12,50,x,\n", "2: the comma in '12,50' separates"),
        (ROWS + "Kiss Pál,12,50,no\n", "4: the comma in '12,50' separates columns"),
        ("Gál Örs,12,50\n", "1: the comma in '12,50' separates columns"),
        ("Gál Örs,1,200\nKiss Pál,1,500\n", "1: the comma in '1,200' separates"),
        (
            "Gál Örs 12,50\nKiss Pál 7,25\n",
            "1: this may be 'Gál Örs' with 12,50 or 'Gál Örs 12' with 50",
        ),
        ("Gál Örs 12,50\nGál Örs 7,25\n", "1: this may be 'Gál Örs' with 12,50"),
        ("Örs 2 150 no\n", "1: this may be 'Örs' with 2 150 or 'Örs 2' with 150"),
        ("Gál Örs 70 no\nGál Örs 2 150 no\n", "2: this may be 'Gál Örs' with 2 150 or"),
        (HEADER + "Gál, Örs,12,no\n", "2: 'no' has no heading"),
        ("Gál,Örs,12,no\n", "1: with no header, the columns must be"),
        ("Gál Örs;41;120;no\n", "1: 'no' has no heading"),
        ("Gál Örs;nő;120\nKiss Pál;férfi;7\n", "1: with no header, the columns must"),
        ("name;money\nGál Örs;5;x\n", "2: 'x' has no heading"),
        ("Kiss Pál;7,25\n" + ROWS, "1: 'Kiss Pál;7' holds several columns"),
        ("Kiss Pál\n" + ROWS, "1: the money is missing"),
        ("Kiss Pál\n" + SPACES, "1: the money is missing"),
        ("Kiss Pál 5 no\n" + ROWS, "1: the money is missing"),
        ("Kiss Pál 5 noo\n" + ROWS, "1: the money is missing"),
        ("Kiss Pál,1O,no\n" + ROWS, "1: the money is '1O': this is not a number"),
        ("Kiss Pál 1O nem\n" + SPACES, "1: the money is '1O': this is not a number"),
        ("Kiss Pál sok nem\n" + SPACES, "1: the money is missing"),
        ("who,what,why\n" + ROWS, "1: the money is 'what'"),
        ("Kiss Pál,5,no\n" + HEADER + ROWS, "1: 'Kiss Pál 5 no' stands above the header"),
        ("Kiss Pál,5\nname,money\nÖrs,6\n", "1: 'Kiss Pál 5' stands above the header"),
        ("money,name\n5,Kiss Pál\n" + HEADER + ROWS, "3: 'cheater' has no heading"),
        (SPACES + "Kiss Pál 5 talán\n", "4: 'talán' does not say who cheats"),
        (SPACES + "Kiss Pál 5 2\n", "4: the 5 in 'Kiss Pál 5' may be part of the name"),
        (SPACES + "Kiss Pál 500 Ft nem\n", "4: the money is '500 Ft': this is not in dollars"),
        (SPACES + "Kiss Pál EUR 5 nem\n", "4: the money is 'EUR 5': this is not in dollars"),
        (SPACES + "Kiss Pál - 5 nem\n", "4: the end of 'Kiss Pál -' may be"),
        (SPACES + "Kiss Pál -1 200 nem\n", "4: the money is '-1 200': this is negative"),
        ("name\tmoney\tcheater\nÖrs\t\t1\nPál\t5\t1\n", "2: the money is missing"),
        ("Kiss Pál 25 120 n\nGál Örs 33 70 n\n", "1: this may be 'Kiss Pál' with 25 120"),
        ("name,money,status\nÖrs,5,cheater\nPál,6,ok\nÉva,7,ok\n", "3: 'ok' does not say"),
        ("4\n" + ROWS, "1: this line announces 4 rows, but there are 3"),
        (ROWS + "Total,99,\n", "4: 'Total' says 99, but the rows above make 3482.50"),
        (ROWS + "Total,3482.50,no\n", "4: 'Total 3482.50 no' may be a total or a person"),
        ("Asztal 3\nGál Örs 70\nKiss Pál 5 x\n", "1: 'Asztal 3' may be a title or a person"),
        (each_row("{1},{0},{2}"), "1: with no header, the columns must be name, money, cheater"),
        (each_row("{0} {2} {1}"), "1: the end of 'Vörös Ernő no' may be part of the name, or"),
        (HEADER + '"Kiss Pál,5,no\n' + ROWS, '2: a quote (") on this line is not closed'),
        (HEADER + '"Kiss Pál,5,no\nÖrs",6,no\n', "2: 'Kiss Pál,5,no\\nÖrs' holds several"),
        (HEADER + "#N/A,5,no\n", "2: a cell has the spreadsheet error #N/A"),
        ("Név;Pénz (Ft)\nÖrs;5\n", "1: the column 'Pénz (Ft)' is not in dollars"),
        ("Név;Pénz (ezer $)\nÖrs;5\n", "1: the column 'Pénz (ezer $)' is not in dollars"),
        ("name,money,currency\nÖrs,5,HUF\n", "2: the currency 'HUF' is not dollars"),
        ("name,money,wallet\nÖrs,5,6\n", "1: 'money' and 'wallet' could both be the money"),
        ("name,age\nÖrs,41\n", "1: there is no money (pénz) column among 'name, age'"),
        ("money,cheater\n5,no\n", "1: there is no name (név) column among"),
        ("1,Gál Örs\n2,Kiss Pál\n", "1: the money is missing"),
        ("name,money,strategy\nÖrs,5,lucky\n", "2: the strategy 'lucky' is not one of"),
        (HEADER, "there are no players in it"),
        ("", "there are no players in it"),
    ],
)
def test_what_could_be_misread_is_refused(reader, text, refusal):
    assert reader.refusal(text).startswith(refusal)


@pytest.mark.parametrize(
    ("text", "staff"),
    [
        ("Kiss Éva osztó bíró\nGál Örs osztó\n", ["Kiss Éva", "Gál Örs"]),
        ("Ann Lee Dealer Referee\nJohnny Cash Dealer\n", ["Ann Lee", "Johnny Cash"]),
        ("Éva osztó bíró\nTőke Örs osztó\n", ["Éva", "Tőke Örs"]),
        ("Kiss Éva - osztóbíró\nGál Örs - osztó\n", ["Kiss Éva", "Gál Örs"]),
        ("Sor;Osztó;Bíró\n1;Kiss Éva;x\n2;Gál Örs;\n", ["Kiss Éva", "Gál Örs"]),
    ],
)
def test_a_dealers_role_is_told_from_a_heading(reader, text, staff):
    assert reader.dealers(text) == [(staff[0], True), (staff[1], False)]


def test_a_heading_in_the_middle_of_a_list_is_no_dealer(reader):
    refusal = reader.refusal("Gál Örs\nBírók:\nKiss Éva\n", read_dealers)
    assert refusal.startswith("2: 'Bírók:' heads a part of the list")


def test_nem_as_a_heading_is_gender(reader):
    assert reader.players("Név;Pénz;Nem\nÖrs;5;1\n") == [("Örs", "5", False)]
    assert reader.warnings == [
        "1: no cheater column, so everybody is honest",
        "1: the column 'Nem' is not read",
    ]


def test_a_flag_column_counts_though_it_starts_far_down(reader):
    honest = "".join(f"Vendég{n};5\n" for n in range(300))
    assert reader.players(honest + "Örs;5;x\n")[-1] == ("Örs", "5", True)
    assert reader.warnings == []


def test_every_bad_row_is_named_by_the_line_it_starts_on(reader):
    text = HEADER + '\n"Gál\nÖrs",-1,no\r\n# note\rKiss Pál,5,no\n,5,no\n'
    assert reader.refusal(text) == "3: the money is '-1': this is negative\n7: the name is missing"


def test_errors_and_warnings_are_bounded(reader):
    errors = reader.refusal(HEADER + "Örs,?,no\n" * 50).splitlines()
    assert (len(errors), errors[-1]) == (21, " and 30 more")
    reader.players(HEADER + "Örs,5,no\n" * 50)
    assert (len(reader.warnings), reader.warnings[-1]) == (21, "and 29 more")
