"""The operator's orders: `feed`, `open`, `close`, `ban`, `hire`, `invite` and their opposites."""

import json
import secrets
import sys
from contextlib import suppress
from functools import partial
from typing import ClassVar

from barlang.aggregator.checkpoint import find_folder, is_at_home, keep_queued
from barlang.request import Request, option, positional
from barlang.roster import read_dealers, read_players
from barlang_shared.bus.connection import reach
from barlang_shared.bus.heartbeat import living
from barlang_shared.bus.orders import NotKnown, give_order, new_id
from barlang_shared.console import warn
from barlang_shared.errors import BadInput, BarlangError, try_all
from barlang_shared.game.money import from_dollars
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Player
from barlang_shared.messages import orders
from barlang_shared.messages.seats import hash_of
from barlang_shared.settings import BROKER_SETTINGS, ROSTER_SETTINGS, Dollars, Settings
from barlang_shared.wording import say

RECEIPT_PATIENCE_SECONDS = 5

TOKEN_BYTES = 24

# An order is taken between two ticks, and a tick waits for people who think.
INVITE_PATIENCE_SECONDS = 300


class OrderRequest(Request):
    SETTINGS: ClassVar[tuple[str, ...]] = (*BROKER_SETTINGS, "log_dir", "lang")

    id: str | None = option(
        "an order whose id the den has seen is not carried out again (default: a new one)",
        metavar="ID",
        pattern=r"^[\w.:-]{1,64}$",
    )


class FeedRequest(OrderRequest):
    SETTINGS = (*OrderRequest.SETTINGS, *ROSTER_SETTINGS)

    files: list[str] = positional("FILE", "a player file; - is standard input")


class HireRequest(OrderRequest):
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


def feed(request: FeedRequest) -> None:
    players: list[Player] = []

    def add(file: str) -> None:
        """No file is read once there are more players than the street can hold."""
        if len(players) <= orders.MOST_ON_STREET:
            roster = read_players(file, request.settings.encoding)
            warn(*roster.warnings)
            players.extend(roster.entries)

    try_all(partial(add, file) for file in request.files)
    queued = say("orders", "queued.file", request.settings.lang, count=len(players))
    _give(request, orders.feed_of(players), queued)


def hire(request: HireRequest) -> None:
    roster = read_dealers(request.file, request.settings.encoding)
    warn(*roster.warnings)
    _give(request, [orders.HireDealers(roster.entries)])


def open_day(request: OrderRequest) -> None:
    _give(request, [orders.OpenDay()])


def close_day(request: OrderRequest) -> None:
    _give(request, [orders.CloseDay()])


def ban(request: NameRequest) -> None:
    _give(request, [orders.Ban(request.name)])


def unban(request: NameRequest) -> None:
    _give(request, [orders.Unban(request.name)])


def dismiss(request: NameRequest) -> None:
    _give(request, [orders.Dismiss(request.name)])


def uninvite(request: NameRequest) -> None:
    _give(request, [orders.Uninvite(request.name)])


def _give(request: OrderRequest, parts: list[orders.Order], queued: str = "") -> None:
    order_id = request.id or new_id()
    try:
        print("\n".join(give(request.settings, parts, order_id, queued)))
    except KeyboardInterrupt:
        print(say("orders", "interrupted", request.settings.lang, id=order_id), file=sys.stderr)
        raise


def give(
    settings: Settings,
    parts: list[orders.Order],
    order_id: str,
    queued: str = "",
    patience: float = RECEIPT_PATIENCE_SECONDS,
) -> list[str]:
    """What to tell the operator. Raises if the den refuses."""
    for part in parts:
        part.lang = settings.lang
    with reach(settings, "nothing was sent: ") as bus:
        folder = find_folder(bus, settings.served_log_dir)
        can_keep = is_at_home(folder, bus)
        receipt = give_order(bus, parts, order_id, patience)
    if receipt is None:
        note = queued or say("orders", "queued", settings.lang)
        if can_keep:
            # Redis has the order, so after an error here the operator would give it twice.
            with suppress(BarlangError):
                keep_queued(folder, parts)
                return [note]
        return [note, say("orders", "queued.unsaved", settings.lang, id=order_id)]
    if receipt.outcome != "done":
        raise (BarlangError if receipt.outcome == "impossible" else BadInput)(*receipt.notes)
    return receipt.notes


class InviteRequest(NameRequest):
    """The link is a password, and is shown only this once."""

    SETTINGS = (*NameRequest.SETTINGS, "lobby_url")
    REFUSED = {"id": "cannot repeat an invitation, since each one makes a new link"}  # noqa: RUF012

    id: None = None
    money: Dollars = option("what the guest brings", 100, "DOLLARS", gt=0)
    as_json: bool = option("print the name, the token and the link as JSON", False, alias="json")


def invite(request: InviteRequest) -> None:
    settings, token = request.settings, secrets.token_urlsafe(TOKEN_BYTES)
    with reach(settings, "nothing was sent: ") as bus:
        heartbeats = living(bus)
    if any(heartbeat.asking for heartbeat in heartbeats):
        print(say("orders", "invite.waits", settings.lang), file=sys.stderr)
    order = orders.Invite(request.name, from_dollars(request.money), hash_of(token))
    try:
        notes = give(settings, [order], new_id(), patience=INVITE_PATIENCE_SECONDS)
    except NotKnown:
        raise BarlangError(say("orders", "invite.unknown", settings.lang)) from None
    listening = [heartbeat.address for heartbeat in heartbeats if heartbeat.address]
    if not listening:
        notes.append(say("orders", "invite.no_lobby", settings.lang))
        host = f"[{settings.lobby_host}]" if ":" in settings.lobby_host else settings.lobby_host
        listening = [f"http://{host}:{settings.lobby_port}"]
    lobby = settings.lobby_url or listening[0]
    url = f"{lobby.rstrip('/')}/seat#{token}"
    print("\n".join(notes), file=sys.stderr)
    shown = {"name": request.name, "token": token, "url": url}
    print(json.dumps(shown, ensure_ascii=False) if request.as_json else url)
