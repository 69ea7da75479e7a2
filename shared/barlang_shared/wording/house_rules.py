"""The house rules that are in force, in words."""

from decimal import Decimal

from barlang_shared.game.rules import Terms
from barlang_shared.messages.events import DayOpened
from barlang_shared.messages.log import MONEY_FIELDS
from barlang_shared.wording.catalogue import Lang, say
from barlang_shared.wording.figures import dollars, localised


def house_rules(terms: Terms, lang: Lang) -> str:
    """One sentence, or nothing for the brief's own game."""
    rules = [
        say("house_rules", name, lang, value=_value(name, value, lang))
        for name, value in terms.house_rules().items()
    ]
    return say("house_rules", "in_force", lang, rules="; ".join(rules)) if rules else ""


def _value(name: str, value: float, lang: Lang) -> str:
    if name in MONEY_FIELDS[DayOpened]:
        return dollars(value, lang)
    if isinstance(value, float):
        return localised(f"{Decimal(repr(value)):%}", lang)
    return str(value)
