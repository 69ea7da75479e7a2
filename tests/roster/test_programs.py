"""What programs hand to the reader: bytes, records, and the den's own player files."""

import csv
import io
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from barlang.roster import (
    parse_players,
    players_from_records,
    read_dealers,
    read_people,
    write_players,
)
from barlang_shared.errors import BadInput
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, exact
from barlang_shared.game.names import clean_name, name_key
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from tests.roster.workbooks import workbook

PIECES = [
    *"''\"\";;,|\\ #=+-@*•1.)x`?$",
    *("Total", "összesen", "Nagy Anna", " (2)", "#N/A", "name", "money", "no", "1. ", "sep="),
]
names = (
    (
        st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
        | st.text(st.characters(categories=["L", "M", "N", "P", "S"]), max_size=8)
    )
    .filter(str.strip)
    .map(clean_name)
)
players = st.builds(
    lambda kind, *fields: kind(*fields),
    st.sampled_from([Player, Cheater]),
    names,
    st.sampled_from([0, DOLLAR, 2 * DOLLAR]) | st.integers(0, MAX_DOLLARS * DOLLAR),
    st.sampled_from(["", "odds"]),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(players, min_size=1, max_size=4, unique_by=lambda each: name_key(each.name)))
@example([Player("#1", DOLLAR), Player("=x", DOLLAR), Player("Total", 2 * DOLLAR)])
@example([Player("O\\'Neil'", DOLLAR), Player('\\"', DOLLAR), Player("'O\\'Neil'", DOLLAR)])
def test_any_players_come_back_as_they_were(players):
    text = write_players(players)
    assert parse_players(text.encode(), "own").entries == players
    for separator in ",;":
        rows = csv.reader(io.StringIO(text), delimiter=separator)
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    records = [
        {"name": p.name, "money": exact(p.wallet), "cheater": p.cheater, "strategy": p.strategy}
        for p in players
    ]
    assert players_from_records(records).entries == players


def test_only_a_wallet_may_be_a_fraction_and_only_as_the_log_writes_it(reader):
    assert reader.players("Örs,202/3,no\n") == [("Örs", "202/3", False)]
    for text in ("1/2", "12/25", "404/6", "1/7", "1/0", "-1/3", "3000000001/3"):
        assert f"the money is '{text}'" in reader.refusal(f"name,money\nÖrs,{text}\n")
    assert "the ante is '1/3'" in reader.refusal("name,role,ante\nÖrs,dealer,1/3\n", read_dealers)


def test_bytes_are_read_whatever_their_source_is_called():
    assert parse_players(workbook(Lap=[["Örs", 1, "no"]]), "-").entries == [Player("Örs", DOLLAR)]
    assert parse_players("Győző;1;n".encode("cp852"), "-", "cp852").entries[0].name == "Győző"
    with pytest.raises(BadInput, match=r"^entry 7: this is neither plain text"):
        parse_players(b"%PDF-1.7", "entry 7")


@pytest.mark.parametrize(
    "money", ["85,50", 85.5, np.float32(85.5), Fraction(171, 2), Decimal("85.500")], ids=repr
)
@pytest.mark.parametrize("cheater", [True, np.True_, 1, np.float64(1), "igen"], ids=repr)
def test_a_record_takes_any_kind_of_value(money, cheater):
    record = {"name": "Örs", "money": money, "cheater": cheater, "strategy": np.nan}
    roster = players_from_records(iter([record]))
    assert (roster.entries, roster.warnings) == ([Cheater("Örs", 171 * DOLLAR // 2)], [])


def test_records_get_the_checks_of_a_file():
    staff = [{"name": "Örs", "referee": True, "ante": np.int64(2)}, {"name": "Örs", "ante": None}]
    assert read_people([{"name": "Pál", "money": 5}], staff).staff == [
        Hire("Örs", True, ante=2 * DOLLAR),
        Hire("Örs (2)"),
    ]
    with pytest.raises(BadInput) as caught:
        players_from_records([{"name": "Örs", "money": 12.345}, {}, {"name": "Pál", "money": None}])
    assert str(caught.value).splitlines() == [
        "players:1: the money is '12.3450': this has a fraction of a cent: "
        "round it to two decimals",
        "players:2: the name is missing",
        "players:3: the money is missing",
    ]


@pytest.mark.parametrize(
    ("records", "cause"),
    [([], "there are no players"), (["Örs"], "must be a mapping"), ([{"money": 5}], "name")],
)
def test_what_is_no_list_of_players_is_refused(records, cause):
    with pytest.raises(BadInput, match=cause):
        players_from_records(records)
