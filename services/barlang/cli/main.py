"""Finds the command, runs it, and turns an expected failure into a message and a status."""

import argparse
import gc
import re
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn, get_type_hints

from barlang_shared.console import choose_encodings, discard_output, printable, tell, warn
from barlang_shared.errors import BarlangError

if TYPE_CHECKING:
    from barlang.request import Request

# It returns the exit status, or None for 0.
CommandFunction = Callable[[Any], int | None]
# The subcommands of `serve`, each with its summary.
Family = dict[str, tuple[CommandFunction, str]]

# Each command's module and function. The function takes one argument, its request. A module is
# imported only when its command is chosen, which keeps start-up quick.
COMMANDS = {
    "run": ("run.run", "play one day in this process, with no Redis"),
    "broker": ("serve.broker", "serve the configured Redis address"),
    "serve": ("serve.SERVICES", "run one service until it is signalled"),
    "feed": ("orders.feed", "put the players of one or more files on the street"),
    "tail": ("tail.tail", "show the den's log as it is written"),
    "status": ("status.status", "show the clock, the tables, the money and the services"),
    "open": ("orders.open_day", "start the next day with those who wait"),
    "close": ("orders.close_day", "end the day after this tick"),
    "ban": ("orders.ban", "ban a name, and eject the player if inside"),
    "unban": ("orders.unban", "lift a ban"),
    "hire": ("orders.hire", "take on the dealers of a file"),
    "dismiss": ("orders.dismiss", "close a dealer's table for good"),
    "invite": ("orders.invite", "queue a person or a bot, and print the link to their seat"),
    "uninvite": ("orders.uninvite", "end an invitation, and send the guest home"),
    "reset": ("backup.reset", "start over with a new den; the old log is kept"),
    "backup": ("backup.backup", "write a den's state and log to one file, while it plays"),
    "restore": ("backup.restore", "bring a den back from a backup"),
    "check": ("lists.check", "show how a player or dealer file is understood"),
    "sample": ("lists.sample", "write a player file and a dealer file of any size"),
    "audit": ("audit.audit", "check an events.jsonl against the rules and the books"),
    "report": ("report.report", "sum up a logged day"),
    "replay": ("replay.replay", "watch a logged day in a browser"),
    "study": ("experiments.study", "play many days, and say whether the den pays"),
    "season": (
        "experiments.season",
        "play many runs of days in a row, and say whether the den lasts",
    ),
    "rank": ("experiments.rank", "play strategies against one another, and rank them"),
    "solve": ("solve.solve", "work out what the best players, and a team, can take"),
    "plan": ("plan.plan", "find the rules and the staff that earn most, and prove them"),
    "play": ("play.play", "take a seat at a table yourself"),
}


def main(argv: Sequence[str] | None = None) -> int:
    choose_encodings()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        with _quick_imports() if argv is None else nullcontext():
            parser = _parser(words[0] if words else "")
        given = vars(parser.parse_args(words or ["--help"]))
        status = _run(given.pop("command"), given, is_service=words[0] == "serve")
        sys.stdout.flush()
    except BarlangError as error:
        tell(error)
        return error.exit_status
    except BrokenPipeError:
        # The reader has what it wanted.
        discard_output()
        return 0
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        tell(printable(f"{place}{error.strerror or error}"))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status


def _run(command: CommandFunction, given: dict[str, object], is_service: bool) -> int:
    from barlang_shared.game.guard import exit_when_stuck
    from barlang_shared.settings import flag, unknown_variables

    exit_when_stuck(not is_service)
    request = _request_of(command).of(given, flag)
    warn(*unknown_variables())
    return command(request) or 0


def _request_of(command: CommandFunction) -> "type[Request]":
    request: type[Request] = get_type_hints(command)["request"]
    return request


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
        "--version",
        action=_Version,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the version, and whether it is compiled",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (place, summary) in COMMANDS.items():
        command = _add_command(commands, name, summary)
        if name == chosen:
            module, function = place.split(".")
            _define(command, getattr(import_module(f"barlang.cli.{module}"), function))
    return parser


def _add_command(commands: Any, name: str, summary: str) -> argparse.ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}."
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=description
    )
    return parser


def _define(parser: argparse.ArgumentParser, command: CommandFunction | Family) -> None:
    from barlang.request import add_arguments

    if isinstance(command, dict):
        members = parser.add_subparsers(metavar="SERVICE", required=True)
        for name, (member, summary) in command.items():
            _define(_add_command(members, name, summary), member)
    else:
        add_arguments(parser, _request_of(command))
        parser.set_defaults(command=command)


@contextmanager
def _quick_imports() -> Iterator[None]:
    """What is imported lives as long as the process, so the collector need never look at it."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()
