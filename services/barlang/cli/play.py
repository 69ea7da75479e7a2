"""`barlang play`: take a seat at a table."""

from csv import DictReader
from pathlib import Path
from random import Random

from msgspec.structs import replace

from barlang.play.link import play_at_link
from barlang.play.visit import visit
from barlang.request import Request, option, positional
from barlang.roster import read_people
from barlang.roster.samples import sample_files
from barlang_shared.console import tell, warn
from barlang_shared.errors import BadInput
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, from_dollars
from barlang_shared.game.names import clean_name, name_key
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire, Rules
from barlang_shared.settings import GAME_SETTINGS, ROSTER_SETTINGS, flag, variable_or_flag
from barlang_shared.wording import Words

_USUAL_WALLET = 100 * DOLLAR
_FEWEST_ANTES = 20
_FEWEST_TABLES, _MOST_TABLES = 2, 10
_SAMPLES_ANTE = 5 * DOLLAR


class PlayRequest(Request):
    """Answers are read a line at a time: an empty line takes the advised move, ? explains the game,
    and q or the end of input leaves. The log goes to logs/play."""

    SETTINGS = (
        "name",
        "money",
        "advice",
        "seed",
        *GAME_SETTINGS,
        "log_dir",
        "lang",
        *ROSTER_SETTINGS,
    )

    players: str | None = positional("PLAYERS", "the other players (default: made up)", None)
    dealers: str | None = positional("DEALERS", "the dealer file", None)
    link: str | None = option(
        "play a served den's seat, from its invitation; - reads it from the first line of input",
        metavar="URL",
    )


def play(request: PlayRequest) -> None:
    say = Words("play", request.settings.lang)
    if request.link is None:
        _play_here(request, say)
        return
    ignored = [flag(name) for name in request.given_settings if name not in ("lang", "advice")]
    if request.players or ignored:
        raise BadInput(
            "with --link, the den's owner has chosen the people and the rules: "
            f"leave out {', '.join(ignored) or 'the files'}"
        )
    play_at_link(request.link, say, request.settings.advice)


def _play_here(request: PlayRequest, say: Words) -> None:
    settings = request.settings
    charter, rules = settings.charter([]), settings.rules()
    try:
        name = clean_name(say("guest") if settings.name is None else settings.name)
    except ValueError as error:
        raise BadInput(f"{variable_or_flag('name')}: {error}") from None
    wallet = min(max(_USUAL_WALLET, _FEWEST_ANTES * rules.ante), MAX_DOLLARS * DOLLAR)

    if request.players is None:
        players, staff = _made_up_people(rules, charter.seed)
    elif request.dealers is None:
        raise BadInput("give a dealer file after the player file, or give neither")
    elif "-" in (request.players, request.dealers):
        raise BadInput("standard input is for your answers: give the files by their names")
    else:
        players, staff, doubts = read_people(request.players, request.dealers, settings.encoding)
        warn(*doubts)
    others = []
    for player in players:
        if name_key(player.name) != name_key(name):
            others.append(player)
        elif request.players:
            name, wallet = player.name, player.wallet
            tell(f"you take the place of {name} in the player file")

    guest = Player(name, wallet if settings.money is None else from_dollars(settings.money))
    log_dir = settings.log_dir or Path("logs", "play")
    visit(guest, others, replace(charter, staff=tuple(staff)), rules, log_dir, say, settings.advice)


def _made_up_people(rules: Rules, seed: int) -> tuple[list[Player], list[Hire]]:
    """A seat for everyone in the room, and enough on the street to fill it twice more."""
    tables = min(max(-(-rules.capacity // rules.seats), _FEWEST_TABLES), _MOST_TABLES)
    files = sample_files(3 * tables * rules.seats, tables, Random(str(seed)))
    guests, dealers = (DictReader(text.splitlines()) for text in files)
    players, staff, _ = read_people(guests, dealers)
    for player in players:  # Higher stakes draw richer guests.
        wallet = player.wallet * max(1, rules.ante // _SAMPLES_ANTE)
        player.wallet = min(wallet, MAX_DOLLARS * DOLLAR)
    return players, staff
