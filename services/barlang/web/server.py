"""Serves the page and its files until a signal comes."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Literal

import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from barlang.output.page import render
from barlang.web.host_guard import HostGuard
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import TICK_MINUTES
from barlang_shared.logger import logger
from barlang_shared.settings import HIGHEST_PORT, Settings, label
from barlang_shared.signals import StopSignal
from barlang_shared.wording.words import Words

Mode = Literal["live", "replay"]

MOST_CONNECTIONS = 256

# A browser that takes nothing for this long is dropped. It reconnects when it wakes.
STALLED_SECONDS = 60

_PORTS_TRIED = 10


def listen(host: str, port: int) -> socket.socket:
    """On that port, or else on the next that is free, or else on any."""
    host = host or "localhost"  # To a socket, `--host "$UNSET"` would be every interface.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    refusals = []
    for candidate in (*range(port, min(port + _PORTS_TRIED, HIGHEST_PORT + 1)), 0):
        try:
            listener = socket.create_server((host, candidate), family=family)
        except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
            refusals.append(error)
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                break
        else:
            if refusals:
                logger.warning("port %d is taken or reserved, so the page is on another", port)
            return _tuned(listener)
    raise BadInput(
        f"the page cannot be served on {host!r} ({refusals[-1]}): "
        f"set {label('host')} to an address of this machine"
    )


def _tuned(listener: socket.socket) -> socket.socket:
    """Its connections inherit these options."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALLED_SECONDS)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve_page(
    mode: Mode, routes: list[Route], listener: socket.socket, settings: Settings, stop: StopSignal
) -> None:
    text = render("web/page.html", Words("web", settings.lang), mode=mode, minutes=TICK_MINUTES)
    files = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app = Starlette(routes=[Route("/", lambda _: HTMLResponse(text)), files, *routes])
    names = [settings.host, *(settings.allowed_hosts or "").split(",")]
    is_public = not ip_address(listener.getsockname()[0]).is_loopback
    config = uvicorn.Config(
        HostGuard(app, names, any_address=is_public),
        lifespan="off",
        ws="none",
        log_level="error",
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
    )
    print(f"The floor is at {address_of(listener)}", flush=True)
    _Server(config, stop).run([listener])


class _Server(uvicorn.Server):
    """Stops as the den's other services do, and waits for no browser."""

    def __init__(self, config: uvicorn.Config, stop: StopSignal) -> None:
        super().__init__(config)
        self._stop = stop

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def on_tick(self, counter: int) -> bool:
        if self._stop.received:
            for connection in list(self.server_state.connections):
                connection.transport.abort()
        return self._stop.received or await super().on_tick(counter)
