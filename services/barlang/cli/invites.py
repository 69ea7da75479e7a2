"""`barlang invite`."""

import json
import secrets
import sys

from barlang.cli.connection import reach
from barlang.cli.orders import NameRequest, give
from barlang.request import option
from barlang_shared.bus.heartbeat import living
from barlang_shared.bus.orders import NotKnown, new_id
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import from_dollars
from barlang_shared.messages.orders import Invite
from barlang_shared.messages.seats import hash_of
from barlang_shared.settings import Dollars
from barlang_shared.wording.catalogue import say

TOKEN_BYTES = 24

# An order is taken between two ticks, and a tick waits for people who think.
PATIENCE_SECONDS = 300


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
    order = Invite(request.name, from_dollars(request.money), hash_of(token))
    try:
        notes = give(settings, [order], new_id(), patience=PATIENCE_SECONDS)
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
