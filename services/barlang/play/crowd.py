"""The guests and the staff of a den for which no files are given."""

from csv import DictReader
from random import Random

from barlang.roster import dealers_from_records, players_from_records
from barlang.roster.samples import sample_files
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire, Rules

_FEWEST_TABLES, _MOST_TABLES = 2, 10
_SAMPLES_ANTE = 5 * DOLLAR


def made_up_people(rules: Rules, seed: int) -> tuple[list[Player], list[Hire]]:
    """A seat for everyone in the room, and enough on the street to fill it twice more."""
    tables = min(max(-(-rules.capacity // rules.seats), _FEWEST_TABLES), _MOST_TABLES)
    files = sample_files(3 * tables * rules.seats, tables, Random(str(seed)))
    guests, staff = (DictReader(text.splitlines()) for text in files)
    players = players_from_records(guests).entries
    for player in players:  # Higher stakes draw richer guests.
        wallet = player.wallet * max(1, rules.ante // _SAMPLES_ANTE)
        player.wallet = min(wallet, MAX_DOLLARS * DOLLAR)
    return players, dealers_from_records(staff).entries
