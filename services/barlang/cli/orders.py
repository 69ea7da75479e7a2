"""`barlang feed`, `open`, `close`, `ban`, `unban`, `hire` and `dismiss`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress

import redis

from barlang.cli.connection import reach
from barlang.cli.options import ROSTER_SETTINGS, Action, add_settings, settings_of
from barlang.cli.rosters import dealers_from, players_from
from barlang_shared.bus.orders import await_receipt, submit
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Player
from barlang_shared.messages import orders
from barlang_shared.settings import BROKER_SETTINGS, Settings
from barlang_shared.wording.catalogue import say

RECEIPT_PATIENCE_SECONDS = 5

_SETTINGS = (*BROKER_SETTINGS, "lang")


def define_feed(parser: ArgumentParser) -> Action:
    parser.add_argument("files", metavar="FILE", nargs="+", help="- is standard input")
    add_settings(parser, *_SETTINGS, *ROSTER_SETTINGS)

    def feed(args: Namespace) -> None:
        settings = settings_of(args)
        players = _players_in(args.files, settings)
        _give(
            settings,
            orders.feed_of(players),
            say("orders", "queued.file", settings.lang, count=len(players)),
        )

    return feed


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


def define_hire(parser: ArgumentParser) -> Action:
    parser.add_argument("file", metavar="DEALERS", help="a dealer file; - is standard input")
    add_settings(parser, *_SETTINGS, "encoding")

    def hire(args: Namespace) -> None:
        settings = settings_of(args)
        _give(settings, [orders.HireDealers(dealers_from(args.file, settings))])

    return hire


def define_open(parser: ArgumentParser) -> Action:
    add_settings(parser, *_SETTINGS)
    return lambda args: _give(settings_of(args), [orders.OpenDay()])


def define_close(parser: ArgumentParser) -> Action:
    add_settings(parser, *_SETTINGS)
    return lambda args: _give(settings_of(args), [orders.CloseDay()])


def define_ban(parser: ArgumentParser) -> Action:
    return _define_named(
        parser, orders.Ban, "a player's name; its namesakes are kept at the door too"
    )


def define_unban(parser: ArgumentParser) -> Action:
    return _define_named(parser, orders.Unban, "a name on the ban list")


def define_dismiss(parser: ArgumentParser) -> Action:
    return _define_named(parser, orders.Dismiss, "a dealer's name")


def _define_named(
    parser: ArgumentParser, order: Callable[[str], orders.Order], text: str
) -> Action:
    # Names have spaces, and are often typed without quotes.
    parser.add_argument("words", metavar="NAME", nargs="+", help=text)
    add_settings(parser, *_SETTINGS)

    def give(args: Namespace) -> None:
        try:
            name = clean_name(" ".join(args.words))
        except ValueError as error:
            raise BadInput(str(error)) from None
        _give(settings_of(args), [order(name)])

    return give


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
