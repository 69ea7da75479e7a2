"""`barlang audit`: check a log, and give an account of what it holds."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from barlang.audit import audit
from barlang.cli.options import Action, add_settings, settings_of
from barlang_shared.wording.words import Words


def define_audit(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "log", metavar="LOG", help="an events.jsonl, its folder, or - for standard input"
    )
    add_settings(parser, "lang")
    parser.epilog = "Exit status: 0 for a sound log, 1 for a fault, 2 for what is not an event log."
    return _audit


def _audit(args: Namespace) -> None:
    say = Words("audit", settings_of(args).lang)
    account = audit(sys.stdin.buffer if args.log == "-" else args.log)
    counts = ("events", "days", "players", "rounds", "hands", "lies", "caught")
    amounts = ("came_in", "reserve", "on_tables", "in_wallets", "gone_home")
    facts: dict[str, Any] = {name: say(name, getattr(account, name)) for name in counts}
    facts |= {name: say.dollars(getattr(account, name)) for name in amounts}
    if account.in_progress:
        facts["days"] = say("in_progress", days=facts["days"], day=account.days + 1)
    print(say("account", **facts))
    if account.wages:
        print(say("wages", amount=say.dollars(account.wages)))
