import pytest

from barlang.roster import read_players


def row(name="Örs", money="5", flag="no"):
    return f'name;money;cheater\n"{name}";"{money}";"{flag}"\n'


@pytest.mark.parametrize(
    ("dollars", "texts"),
    [
        ("0", ["0", "0,00", "$0"]),
        ("0.50", [".5", "0,5"]),
        ("0.30", ["0.30000000000000004", "0.29999999999999716"]),
        (
            "64",
            ["064", "+64", "$64", "$ 64", "64$", "64 usd", "US$64", "64 dollár", "64,-", "６４"],
        ),
        ("64.20", ["64.2", "６４．２", "64,20", "64.2000", "6.42E+01", "$64.20 "]),
        ("7300", ["7 300", "7\xa0300", "7\u202f300", "7'300", "7.300", "$7,300", "7.3e3"]),
        ("7315", ["7.315 USD", "7.315e3", "7.315,-"]),
        ("7300.50", ["7.300,50", "7,300.5", "7 300,50", "7 300.50", "7300,5"]),
        ("1000000000", ["1000000000", "1,000,000,000", "1.000.000.000,00", "1 000 000 000"]),
    ],
)
def test_money_is_read_in_every_spelling(reader, dollars, texts):
    assert {text: reader.players(row(money=text))[0][1] for text in texts} == dict.fromkeys(
        texts, dollars
    )


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("is missing", ["", " "]),
        ("is negative", ["-5", "−5", "-$5", "$-5"]),
        ("is not in dollars", ["5 Ft", "5Ft", "€5", "5 EUR", "£5.50", "HUF 1 200", "C$5"]),
        ("has a fraction of a cent", ["0.005", "1234.567", "5.1234", "1,234.567", "1e-9"]),
        ("is over $1,000,000,000", ["1000000000.01"]),
        ("may be 7300 or 7.3:", ["7,300"]),
        ("is not a number", ["NaN", "n/a", "$", "1,2,3", "12 34", "1/2", "5%", "5k", "(5.00)"]),
        ("spreadsheet error", ["#REF!"]),
    ],
)
def test_other_money_is_refused(reader, cause, texts):
    for text in texts:
        assert cause in reader.refusal(row(money=text)), text


@pytest.mark.parametrize(
    "text",
    [
        "Örs;1.250;n",
        'Örs,"1,250",n',
        "Örs\t$1,250\tn",
        "Örs\t1.250\tn\nPál\t2,50\tn",
        "Örs;1,250;n\nPál;2.50;n",
        "Örs 1.250 n\nPál 2.000.000 n",
    ],
)
def test_a_mark_groups_thousands_where_the_file_shows_it(reader, text):
    assert (reader.players(text)[0][1], reader.warnings) == ("1250", [])


@pytest.mark.parametrize(
    "text",
    ["Örs;1.250;n\nPál;2.50;n", "Örs,1.250,n", "Örs;1,250;n", "Örs\t1.250\tn", "Örs 1,250 n"],
)
def test_elsewhere_both_readings_are_named(reader, text):
    assert "may be 1250 or 1.25:" in reader.refusal(text)


@pytest.mark.parametrize(
    ("cheats", "words"),
    [
        (True, "yes,Y,TRUE,1,igen,I,IGAZ,x,csaló,CSALO,cheater"),
        (False, "no,n,False,0,Nem,nem.,HAMIS,,-,nem csaló,Nem  csalo,becsületes,becsuletes,honest"),
    ],
)
def test_flags(reader, cheats, words):
    for word in words.split(","):
        assert reader.players(row(flag=word))[0][2] is cheats, word


@pytest.mark.parametrize("word", ["maybe", "2", "nő", "?", "yes no"])
def test_an_unknown_flag_is_refused(reader, word):
    assert reader.refusal(row(flag=word)).startswith(f"2: '{word}' does not say who cheats")


@pytest.mark.parametrize(
    "name", ["Ольга", "王小明", "مريم", "👩‍🔬", "[red]Örs[/] :smile:", "=1+1", "ő" * 100]
)
def test_a_name_stays_text(reader, name):
    assert reader.players(row(name))[0][0] == name


def test_a_name_cannot_break_or_colour_a_line(reader):
    assert reader.players(row("Gál\r\n\tÖrs\u2028"))[0][0] == "Gál Örs"
    assert (
        reader.refusal(row("\x1b[31mÖrs")) == "2: the name '\\x1b[31mÖrs' holds a control character"
    )
    assert "\x1b" not in reader.refusal(row(flag="\x1b[2J"))
    assert reader.refusal(row("ő" * 101)) == "2: the name is longer than 100 characters"


def test_namesakes_get_numbers_that_nobody_has(reader):
    written = ["Gál Örs", "GÁL  ÖRS", "Gál Örs (2)", "Gal Ors", "Gál Örs (2)", "Gál Örs"]
    players = reader.players("".join(f"{name},5,no\n" for name in written))
    names = ["Gál Örs", "GÁL ÖRS (3)", "Gál Örs (2)", "Gal Ors", "Gál Örs (2) (2)", "Gál Örs (4)"]
    assert [name for name, *_ in players] == names
    assert reader.warnings[0] == "2: the name is on line 1 too, so this one becomes 'GÁL ÖRS (3)'"


def test_a_strategy_column_is_optional_for_each_player(reader):
    players = reader.read(read_players, "név;pénz;stratégia\nÖrs;5;Odds\nPál;5;\n")
    assert [player.strategy for player in players] == ["odds", ""]
