"""`barlang audit`: check a log, and give an account of what it holds."""

import sys
from typing import Any

from barlang.audit import audit as audit_log
from barlang.request import Request, positional
from barlang_shared.wording import Words


class AuditRequest(Request):
    """Exit status: 0 for a sound log, 1 for a fault, 2 for what is not an event log."""

    SETTINGS = ("lang",)

    log: str = positional("LOG", "an events.jsonl, its folder, or - for standard input")


def audit(request: AuditRequest) -> None:
    say = Words("audit", request.settings.lang)
    account = audit_log(sys.stdin.buffer if request.log == "-" else request.log)
    counts = ("events", "days", "players", "rounds", "hands", "lies", "caught")
    amounts = ("came_in", "reserve", "on_tables", "in_wallets", "gone_home")
    facts: dict[str, Any] = {name: say(name, getattr(account, name)) for name in counts}
    facts |= {name: say.dollars(getattr(account, name)) for name in amounts}
    if account.in_progress:
        facts["days"] = say("in_progress", days=facts["days"], day=account.days + 1)
    print(say("account", **facts))
    if account.wages:
        print(say("wages", amount=say.dollars(account.wages)))
