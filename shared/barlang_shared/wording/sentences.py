"""One line of `events.log` for each event."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from barlang_shared.messages import events as ev
from barlang_shared.messages.log import MONEY_FIELDS, TYPE_NAMES, Entry
from barlang_shared.wording import english, hungarian
from barlang_shared.wording.figures import Lang, clock, figure

SENTENCES: dict[Lang, dict[str, str]] = {"en": english.SENTENCES, "hu": hungarian.SENTENCES}

_STAMPS: dict[Lang, str] = {"en": "day {day} {clock}", "hu": "{day}. nap {clock}"}

_VARIANTS: dict[type[ev.Event], Callable[[Any], str]] = {
    ev.DealerHired: lambda event: "referee" if event.referee else "dealer",
    ev.TableOpened: lambda event: "referee" if event.referee else "dealer",
    ev.PlayerArrived: lambda event: "cheater" if event.cheater else "honest",
    ev.StrategyFailed: lambda event: "raised" if event.error else "illegal",
    ev.CardDealt: lambda event: "bought" if event.price else "free",
    ev.PrizePaid: lambda event: "short" if event.unpaid else "full",
    **{kind: lambda event: event.reason for kind in TYPE_NAMES if "reason" in kind.__match_args__},
}


def sentence(event: ev.Event, lang: Lang) -> str:
    kind = type(event)
    key, fields = TYPE_NAMES[kind], asdict(event)
    if variant := _VARIANTS.get(kind):
        key = f"{key}.{variant(event)}"
    for field in MONEY_FIELDS[kind]:
        fields[field] = figure(fields[field], lang)
    if kind is ev.RoundStarted:
        fields["players"] = ", ".join(fields["players"])
    return SENTENCES[lang][key].format_map(fields)


@lru_cache(maxsize=16)
def stamp(day: int, tick: int, lang: Lang) -> str:
    return _STAMPS[lang].format(day=day, clock=clock(tick))


def line(entry: Entry, lang: Lang) -> str:
    return f"{stamp(entry.day, entry.tick, lang)}  {sentence(entry.event, lang)}"
