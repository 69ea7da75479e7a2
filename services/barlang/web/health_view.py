"""The den's processes as the page shows them."""

from collections import Counter
from typing import get_args

from msgspec.structs import asdict

from barlang.web.room_view import View
from barlang_shared.bus.heartbeat import Role
from barlang_shared.bus.watch import Health, waiting_for, warnings
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words

ROLES: tuple[Role, ...] = get_args(Role)


def health_view(health: Health, lang: Lang) -> View:
    say = Words("web", lang)
    running = Counter(heartbeat.role for heartbeat in health.heartbeats)
    lengths = asdict(health.backlog)
    if health.street_entries:
        lengths["street"] = health.street_entries
    if health.dead_letters:
        lengths["dead_letters"] = health.dead_letters
    # No floor is given, since the room's notice already tells what the next day needs.
    causes = waiting_for(None, health, lang)
    notes = [*causes, *warnings(health, lang)]
    view: View = {
        "count": running["dealer"],
        "roles": [{"name": say(role), "running": role in running} for role in ROLES],
        "workers": [
            {"name": heartbeat.name, "rounds": say("worked", heartbeat.rounds)}
            for heartbeat in health.heartbeats
            if heartbeat.role == "dealer"
        ],
        "backlog": [
            {"name": say(f"backlog.{name}"), "count": say.count(length), "busy": length > 0}
            for name, length in lengths.items()
        ],
        "notes": [{"text": note} for note in notes] or None,
    }
    if not causes:
        return view
    # A line for each missing process would fill a phone's screen, so the bar only names them.
    missing = ", ".join(say(role) for role in ROLES if role not in running)
    alert = say("alert.missing", roles=missing) if missing else say("alert.held", cause=causes[0])
    return view | {"alert": alert, "state": say("held")}


def trouble_view(trouble: str, lang: Lang) -> View:
    """For when Redis cannot be read."""
    say = Words("web", lang)
    alert = say("alert.unread", cause=trouble)
    return {"alert": alert, "state": say("unknown"), "notes": [{"text": trouble}]}
