"""The words of each language: a folder beside this file, with a TOML file for each topic."""

import tomllib
from functools import cache
from pathlib import Path

from barlang_shared.messages.orders import Lang as Lang


@cache
def words(topic: str, lang: Lang) -> dict[str, str]:
    return tomllib.loads((Path(__file__).with_name(lang) / f"{topic}.toml").read_text("utf-8"))


def say(topic: str, key: str, lang: Lang, /, **fields: object) -> str:
    """A key that the topic lacks is looked up in `common`.

    Where `count` is 1, a language may have a singular under the key with `.one` after it.

    >>> say("web", "day", "hu", day=3)
    '3. nap'
    """
    known = words(topic if key in words(topic, lang) else "common", lang)
    singular = known.get(f"{key}.one") if str(fields.get("count")) == "1" else None
    return (singular or known[key]).format_map(fields)
