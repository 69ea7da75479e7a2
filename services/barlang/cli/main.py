"""Finds the command, runs it, and turns an expected failure into a message and a status."""

import argparse
import gc
import io
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import NoReturn

from barlang_shared.errors import BarlangError
from barlang_shared.stdout import discard_output

# A command's module is imported only when it is chosen, which keeps start-up quick. It has a
# function `define_<command>`, which adds the arguments and returns what to run.
COMMANDS = {
    "run": ("run", "play one day in this process, with no Redis"),
    "broker": ("broker", "serve the configured Redis address"),
    "serve": ("serve", "run one service until it is signalled"),
    "feed": ("orders", "put the players of one or more files on the street"),
    "tail": ("tail", "show the den's log as it is written"),
    "status": ("status", "show the clock, the tables, the money and the services"),
    "open": ("orders", "start the next day with those who wait"),
    "close": ("orders", "end the day after this tick"),
    "ban": ("orders", "ban a name, and eject the player if inside"),
    "unban": ("orders", "lift a ban"),
    "hire": ("orders", "take on the dealers of a file"),
    "dismiss": ("orders", "close a dealer's table for good"),
    "reset": ("reset", "start over with a new den; the old log is kept"),
    "check": ("check", "show how a player or dealer file is understood"),
    "sample": ("sample", "write a player file and a dealer file of any size"),
    "audit": ("audit", "check an events.jsonl against the rules and the books"),
    "report": ("report", "sum up a logged day"),
    "replay": ("replay", "watch a logged day in a browser"),
    "study": ("study", "play many days, and say whether the den pays"),
    "season": ("season", "play many runs of days in a row, and say whether the den lasts"),
    "solve": ("solve", "work out what the best players, and a team, can take"),
    "play": ("play", "take a seat at a table yourself"),
}


def main(argv: Sequence[str] | None = None) -> int:
    _write_utf8()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        with _quick_imports() if argv is None else nullcontext():
            parser = _parser(words[0] if words else "")
        args = parser.parse_args(words or ["--help"])
        status: int = args.action(args) or 0
        sys.stdout.flush()
    except BarlangError as error:
        print(f"barlang: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:
        # The reader has what it wanted.
        discard_output()
        return 0
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"barlang: {place}{error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The message quotes what was typed, which may be a URL with a password."""
        super().error(re.sub(r"://\S*[@?][^\s']*", "://...", message))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        from barlang_shared.game import hand

        build = "from source" if hand.__file__.endswith(".py") else "compiled"
        print(f"barlang {version('kartyabarlang')} ({build})")
        parser.exit()


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="barlang",
        description="Kártyabarlang: a card den that plays a local variant of 21.",
        epilog="To begin: barlang sample den && barlang run den/players.csv den/dealers.csv",
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, help="show the version, and whether it is compiled"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == chosen:
            define = getattr(import_module(f"barlang.cli.{module}"), f"define_{name}")
            command.set_defaults(action=define(command))
    return parser


@contextmanager
def _quick_imports() -> Iterator[None]:
    """What is imported lives as long as the process, so the collector need never look at it."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def _write_utf8() -> None:
    """Names must survive an ASCII locale, and honcho must get each line as it is written."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
