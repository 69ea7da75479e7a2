"""Lists as programs and templates leave them. `/` ends a line."""

import pytest

PLAYERS = [("Ann Lee", "120", False), ("Gál Örs", "80", True)]
WITH_WORDS = "name,money,cheater/Ann Lee,120,no/Gál Örs,80,yes"
WITH_MARKS = "Név;Pénz;Csaló/Ann Lee;120;/Gál Örs;80;x"


def lines(text):
    return text.replace("/", "\n")


@pytest.mark.parametrize(
    "text",
    [
        "name,money,cheater/Total,200,/Ann Lee,120,no/Gál Örs,80,yes",
        "Név;Pénz;Csaló/1. asztal/Ann Lee;120;/Részösszeg;120/2. asztal/Gál Örs;80;x",
        "Ann Lee,120,/Total Pest,120,/Gál Örs,80,x/Total Buda,80,",
        " name | money | cheater /------+---+---/ Ann Lee | 120 | f/ Gál Örs | 80 | t/(2 rows)",
        "┌──┬──┬──┐/│ Ann Lee │ 120 │ no │/│ Gál Örs │ 80 │ yes │/└──┴──┴──┘",
        "      name  money  cheater/0  Ann Lee  120.0  False/1  Gál Örs  80.0  True",
        '"name" "money" "cheater"/"1" "Ann Lee" 120 FALSE/"2" "Gál Örs" 80 TRUE',
        '"=""Ann Lee""",="120",no/\'Gál Örs\',80,yes',
        "Név;Adatok;/;Pénz;Csaló/Ann Lee;120;/Gál Örs;80;x",
        "Név;;Pénz;Csaló/Ann;Lee;120;/Gál;Örs;80;x",
        "Név;;Pénz;Csaló/Vezetéknév;Keresztnév;;/Ann;Lee;120;/Gál;Örs;80;x",
        "Név;Pénz;Csaló/Name;Money;Cheater/Ann Lee;120;/Gál Örs;80;x",
        "7 Ann Lee,120,no/3 Gál Örs,80,yes",
        "# in dollars, as they told us/Ann Lee,120,no/Gál Örs,80,yes",
    ],
)
def test_an_export_reads_like_a_clean_file(reader, text):
    assert (reader.players(lines(text)), reader.warnings) == (PLAYERS, [])


@pytest.mark.parametrize(
    "header",
    [
        *("# name,money,honest", "#Név,Pénz,Becsületes", "# name money honest"),
        *("# saved by NumPy/# name,money,honest", "2/# name,money,honest", "% name,money,honest"),
    ],
)
@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), (f"{0:.18e}", f"{1:.18e}")])
def test_a_header_behind_a_comment_sign_counts(reader, header, no, yes):
    assert reader.players(lines(f"{header}/Ann Lee,120,{yes}/Gál Örs,80,{no}")) == PLAYERS


@pytest.mark.parametrize(
    "headings",
    [
        *("Surname;Forename", "Családi név;Utónév", "Vez. név;Ker. név", "last_name;first_name"),
        *("Name;Surname", "Name (last);Name (first)", "Játékos vezetékneve;Játékos keresztneve"),
    ],
)
def test_a_name_in_two_columns_is_whole(reader, headings):
    assert reader.players(lines(f"{headings};Pénz;Csaló/Ann;Lee;120;/Gál;Örs;80;x")) == PLAYERS


def test_a_part_beside_the_whole_name_is_not_added_to_it(reader):
    text = "Name;Surname;Pénz;Csaló/Ann Lee;Lee;120;/Gál Örs;Gál;80;x"
    assert reader.players(lines(text)) == PLAYERS


@pytest.mark.parametrize("name", ['Gál "Öcsi" Örs', '"Öcsi" Örs', 'Örs "Öcsi"'])
@pytest.mark.parametrize("quote", ['"', '""', '\\"'])
@pytest.mark.parametrize("separator", ",;\t")
def test_quotes_stay_in_a_quoted_name(reader, name, quote, separator):
    text = '"{}",5,no/"Pál",6,no'.format(name.replace('"', quote)).replace(",", separator)
    assert reader.players(lines(text)) == [(name, "5", False), ("Pál", "6", False)]


