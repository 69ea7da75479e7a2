import csv
import io
import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from barlang.roster import read_dealers, read_names, read_players
from barlang_shared.console import printable
from barlang_shared.errors import BadInput
from barlang_shared.game.money import CENT, DOLLAR, MAX_DOLLARS, exact
from barlang_shared.game.names import clean_name, name_key
from tests.roster.workbooks import workbook

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

# Words that also mean something to the reader are among them on purpose.
WORDS = [
    "Gál",
    "Szűcs",
    "Győző",
    "Ödön",
    "Éva",
    "Őri",
    "Bíró",
    "Nagy-Tóth",
    "O'Neil",
    "Ifj.",
    "Ron",
]
hungarian_names = st.lists(st.sampled_from(WORDS), min_size=2, max_size=4, unique=True).map(
    " ".join
)
any_names = (
    st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs"]), max_size=20)
    .map(lambda text: clean_name(f"Ő{text}"))
    .filter(lambda name: not re.search(r"[#\\\ufffd‚‡‰‹˘ˇ¨¤¦¸˝˛ĂÃÂĹÅÄ]", name))
)
cents = st.integers(2, 5000).map(lambda n: 100 * n) | st.integers(101, 100 * MAX_DOLLARS)

FLAGS = [
    ("no", "yes"),
    ("FALSE", "TRUE"),
    ("0", "1"),
    ("n", "i"),
    ("", "x"),
    ("nem csaló", "csaló"),
]
ROLES = [("dealer", "referee"), ("Osztó", "Osztóbíró"), ("oszto", "biro"), ("nem", "igen")]
HEADERS = [
    ("name", "money", "cheater"),
    ("NÉV", "Pénz ($)", "Csaló-e"),
    ("Player", "Wallet", "Cheats"),
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


def spelt(amount, group, mark, unit):
    whole = f"{amount // 100:,}".replace(",", group)
    return unit.format(f"{whole}{mark}{amount % 100:02}" if amount % 100 else whole)


@st.composite
def saved(draw, rows, header, separator, encodings):
    """The rows in one of the ways that a program or a person would save them."""
    order = draw(st.permutations(range(len(rows[0])))) if header else range(len(rows[0]))
    table = [[row[place] for place in order] for row in ([header, *rows] if header else rows)]
    if separator == "xlsx":
        return workbook(Lap=table)
    text = io.StringIO()
    text.write(draw(st.sampled_from(["", "# ma este\n", f"{len(rows)}\n", "Névsor:\n\n"])))
    if separator == " ":
        text.writelines(" ".join(row) + "\n" for row in table)
    else:
        quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(table)
    encoding = draw(st.sampled_from(encodings))
    form = draw(st.sampled_from(["NFC", "NFD"])) if encoding in UNICODE else "NFC"
    lines = text.getvalue().replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"])))
    return unicodedata.normalize(form, lines).encode(encoding)


@seeded
@given(st.data(), st.sampled_from([",", ";", "\t", " ", "xlsx"]), st.booleans())
def test_any_players_in_any_style_read_back_the_same(reader, data, separator, hungarian):
    header = data.draw(st.sampled_from([None, *HEADERS]))
    # Only a header and a separator can keep every name apart from what stands beside it.
    hungarian = hungarian or separator == " " or not header
    people = st.tuples(hungarian_names if hungarian else any_names, cents, st.booleans())
    players = data.draw(
        st.lists(people, min_size=1, max_size=6, unique_by=lambda p: name_key(p[0]))
    )
    marks = [("", "."), ("", ","), (",", "."), (".", ","), ("\xa0", ",")]
    group, mark = data.draw(st.sampled_from(marks))
    unit = data.draw(st.sampled_from(["{}", "${}", "{} USD"]))
    if group in ",." and group and unit == "{}":  # Alone, 1.200 would be in doubt.
        players.append(("Kiss Pál", 250, False))
    # Between spaces, an empty flag leaves no trace.
    flags = data.draw(st.sampled_from([pair for pair in FLAGS if separator != " " or all(pair)]))
    rows = [
        (name, spelt(money, group, mark, unit), flags[cheats]) for name, money, cheats in players
    ]
    encodings = [*UNICODE, "cp1250", "iso-8859-2"] if hungarian else UNICODE
    assert reader.players(data.draw(saved(rows, header, separator, encodings))) == [
        (name, exact(money * CENT), cheats) for name, money, cheats in players
    ]


@seeded
@given(
    st.data(),
    st.lists(st.tuples(hungarian_names, st.booleans()), min_size=1, unique_by=lambda d: d[0]),
    st.sampled_from([",", ";", "\t", " "]),
    st.sampled_from([None, ("name", "role"), ("Név", "Szerep")]),
    st.sampled_from(ROLES),
)
def test_any_dealers_in_any_style_read_back_the_same(reader, data, staff, separator, header, roles):
    rows = [(name, roles[referee]) for name, referee in staff]
    assert reader.dealers(data.draw(saved(rows, header, separator, [*UNICODE, "cp1250"]))) == staff


PIECES = [
    *'\n\n\n\r,,;;\t  "#$.-:(0125xő\0\x1b\xa0',
    *("name", "money", "cheater", "role", "till", "Total", "sep=", "Örs", "200", "nem", "bíró"),
    *("surname", "Player", "USD", "Ft"),
]
near_rosters = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(seeded, max_examples=1000)
@given(
    st.binary() | near_rosters | st.binary().map(lambda data: b"PK\3\4" + data),
    st.sampled_from([read_players, read_dealers, read_names]),
)
def test_any_bytes_give_a_roster_or_a_clean_error(reader, content, read):
    try:
        entries = reader.read(read, content)
    except BadInput as error:
        for line in str(error).split("\n"):
            assert line.startswith(str(reader.path)) and line == printable(line)
        return
    names = [getattr(entry, "name", entry) for entry in entries]
    assert names == [clean_name(name) for name in names]
    assert len({name_key(name) for name in names}) == len(names)
    assert all(0 <= getattr(entry, "wallet", 0) <= MAX_DOLLARS * DOLLAR for entry in entries)


def test_a_flag_of_two_words_is_no_sign_that_spaces_separate(reader):
    content = 'Gál Éva,2,nem csaló\nKiss Pál,"2,50",nem csaló\n'.encode()
    assert reader.players(content) == [("Gál Éva", "2", False), ("Kiss Pál", "2.50", False)]


def test_a_count_of_one_above_the_flags_is_no_flag(reader):
    assert reader.players(b"1\ncheater,money,name\nno,2,Anna\n") == [("Anna", "2", False)]
