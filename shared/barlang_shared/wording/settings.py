"""Settings and house rules, as a sentence or a table names them."""

from collections.abc import Mapping
from decimal import Decimal

from barlang_shared.game.rules import Terms
from barlang_shared.messages.events import DayOpened
from barlang_shared.messages.log import MONEY_FIELDS
from barlang_shared.wording import Lang, say
from barlang_shared.wording.figures import dollars, localised

# The other ways in which these values may be typed.
_WORDS = {"off": "no", "on": "yes", "true": "yes", "false": "no"}


def setting_name(name: str, lang: Lang) -> str:
    return say("settings", name, lang)


def setting_value(name: str, value: object, lang: Lang) -> str:
    text = str(value)
    if name == "strategy" or (lang == "en" and isinstance(value, str)):
        return text
    if (word := _WORDS.get(text.lower(), text.lower())) in ("none", "yes", "no"):
        return say("settings", f"value.{word}", lang)
    return text if lang == "en" else text.replace(".", ",")


def settings_phrase(values: Mapping[str, object], lang: Lang) -> str:
    """English has them as they are typed after --vary.

    >>> settings_phrase({"ante": "7.50", "match_cap": None}, "en")
    'ante=7.50, match_cap=none'
    >>> settings_phrase({"ante": "7.50", "match_cap": None}, "hu")
    'beszálló = 7,50; ráfizetési korlát = nincs'
    """
    shown = {name: setting_value(name, value, lang) for name, value in values.items()}
    if lang == "en":
        return ", ".join(f"{name}={value}" for name, value in shown.items())
    return "; ".join(f"{setting_name(name, lang)} = {value}" for name, value in shown.items())


def house_rules(terms: Terms, lang: Lang) -> str:
    """One sentence, or nothing if no house rule is in force."""
    rules = [
        say("house_rules", name, lang, value=_rule_value(name, value, lang))
        for name, value in terms.house_rules().items()
    ]
    return say("house_rules", "in_force", lang, rules="; ".join(rules)) if rules else ""


def _rule_value(name: str, value: float, lang: Lang) -> str:
    if name in MONEY_FIELDS[DayOpened]:
        return dollars(value, lang)
    if isinstance(value, float):
        return localised(f"{Decimal(repr(value)):%}", lang)
    return str(value)
