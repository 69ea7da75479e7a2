"""`barlang reset`."""

import sys
from argparse import ArgumentParser, Namespace

from barlang.cli.connection import reach
from barlang.cli.options import Action, add_settings, settings_of
from barlang_shared.bus.reset import clear_den
from barlang_shared.errors import BarlangError
from barlang_shared.settings import BROKER_SETTINGS


def define_reset(parser: ArgumentParser) -> Action:
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    add_settings(parser, *BROKER_SETTINGS)
    return _reset


def _reset(args: Namespace) -> None:
    with reach(settings_of(args)) as bus:
        bus.den_id()  # Fail before the question, not after it.
        den = f"the den {bus.namespace!r} at {bus.address}"
        if not args.yes:
            question = f"Clear {den}, with its money, players and bans? [y/N] "
            print(question, end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes", "i", "igen"):
                raise BarlangError("nothing was changed: answer y, or give --yes")
        clear_den(bus)
    print(f"Cleared {den}. Its log is kept: the next den moves it to earlier/ in the log folder.")
