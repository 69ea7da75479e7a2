"""What the floor's server and the lobby share: listening, headers, files and stopping."""

import errno
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from barlang_shared.errors import BadInput
from barlang_shared.logger import logger
from barlang_shared.settings import HIGHEST_PORT, variable_or_flag
from barlang_shared.signals import StopSignal

MOST_CONNECTIONS = 256

# A browser that takes nothing for this long is dropped. It reconnects when it wakes.
STALLED_SECONDS = 60

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

# The scripts and images that both pages use.
COMMON_FILES = Mount("/common", StaticFiles(packages=[("barlang", "static")]))

_PORTS_TRIED = 10


class PortTaken(BadInput):
    """Another program has the port, or it is reserved."""


def listen(host: str, port: int, prefix: str = "") -> socket.socket:
    """An error names the setting to change, which is `prefix` and then `host` or `port`."""
    host = host or "localhost"  # To a socket, `--host "$UNSET"` would be every interface.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            remedy = f"set {variable_or_flag(prefix + 'port')} to another"
            raise PortTaken(f"port {port} is taken or reserved: {remedy}") from None
        remedy = f"set {variable_or_flag(prefix + 'host')} to an address of this machine"
        raise BadInput(f"the page cannot be served on {host!r} ({error}): {remedy}") from None
    # Its connections inherit these options.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALLED_SECONDS)
    return listener


def listen_nearby(host: str, port: int) -> socket.socket:
    """On that port, or else on the next that is free, or else on any."""
    for candidate in range(port, min(port + _PORTS_TRIED, HIGHEST_PORT + 1)):
        try:
            return listen(host, candidate)
        except PortTaken:
            if candidate == port:
                logger.warning("port %d is taken or reserved, so the page is on another", port)
    return listen(host, 0)


def keep_trying(attempt: Callable[[], socket.socket], stop: StopSignal) -> socket.socket | None:
    """None once a signal has come. A service must not exit, or honcho would stop the whole den."""
    trouble = ""
    while not stop.wait(1 if trouble else 0):
        try:
            return attempt()
        except BadInput as error:
            if str(error) != trouble:
                logger.warning("%s; trying again", error)
            trouble = str(error)
    return None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(
    app: ASGIApp, listener: socket.socket, stop: StopSignal, connections: int = MOST_CONNECTIONS
) -> None:
    """Until a signal comes. Every response gets HEADERS, and no request is logged."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_level="error",
        server_header=False,
        headers=list(HEADERS.items()),
        limit_concurrency=connections,
    )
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
