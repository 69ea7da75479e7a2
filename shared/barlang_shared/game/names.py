"""Names identify players and dealers. These are the rules for writing and comparing them."""

import re
import unicodedata
from functools import lru_cache

from barlang_shared.console import printable

MAX_NAME_LENGTH = 100

# Invisible marks that ride along with pasted text. Joiners stay: some scripts need them.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_NAMESAKE_NUMBER = re.compile(r"(?: \([0-9]{1,6}\)){1,2}$")


def clean_name(text: str) -> str:
    """The name as the den writes it. Raises ValueError, with the cause, if it cannot be one.

    >>> clean_name(" Nagy \\n Anna ")
    'Nagy Anna'
    """
    name = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))
    if not name:
        raise ValueError("the name is missing")
    if len(name) > MAX_NAME_LENGTH and len(_NAMESAKE_NUMBER.sub("", name)) > MAX_NAME_LENGTH:
        raise ValueError(f"the name is longer than {MAX_NAME_LENGTH} characters")
    if (shown := printable(name)) != name:
        raise ValueError(f"the name '{shown}' holds a control character")
    return name


@lru_cache(maxsize=1 << 12)
def name_key(name: str) -> str:
    """Equal for two spellings of one name: case and spacing do not count, accents do."""
    folded = unicodedata.normalize("NFC", name).casefold()
    return unicodedata.normalize("NFC", " ".join(folded.split()))


def namesake(name: str, number: int) -> str:
    return f"{name} ({number})"


def ban_key(name: str) -> str:
    """A ban is on the name as its file wrote it, so it covers every namesake.

    >>> ban_key("Nagy Anna (2)") == ban_key("NAGY ANNA")
    True
    """
    key = name_key(name)
    return _NAMESAKE_NUMBER.sub("", key) if key.endswith(")") else key
