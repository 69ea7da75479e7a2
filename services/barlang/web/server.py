"""Serves the floor's page and its files, under the names that the settings allow."""

import socket
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from secrets import token_hex
from typing import Literal
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers, QueryParams
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from barlang.output.page import render
from barlang.serving import COMMON_FILES, address_of, serve
from barlang_shared.game.rules import TICK_MINUTES
from barlang_shared.settings import Settings, variable_or_flag
from barlang_shared.signals import StopSignal
from barlang_shared.wording import Words

Mode = Literal["live", "replay"]

_REFUSAL = (
    f"The page is not served under this name: add the name to {variable_or_flag('allowed_hosts')}."
    "\n"
)


def serve_page(
    mode: Mode, routes: list[Route], listener: socket.socket, settings: Settings, stop: StopSignal
) -> None:
    # An open tab may go on with any live server of its language and version, but only one replay.
    live_id = f"{settings.lang}-{version('kartyabarlang')}"
    say, server_id = Words("web", settings.lang), live_id if mode == "live" else token_hex(8)
    text = render("web/page.html", say, mode=mode, minutes=TICK_MINUTES, server_id=server_id)
    files = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    own = [Route("/", lambda _: HTMLResponse(text)), Route("/ping", lambda _: JSONResponse({}))]
    app = Starlette(routes=[*own, files, COMMON_FILES, *routes])
    names = [settings.host, *(settings.allowed_hosts or "").split(",")]
    is_public = not ip_address(listener.getsockname()[0]).is_loopback

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = app
        if not is_allowed(Headers(scope=scope).get("host", ""), names, any_address=is_public):
            answer = PlainTextResponse(_REFUSAL, 400)
        elif QueryParams(scope["query_string"]).get("server", server_id) != server_id:
            # An earlier server's page may have another language or log. On a 410 it reloads itself.
            answer = PlainTextResponse("Reload the page.\n", 410)
        await answer(scope, receive, send)

    print(f"The floor is at {address_of(listener)}", flush=True)
    serve(guarded, listener, stop)


def is_allowed(host: str, names: list[str], any_address: bool) -> bool:
    """A foreign site can point its own name at this machine, so unknown names are refused."""
    name, allowed = _name_in(host), {"localhost", *map(_name_in, names)} - {""}
    if name in allowed or "*" in allowed:
        return True
    try:
        return ip_address(name).is_loopback or any_address
    except ValueError:
        return False


def _name_in(host: str) -> str:
    """Without a port, brackets or capitals. People also write a whole URL in the setting."""
    try:
        return urlsplit("//" + host.strip().rpartition("://")[2]).hostname or ""
    except ValueError:
        return ""
