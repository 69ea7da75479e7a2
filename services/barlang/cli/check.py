"""`barlang check`: shows how a file is understood, before anything depends on it."""

import json
from collections.abc import Sequence
from typing import Self, TypeVar

from pydantic import model_validator

from barlang.output.terminal import aligned
from barlang.request import Request, option, positional
from barlang.roster import Roster, read_dealers, read_names, read_players
from barlang_shared.console import tell, warn
from barlang_shared.game.money import exact
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire
from barlang_shared.settings import ROSTER_SETTINGS

_T = TypeVar("_T")
_Record = dict[str, str | bool]

_TERMS = ("till", "ante", "card_price")
_COLUMNS = ("name", "money", "cheater", "strategy", "referee", *_TERMS)


class CheckRequest(Request):
    SETTINGS = ROSTER_SETTINGS

    file: str = positional("FILE", "a text file or a workbook; - is standard input")
    dealers: bool = option("FILE lists dealers, not players", False)
    ban_list: bool = option("FILE lists the names to ban", False)
    as_json: bool = option("print a JSON list", False, alias="json")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.dealers and self.ban_list:
            raise ValueError("a file is of one kind: give --dealers or --ban-list, not both")
        return self


def check(request: CheckRequest) -> None:
    encoding = request.settings.encoding
    if request.ban_list:
        names = _entries(read_names(request.file, encoding))
        records: list[_Record] = [{"name": name} for name in names]
        summary = f"{_counted(len(records), 'name')} to ban"
    elif request.dealers:
        dealers = _entries(read_dealers(request.file, encoding))
        records = [_dealer(dealer) for dealer in dealers]
        referees = sum(dealer.referee for dealer in dealers)
        summary = f"{_counted(len(dealers), 'dealer')}, {_counted(referees, 'referee')} among them"
    else:
        players = _entries(read_players(request.file, encoding))
        records = [_player(player) for player in players]
        cheaters = sum(player.cheater for player in players)
        money = exact(sum(player.wallet for player in players))
        summary = f"{_counted(len(players), 'player')} with ${money}, "
        summary += f"{_counted(cheaters, 'cheater')} among them"
    if request.as_json:
        print(json.dumps(records, ensure_ascii=False))
    else:
        print(f"{_table(records)}\n{summary}")


def _entries(roster: Roster[_T]) -> list[_T]:
    """The entries, once the warnings and the lines that were left out are printed."""
    warn(*roster.warnings)
    for note in roster.left_out:
        tell(f"note: {note}")
    return roster.entries


def _player(player: Player) -> _Record:
    own = {"strategy": player.strategy} if player.strategy else {}
    return {"name": player.name, "money": exact(player.wallet), "cheater": player.cheater, **own}


def _dealer(dealer: Hire) -> _Record:
    own = {term: exact(money) for term in _TERMS if (money := getattr(dealer, term)) is not None}
    return {"name": dealer.name, "referee": dealer.referee, **own}


def _table(records: Sequence[_Record]) -> str:
    keys = [key for key in _COLUMNS if any(key in record for record in records)] or ["name"]
    rows = [keys, *([_cell(record.get(key, "")) for key in keys] for record in records)]
    figures = {place for place, key in enumerate(keys) if key == "money" or key in _TERMS}
    return "".join(f"{line}\n" for line in aligned(rows, figures))


def _cell(value: str | bool) -> str:
    return value if isinstance(value, str) else "yes" if value else "no"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
