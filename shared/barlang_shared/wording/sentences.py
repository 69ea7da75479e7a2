"""One line of `events.log` for each event."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from barlang_shared.messages import events as ev
from barlang_shared.messages.log import MONEY_FIELDS, TYPE_NAMES, Entry
from barlang_shared.wording.catalogue import Lang, say, words
from barlang_shared.wording.figures import clock, dollars
from barlang_shared.wording.house_rules import house_rules

_FIELD = re.compile(r"\{(\w+)\}")

_VARIANTS: dict[type[ev.Event], Callable[[Any], str]] = {
    ev.DealerHired: lambda event: "referee" if event.referee else "dealer",
    ev.TableOpened: lambda event: "referee" if event.referee else "dealer",
    ev.PlayerArrived: lambda event: "cheater" if event.cheater else "honest",
    ev.StrategyFailed: lambda event: "raised" if event.error else "illegal",
    ev.CardDealt: lambda event: "bought" if event.price else "free",
    ev.WagesPaid: lambda event: "short" if event.unpaid else "full",
    ev.PrizePaid: lambda event: "short" if event.unpaid else "full",
    **{kind: lambda event: event.reason for kind in TYPE_NAMES if "reason" in kind.__match_args__},
}


def sentence(event: ev.Event, lang: Lang) -> str:
    kind = type(event)
    variant = _VARIANTS.get(kind)
    text = _writer(kind, variant and variant(event), lang)(event)
    return f"{text} {house_rules(event, lang)}".rstrip() if type(event) is ev.DayOpened else text


@cache
def _writer(kind: type[ev.Event], variant: str | None, lang: Lang) -> Callable[[ev.Event], str]:
    """A template taken apart once: parsing it for each line would be most of the log's cost."""
    template = words("log", lang)[f"{TYPE_NAMES[kind]}.{variant}" if variant else TYPE_NAMES[kind]]
    fields = _FIELD.findall(template)
    pattern = _FIELD.sub("%s", template.replace("%", "%%"))
    if not fields:
        return lambda _: template
    pick = attrgetter(*fields)
    money = [place for place, field in enumerate(fields) if field in MONEY_FIELDS[kind]]
    lists = [place for place, field in enumerate(fields) if field == "players"]
    if not (money or lists):
        return lambda event: pattern % pick(event)

    def write(event: ev.Event) -> str:
        values = [*pick(event)] if len(fields) > 1 else [pick(event)]
        for place in money:
            # A Hungarian sentence names the currency in a word, which takes the suffixes.
            values[place] = dollars(values[place], lang).removesuffix(" $")
        for place in lists:
            values[place] = ", ".join(values[place])
        return pattern % tuple(values)

    return write


@lru_cache(maxsize=16)
def stamp(day: int, tick: int, lang: Lang) -> str:
    return say("log", "stamp", lang, day=day, clock=clock(tick))


def line(entry: Entry, lang: Lang) -> str:
    return f"{stamp(entry.day, entry.tick, lang)}  {sentence(entry.event, lang)}"
