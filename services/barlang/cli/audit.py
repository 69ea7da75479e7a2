"""`barlang audit`: check a log, and give an account of what it holds."""

import sys
from argparse import ArgumentParser, Namespace

from barlang.analysis.audit import Account, audit
from barlang.cli.options import Action
from barlang_shared.wording.figures import dollars


def define_audit(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "log", metavar="LOG", help="an events.jsonl, its folder, or - for standard input"
    )
    parser.epilog = "Exit status: 0 for a sound log, 1 for a fault, 2 for what is not an event log."
    return _audit


def _audit(args: Namespace) -> None:
    print(_account(audit(sys.stdin.buffer if args.log == "-" else args.log)))


def _account(account: Account) -> str:
    days = _count(account.days, "whole day")
    if account.in_progress:
        days += f", and day {account.days + 1} as far as it is written"
    return (
        f"No fault in {_count(account.events, 'event')}: {days}.\n"
        f"Followed {_count(account.players, 'player')} from the street on, and judged "
        f"{_count(account.rounds, 'round')} again: {_count(account.hands, 'hand')}, "
        f"{_count(account.lies, 'lie')}, {account.caught:,} caught.\n"
        f"{dollars(account.came_in)} came in: {dollars(account.reserve)} is in the reserve, "
        f"{dollars(account.on_tables)} on the tables, {dollars(account.in_wallets)} in wallets, "
        f"and {dollars(account.gone_home)} went home."
    )


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
