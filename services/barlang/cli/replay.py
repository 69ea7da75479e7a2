"""`barlang replay`."""

import os
import sys
import tempfile
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import BinaryIO

from barlang.aggregator.folder import JSON_LOG
from barlang.cli.options import Action, add_settings, settings_of, whole_number
from barlang.web.replay import replay_routes
from barlang.web.replay_index import ReplayIndex
from barlang.web.server import address_of, listen, serve_page
from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable
from barlang_shared.logger import log_to_stderr, logger
from barlang_shared.signals import StopSignal

_SLOW_BYTES = 20_000_000


def define_replay(parser: ArgumentParser) -> Action:
    parser.add_argument("log", metavar="LOG", type=Path, help="an events.jsonl, or its folder")
    parser.add_argument(
        "--day",
        metavar="N",
        type=whole_number(1),
        help="only this day (default: the page offers every day, and begins with the last)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_settings(parser, "host", "port", "allowed_hosts", "lang")
    return _replay


def _replay(args: Namespace) -> None:
    settings = settings_of(args)
    log_to_stderr("barlang")
    with (
        _open(args.log) as log,
        tempfile.TemporaryFile() as spool,
        listen(settings.host, settings.page_port) as listener,
    ):
        if (size := os.fstat(log.fileno()).st_size) > _SLOW_BYTES:
            logger.info("reading %d MB of log", size // 1_000_000)
        routes = replay_routes(ReplayIndex(log, spool, args.day), settings.lang)
        if not args.no_browser and _has_desktop():
            # Some browsers do not return until they are closed.
            address = address_of(listener)
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        serve_page("replay", routes, listener, settings, StopSignal())


def _open(path: Path) -> BinaryIO:
    if path.is_dir():
        path /= JSON_LOG
    if not path.is_file():  # A pipe will not do: the slider goes back and forth in the log.
        raise BadInput(
            printable(f"{path} is not a file: give an {JSON_LOG}, or the folder that has one")
        )
    return path.open("rb")


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    screen = sys.platform == "darwin" or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    return bool(screen) and sys.stdout.isatty()
