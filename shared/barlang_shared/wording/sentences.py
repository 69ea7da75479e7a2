"""One line of `events.log` for each event."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

from barlang_shared.messages import events as ev
from barlang_shared.messages.log import MONEY_FIELDS, TYPE_NAMES, Entry
from barlang_shared.wording import Lang, say, words
from barlang_shared.wording.figures import clock, dollars
from barlang_shared.wording.settings import house_rules

_FIELD = re.compile(r"\{(\w+)\}")

# Events with two sentences: the field that chooses, and the variants for when it is set and unset.
_EITHER: dict[type[ev.Event], tuple[str, str, str]] = {
    ev.DealerHired: ("referee", "referee", "dealer"),
    ev.TableOpened: ("referee", "referee", "dealer"),
    ev.PlayerArrived: ("cheater", "cheater", "honest"),
    ev.StrategyFailed: ("error", "raised", "illegal"),
    ev.CardDealt: ("price", "bought", "free"),
    ev.WagesPaid: ("unpaid", "short", "full"),
    ev.PrizePaid: ("unpaid", "short", "full"),
}

# Gives an event's sentence, after a prefix.
Writer = Callable[[str, ev.Event], str]


def sentence(event: ev.Event, lang: Lang) -> str:
    return _writers(lang)[type(event)]("", event)


@cache
def _writers(lang: Lang) -> dict[type[ev.Event], Writer]:
    """Generated from the catalogue as f-strings, which take a third of `str.format`'s time."""
    # A Hungarian sentence names the currency in a word, which takes the suffixes.
    money = lru_cache(1 << 14)(lambda amount: dollars(amount, lang).removesuffix(" $"))
    names = {"money": money, "listed": ", ".join}
    writers: dict[type[ev.Event], Writer] = {
        kind: eval(f"lambda prefix, event: {_expression(kind, lang)}", names) for kind in TYPE_NAMES
    }
    opening = writers[ev.DayOpened]

    def with_house_rules(prefix: str, event: Any) -> str:
        return f"{opening(prefix, event)} {house_rules(event, lang)}".rstrip()

    return writers | {ev.DayOpened: with_house_rules}


def _expression(kind: type[ev.Event], lang: Lang) -> str:
    """The Python that words this type of event.

    >>> print(_expression(ev.HouseWon, "en"))
    f'{prefix}[{event.table}] Nobody wins, so the bank takes {money(event.amount)}.'
    """
    name, templates = TYPE_NAMES[kind], words("log", lang)

    def value(field: re.Match[str]) -> str:
        if field[1] in MONEY_FIELDS[kind]:
            return f"{{money(event.{field[1]})}}"
        return "{listed(event.players)}" if field[1] == "players" else f"{{event.{field[1]}}}"

    variants = {
        key.partition(".")[2]: f"f{'{prefix}' + _FIELD.sub(value, template)!r}"
        for key, template in templates.items()
        if key.partition(".")[0] == name
    }
    if not variants:
        raise TypeError(f"{lang}/log.toml has no sentence for {name}")
    if kind in _EITHER:
        field, if_set, if_unset = _EITHER[kind]
        return f"{variants[if_set]} if event.{field} else {variants[if_unset]}"
    if "reason" in kind.__struct_fields__:
        by_reason = ", ".join(f"{reason!r}: {text}" for reason, text in variants.items())
        return f"{{{by_reason}}}[event.reason]"
    return variants[""]


@lru_cache(maxsize=16)
def stamp(day: int, tick: int, lang: Lang) -> str:
    return say("log", "stamp", lang, day=day, clock=clock(tick))


def text_lines(entries: Iterable[Entry], lang: Lang) -> list[str]:
    writers, lines = _writers(lang), []
    day, tick, prefix = -1, -1, ""
    for entry in entries:
        if entry.tick != tick or entry.day != day:
            day, tick, prefix = entry.day, entry.tick, f"{stamp(entry.day, entry.tick, lang)}  "
        lines.append(writers[type(entry.event)](prefix, entry.event))
    return lines
