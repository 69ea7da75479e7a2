"""`barlang play`: take a seat at a table."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from msgspec.structs import replace
from pydantic import ValidationError
from pydantic_settings import BaseSettings

from barlang.cli.options import ROSTER_SETTINGS, Action, add_settings, settings_of
from barlang.cli.rosters import players_and_dealers
from barlang.play.crowd import made_up_people
from barlang.play.visit import visit
from barlang_shared.errors import BadInput
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, from_dollars
from barlang_shared.game.names import clean_name, name_key, printable
from barlang_shared.game.player import Player
from barlang_shared.settings import GAME_SETTINGS, Dollars, Settings, label
from barlang_shared.wording.words import Words

_USUAL_WALLET = 100 * DOLLAR
_FEWEST_ANTES = 20


class GuestSettings(BaseSettings):
    model_config = Settings.model_config

    name: str | None = None
    money: Dollars | None = None
    advice: bool = True


def define_play(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "players", metavar="PLAYERS", nargs="?", help="the other players (default: made up)"
    )
    parser.add_argument("dealers", metavar="DEALERS", nargs="?", help="the dealer file")
    parser.add_argument("--name", help="yours; if PLAYERS has it, you take that player's place")
    parser.add_argument(
        "--money", metavar="DOLLARS", help="what you bring (default: 100, or 20 antes if more)"
    )
    parser.add_argument(
        "--advice", action=BooleanOptionalAction, help="show what each move is worth (default: on)"
    )
    add_settings(parser, "seed", *GAME_SETTINGS, "log_dir", "lang", *ROSTER_SETTINGS)
    parser.epilog = (
        "Answers are read a line at a time: an empty line takes the advised move, ? explains the "
        "game, and q or the end of input leaves. The log goes to logs/play."
    )
    return _play


def _play(args: Namespace) -> None:
    settings, own = settings_of(args), _guest_settings(args)
    charter, rules, say = settings.charter([]), settings.rules(), Words("play", settings.lang)
    try:
        name = clean_name(say("guest") if own.name is None else own.name)
    except ValueError as error:
        raise BadInput(f"{label('name')}: {error}") from None
    wallet = min(max(_USUAL_WALLET, _FEWEST_ANTES * rules.ante), MAX_DOLLARS * DOLLAR)

    if args.players is None:
        players, staff = made_up_people(rules, charter.seed)
    elif args.dealers is None:
        raise BadInput("give a dealer file after the player file, or give neither")
    elif "-" in (args.players, args.dealers):
        raise BadInput("standard input is for your answers: give the files by their names")
    else:
        players, staff = players_and_dealers(args.players, args.dealers, settings)
    others = []
    for player in players:
        if name_key(player.name) != name_key(name):
            others.append(player)
        elif args.players:
            name, wallet = player.name, player.wallet
            print(f"barlang: you take the place of {name} in the player file", file=sys.stderr)

    guest = Player(name, wallet if own.money is None else from_dollars(own.money))
    log_dir = settings.log_dir or Path("logs", "play")
    visit(guest, others, replace(charter, staff=tuple(staff)), rules, log_dir, say, own.advice)


def _guest_settings(args: Namespace) -> GuestSettings:
    flags = {name: getattr(args, name) for name in GuestSettings.model_fields}
    try:
        return GuestSettings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        setting, cause = label(str(problem["loc"][0])), problem["msg"].lower()
        raise BadInput(printable(f"{setting} is {problem['input']!r}: {cause}")) from None
