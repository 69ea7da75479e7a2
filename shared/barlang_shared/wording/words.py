"""One topic in one language, to be handed to whatever presents it."""

from collections.abc import Sequence
from functools import partial

from barlang_shared.wording import figures
from barlang_shared.wording.catalogue import Lang, say


class Words:
    """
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
