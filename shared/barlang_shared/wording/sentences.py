"""One line of `events.log` for each event."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, cast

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


Writer = Callable[[ev.Event], str]


def sentence(event: ev.Event, lang: Lang) -> str:
    return _writers(lang)[type(event)](event)


@cache
def _writers(lang: Lang) -> dict[type[ev.Event], Writer]:
    # A Hungarian sentence names the currency in a word, which takes the suffixes.
    money = lru_cache(1 << 14)(lambda amount: dollars(amount, lang).removesuffix(" $"))

    def writer(kind: type[ev.Event]) -> Writer:
        name, templates = TYPE_NAMES[kind], words("log", lang)
        if kind not in _VARIANTS:
            return _compiled(templates[name], kind, money)
        variant = _VARIANTS[kind]
        variants = {
            key.partition(".")[2]: _compiled(template, kind, money)
            for key, template in templates.items()
            if key.startswith(f"{name}.")
        }
        return lambda event: variants[variant(event)](event)

    writers = {kind: writer(kind) for kind in TYPE_NAMES}
    opening = writers[ev.DayOpened]

    def with_house_rules(event: Any) -> str:
        return f"{opening(event)} {house_rules(event, lang)}".rstrip()

    return writers | {ev.DayOpened: with_house_rules}


def _compiled(template: str, kind: type[ev.Event], money: Callable[[int], str]) -> Writer:
    """One of the catalogue's templates as an f-string, which is three times as quick to fill."""

    def expression(field: re.Match[str]) -> str:
        name = field[1]
        form = "money" if name in MONEY_FIELDS[kind] else "listed" if name == "players" else ""
        return f"{{{form}(event.{name})}}"

    source = f"lambda event: f{_FIELD.sub(expression, template)!r}"
    return cast(Writer, eval(source, {"money": money, "listed": ", ".join}))


@lru_cache(maxsize=16)
def stamp(day: int, tick: int, lang: Lang) -> str:
    return say("log", "stamp", lang, day=day, clock=clock(tick))


def text_lines(entries: Iterable[Entry], lang: Lang) -> list[str]:
    writers, lines = _writers(lang), []
    day, tick, when = -1, -1, ""
    for entry in entries:
        if entry.tick != tick or entry.day != day:
            day, tick, when = entry.day, entry.tick, stamp(entry.day, entry.tick, lang)
        lines.append(f"{when}  {writers[type(entry.event)](entry.event)}")
    return lines


def line(entry: Entry, lang: Lang) -> str:
    return text_lines([entry], lang)[0]
