"""The words of each language: a folder beside this file, with a TOML file for each topic."""

import tomllib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from barlang_shared.messages.orders import Lang as Lang
from barlang_shared.wording import figures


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


class Words:
    """One topic in one language, to be handed to whatever presents it.

    >>> say = Words("report", "hu")
    >>> say("house.won", amount=say.money(6000)), say.some(["Anna", "Béla", "Cili"], most=1)
    ('A ház nyeresége 5,00 $.', 'Anna és még 2 fő')
    """

    def __init__(self, topic: str, lang: Lang) -> None:
        self.topic, self.lang = topic, lang
        self.dollars = partial(figures.dollars, lang=lang)
        self.money = partial(figures.dollars, lang=lang, cents=True)
        self.count = partial(figures.count, lang=lang)
        self.percent = partial(figures.percent, lang=lang)

    def __call__(self, key: str, /, count: int = 0, **fields: object) -> str:
        return say(self.topic, key, self.lang, count=self.count(count), **fields)

    def some(self, names: Sequence[str], most: int, total: int = 0) -> str:
        """The first names, and how many more there are. Give `total` if `names` is only a part."""
        listed, more = ", ".join(names[:most]), (total or len(names)) - most
        return f"{listed} {self('more', more)}" if more > 0 else listed or self("nobody")