@pytest.mark.parametrize(
    "row",
    [
        *("Maximum,120,", "Minimum,80,", "Legtöbb,120,", "Legkevesebb pénz,80,", "Átlag,100,"),
        *("Average wallet,100,0.5", "Median,100,", "Szórás,28.284,", "Csalók száma,1,"),
        *("Summa,200,", "Total,200,1", "VIP total,200,", ",200,", "Top Wallet,120,"),
        *("Átl.,100,", "Prize Pool,200,", "Average Bankroll,100,"),
        *(",,FALSE", ",0,no", "3,,", "3.,,", ",$-,", "-,-,-", ",,☐"),
    ],
)
@pytest.mark.parametrize("text", [WITH_WORDS, WITH_MARKS.replace(";", ",")])
def test_a_figure_or_an_unused_row_under_a_list_is_nobody(reader, text, row):
    assert (reader.players(lines(f"{text}/{row}")), reader.warnings) == (PLAYERS, [])
    assert [note[:2] for note in reader.left_out] == ["4:"]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{WITH_WORDS}/{row}" for row in ("Max,120,1", "Maximum,120,no", "Bank,7,", "Summa,30,")),
        *(f"{WITH_MARKS}/{row}" for row in ("Max;120;", "Egyenleg;200;", "/Q1;90;", "Q1;52,11;")),
        *(f"{WITH_MARKS}/{row}" for row in ("Average Stack;7;", "Max Balance;120;")),
    ],
)
def test_a_row_that_may_be_a_figure_or_a_player_is_refused(reader, text):
    assert "may be a total or a person" in reader.refusal(lines(text))


@pytest.mark.parametrize(
    "row",
    [
        *("Summa,200,no", "Sum Ting,200,", "Max,7,no", "Max,120,no", "'Max,120,", "Cher,200,no"),
        *("Szalai Piroska,200,no", "Arany János,120,", "Jill St John,80,"),
    ],
)
def test_a_player_who_is_like_a_total_stays(reader, row):
    name, money, _ = row.lstrip("'").split(",")
    assert reader.players(lines(f"{WITH_WORDS}/{row}")) == [*PLAYERS, (name, money, False)]
    assert reader.warnings == []


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("Ann Lee 500 1/Gál Örs 1200 2", "1: the 500 in 'Ann Lee 500' may be part of the name"),
        ("Ki;Dátum;Összeg/Ann Lee;2004.07.01;5", "1: there is no name (név) column among 'Ki,"),
        ("# who,dough,honest/Ann Lee,5,yes", "1: there is no name (név) column"),
        ("# name,money,fair/Ann Lee,5,yes", "1: the column 'fair' may be the cheater or a note"),
        ("Name,Vorname,money/Lee,Ann,5", "1: the column 'Vorname' may be the rest of the name"),
        ("Priezvisko;Név;Pénz/Lee;Ann;5", "1: the column 'Priezvisko' may be the rest of the name"),
        ("Név;Pénz;Apellido/Ann;5;Lee", "1: the column 'Apellido' may be the rest of the name"),
        ("# who,dough,fair/Ann Lee,5,yes", "1: there is no name (név) column"),
        ("Név;Pénz/;Ft/Ann Lee;5", "1: the column 'Pénz (Ft)' is not in dollars"),
        (f"{WITH_MARKS}/;80;", "4: the name is missing"),
        (f"{WITH_WORDS}/,,TRUE", "4: the name is missing"),
    ],
)
def test_a_refusal_names_the_true_cause(reader, text, refusal):
    assert reader.refusal(lines(text)).startswith(refusal)


@pytest.mark.parametrize("cell", ["'O\\'Neil'", "'O''Neil'", "O\\'Neil", '"O\\\'Neil"'])
def test_an_escaped_apostrophe_stays_in_a_name(reader, cell):
    assert reader.players(f"{cell},5,no") == [("O'Neil", "5", False)]


@pytest.mark.parametrize("name", ["'t Hart Jan", "'Iolani Kai", "'Abd al-Ali"])
def test_a_name_may_begin_with_an_apostrophe(reader, name):
    assert reader.players(f"{name} 5") == reader.players(f"{name},5") == [(name, "5", False)]
    assert reader.names(name) == [name]


def test_a_note_about_a_total_makes_no_total(reader):
    assert len(reader.players(lines("name,money,note/Éva,40,/Örs,40,total of 3 visits"))) == 2
