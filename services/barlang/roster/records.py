"""People to and from programs: records that are checked as a file is, and a file of our own."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from barlang.roster.cells import typed_number
from barlang.roster.guess.names import guarded
from barlang.roster.listing import Listing
from barlang.roster.rows import MAX_COLUMNS, MAX_ROWS, Kind, Notes, Row
from barlang_shared.game.money import exact
from barlang_shared.game.player import Player

# How None, and the missing values of NumPy, Decimal and pandas, print themselves.
_EMPTY = ("None", "nan", "NaN", "<NA>", "NaT")


def write_players(players: Iterable[Player], lang: str = "en") -> str:
    """A player file that reads back as it was, and is safe to open in a spreadsheet."""
    separator, mark = (";", ",") if lang == "hu" else (",", ".")
    rows = [["name", "money", "cheater", "strategy"]]
    for player in players:
        name, money = guarded(player.name).replace('"', '""'), exact(player.wallet)
        cheater = "yes" if player.cheater else "no"
        rows.append([f'"{name}"', money.replace(".", mark), cheater, player.strategy])
    return "".join(separator.join(row) + "\n" for row in rows)


def record_listing(records: Iterable[Mapping[str, object]], kind: Kind) -> Listing:
    notes, listed = Notes(f"{kind}s"), list(enumerate(islice(records, MAX_ROWS + 1), 1))
    if not listed:
        raise notes.refusal(f"there are no {kind}s")
    for line, record in listed:
        if not isinstance(record, Mapping):
            raise notes.refusal(f"a record must be a mapping, not {type(record).__name__}", line)
    keys = list(dict.fromkeys(key for _, record in listed for key in record))[:MAX_COLUMNS]
    rows = [Row(line, [_text(record.get(key)) for key in keys]) for line, record in listed]
    return Listing(iter(rows), kind, notes, keys=Row(0, [*map(str, keys)]))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Fraction) and 100 % value.denominator == 0:
        value = Decimal(value.numerator) / value.denominator
    return "" if str(value) in _EMPTY else typed_number(value)
