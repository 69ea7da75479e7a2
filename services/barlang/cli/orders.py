"""`barlang feed`, `open`, `close`, `ban`, `unban`, `hire`, `dismiss` and `reset`."""

import sys
from contextlib import suppress

import redis

from barlang.cli.connection import reach
from barlang.cli.rosters import dealers_from, players_from
from barlang.request import Request, option, positional
from barlang_shared.bus.orders import await_receipt, submit
from barlang_shared.bus.reset import clear_den
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Player
from barlang_shared.messages import orders
from barlang_shared.settings import (
    BROKER_SETTINGS,
    ROSTER_SETTINGS,
    Settings,
)
from barlang_shared.wording.catalogue import say

RECEIPT_PATIENCE_SECONDS = 5


class OrderRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "lang")


class FeedRequest(Request):
    SETTINGS = (*OrderRequest.SETTINGS, *ROSTER_SETTINGS)

    files: list[str] = positional("FILE", "a player file; - is standard input")


class HireRequest(Request):
    SETTINGS = (*OrderRequest.SETTINGS, "encoding")

    file: str = positional("DEALERS", "a dealer file; - is standard input")


class NameRequest(OrderRequest):
    # Names have spaces, and are often typed without quotes.
    words: list[str] = positional("NAME", "as it is written in the log; case does not count")

    @property
    def name(self) -> str:
        try:
            return clean_name(" ".join(self.words))
        except ValueError as error:
            raise BadInput(str(error)) from None


class ResetRequest(Request):
    SETTINGS = BROKER_SETTINGS

    yes: bool = option("do not ask first", False, short="-y")


def feed(request: FeedRequest) -> None:
    settings = request.settings
    players = _players_in(request.files, settings)
    queued = say("orders", "queued.file", settings.lang, count=len(players))
    _give(settings, orders.feed_of(players), queued)


def _players_in(files: list[str], settings: Settings) -> list[Player]:
    """No file is read once there are more players than the street can hold."""
    players: list[Player] = []
    errors = []
    for file in files:
        try:
            players += players_from([file], settings)
        except BadInput as error:
            errors.append(str(error))
        if len(players) > orders.MOST_ON_STREET:
            break
    if errors:
        raise BadInput("\n".join(errors))
    return players


def hire(request: HireRequest) -> None:
    _give(request.settings, [orders.HireDealers(dealers_from(request.file, request.settings))])


def open_day(request: OrderRequest) -> None:
    _give(request.settings, [orders.OpenDay()])


def close_day(request: OrderRequest) -> None:
    _give(request.settings, [orders.CloseDay()])


def ban(request: NameRequest) -> None:
    _give(request.settings, [orders.Ban(request.name)])


def unban(request: NameRequest) -> None:
    _give(request.settings, [orders.Unban(request.name)])


def dismiss(request: NameRequest) -> None:
    _give(request.settings, [orders.Dismiss(request.name)])


def reset(request: ResetRequest) -> None:
    with reach(request.settings) as bus:
        bus.den_id()  # Fail before the question, not after it.
        den = f"the den {bus.namespace!r} at {bus.address}"
        if not request.yes:
            question = f"Clear {den}, with its money, players and bans? [y/N] "
            print(question, end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes", "i", "igen"):
                raise BarlangError("nothing was changed: answer y, or give --yes")
        clear_den(bus)
    print(f"Cleared {den}. Its log is kept: the next den moves it to earlier/ in the log folder.")


def _give(settings: Settings, parts: list[orders.Order], queued: str = "") -> None:
    receipt = None
    for part in parts:
        part.lang = settings.lang
    with reach(settings, "nothing was sent: ") as bus:
        order_id = submit(bus, parts)
        with suppress(redis.RedisError):  # The order is stored, so this is no failure.
            receipt = await_receipt(bus, order_id, RECEIPT_PATIENCE_SECONDS)
    if receipt is None:
        print(queued or say("orders", "queued", settings.lang))
    elif receipt.outcome == "done":
        print("\n".join(receipt.notes))
    else:
        raise (BarlangError if receipt.outcome == "impossible" else BadInput)(*receipt.notes)
