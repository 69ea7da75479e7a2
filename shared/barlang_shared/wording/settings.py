"""Settings and their values, as a sentence or a table names them."""

from collections.abc import Mapping

from barlang_shared.wording.catalogue import Lang, say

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
