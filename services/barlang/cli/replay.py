"""`barlang replay`."""

import os
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

from barlang.request import Request, option, positional
from barlang.serving import address_of, listen_nearby
from barlang.web.replay import ReplayIndex, replay_routes
from barlang.web.server import serve_page
from barlang_shared.errors import BadInput
from barlang_shared.log.reader import JSON_LOG, log_path, open_log
from barlang_shared.logger import log_to_stderr, logger
from barlang_shared.settings import Count
from barlang_shared.signals import StopSignal

_SLOW_BYTES = 20_000_000


class ReplayRequest(Request):
    SETTINGS = ("host", "port", "allowed_hosts", "lang")

    log: Path = positional("LOG", "an events.jsonl, or its folder")
    day: Count | None = option(
        "only this day (default: the page offers every day, and begins with the last)",
        None,
        "N",
        ge=1,
    )
    no_browser: bool = option("only print the page's address", False)


def replay(request: ReplayRequest) -> None:
    settings, path = request.settings, log_path(request.log)
    if not path.is_file():  # A pipe will not do: the slider goes back and forth in the log.
        raise BadInput(f"{path} is not a file: give an {JSON_LOG}, or the folder that has one")
    log_to_stderr("barlang")
    with (
        open_log(path) as log,
        tempfile.TemporaryFile() as spool,
        listen_nearby(settings.host, settings.page_port) as listener,
    ):
        if (size := log.size()) > _SLOW_BYTES:
            logger.info("reading %d MB of log", size // 1_000_000)
        routes = replay_routes(ReplayIndex(log, spool, request.day), settings.lang)
        if not request.no_browser and _has_desktop():
            # Some browsers do not return until they are closed.
            address = address_of(listener)
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        serve_page("replay", routes, listener, settings, StopSignal())


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    screen = sys.platform == "darwin" or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    return bool(screen) and sys.stdout.isatty()
