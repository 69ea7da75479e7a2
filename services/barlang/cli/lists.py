"""`barlang check` shows how a list is understood, and `barlang sample` writes two to start from."""

import json
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Self, TypeVar

from pydantic import model_validator

from barlang.output.targets import Target, check_targets, replacing
from barlang.output.terminal import aligned
from barlang.request import Request, option, positional
from barlang.roster import Roster, read_dealers, read_names, read_players
from barlang.roster.samples import sample_files
from barlang.roster.table import MAX_ROWS
from barlang_shared.console import tell, warn
from barlang_shared.errors import BadInput
from barlang_shared.game.money import exact
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, Hire
from barlang_shared.settings import ROSTER_SETTINGS, Count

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


class SampleRequest(Request):
    folder: Path = positional("DIR", "made if it does not exist")
    players: Count = option("how many", 40, "N", ge=MIN_PLAYERS, le=MAX_ROWS)
    dealers: Count = option("how many", 5, "N", ge=1, le=MAX_ROWS)
    seed: int = option("the same seed writes the same", 1, "SEED")
    force: bool = option("overwrite files that are there", False)


def sample(request: SampleRequest) -> None:
    folder = request.folder
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file: name a folder")
    paths = folder / "players.csv", folder / "dealers.csv"
    # Seeded with text, as Random takes -1 for 1.
    texts = sample_files(request.players, request.dealers, Random(str(request.seed)))
    files = {path: text.encode() for path, text in zip(paths, texts, strict=True)}
    folder.mkdir(parents=True, exist_ok=True)
    check_targets([Target(path, partial(_holds, files[path])) for path in paths], [], request.force)
    for path, data in files.items():
        with replacing(path) as file:
            file.write(data)
    print(f"Wrote {paths[0]} and {paths[1]}. To play a day with them:")
    print(shlex.join(["barlang", "run", *map(str, paths)]))


def _holds(data: bytes, path: Path) -> bool:
    """Only the very same bytes are safe to replace: any other file may have been edited."""
    return path.stat().st_size == len(data) and path.read_bytes() == data
