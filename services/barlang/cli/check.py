"""`barlang check`: shows how a file is understood, before anything depends on it."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from barlang.analysis.render.sheet import aligned
from barlang.cli.options import ROSTER_SETTINGS, Action, add_settings, settings_of
from barlang.cli.rosters import dealers_from, players_from
from barlang_shared.game.money import exact
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire

_Record = dict[str, str | bool]

_TERMS = ("till", "ante", "card_price")
_COLUMNS = ("name", "money", "cheater", "strategy", "referee", *_TERMS)


def define_check(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "file", metavar="FILE", help="a text file or a workbook; - is standard input"
    )
    parser.add_argument("--dealers", action="store_true", help="FILE lists dealers, not players")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    add_settings(parser, *ROSTER_SETTINGS)
    return _check


def _check(args: Namespace) -> None:
    settings = settings_of(args)
    if args.dealers:
        dealers = dealers_from(args.file, settings)
        records = [_dealer(dealer) for dealer in dealers]
        referees = sum(dealer.referee for dealer in dealers)
        summary = f"{_some(len(dealers), 'dealer')}, {_some(referees, 'referee')} among them"
    else:
        players = players_from([args.file], settings)
        records = [_player(player) for player in players]
        cheaters = sum(player.cheater for player in players)
        summary = (
            f"{_some(len(players), 'player')} with ${exact(sum(each.wallet for each in players))}, "
            f"{_some(cheaters, 'cheater')} among them"
        )
    print(json.dumps(records, ensure_ascii=False) if args.json else f"{_table(records)}\n{summary}")


def _player(player: Player) -> _Record:
    own = {"strategy": player.strategy} if player.strategy else {}
    return {"name": player.name, "money": exact(player.wallet), "cheater": player.cheater, **own}


def _dealer(dealer: Hire) -> _Record:
    own = {term: exact(money) for term in _TERMS if (money := getattr(dealer, term)) is not None}
    return {"name": dealer.name, "referee": dealer.referee, **own}


def _table(records: Sequence[_Record]) -> str:
    keys = [key for key in _COLUMNS if any(key in record for record in records)]
    rows = [keys, *([_cell(record.get(key, "")) for key in keys] for record in records)]
    figures = {place for place, key in enumerate(keys) if key == "money" or key in _TERMS}
    return "".join(f"{line}\n" for line in aligned(rows, figures))


def _cell(value: str | bool) -> str:
    return value if isinstance(value, str) else "yes" if value else "no"


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
