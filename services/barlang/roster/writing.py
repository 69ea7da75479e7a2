"""Writes a player file that reads back as it was, and is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable

from barlang.roster.words import is_total
from barlang_shared.game.money import exact
from barlang_shared.game.player import Player

# Where a formula could begin (a Hungarian Excel starts a cell after each `;`), and what the
# reader would take for a bullet, a row number or a spreadsheet's error.
_NOT_TEXT = r"""(?='*[\s"]*[-=+@－＝＋＠])|(?<!;')(?<!;)(?='*(?:[–*•]\s|\d+[.)]\s|#[^\W\d]))"""
_NEEDS_GUARD = re.compile(f"(?:^|(?<=;))(?:{_NOT_TEXT})")
_GUARD = re.compile(f"(?:^|(?<=;))'(?:{_NOT_TEXT})")


def write_players(players: Iterable[Player]) -> str:
    lines = ["name,money,cheater,strategy\n"]
    for player in players:
        name, cheater = guarded(player.name).replace('"', '""'), "yes" if player.cheater else "no"
        lines.append(f'"{name}",{exact(player.wallet)},{cheater},{player.strategy}\n')
    return "".join(lines)


def guarded(name: str) -> str:
    """With an apostrophe, a spreadsheet's sign for plain text, wherever it could be misread.

    >>> print(*map(guarded, ["=x", "Total", "O'Neil"]))
    '=x 'Total O'Neil
    """
    text = _NEEDS_GUARD.sub("'", name)
    return f"'{text}" if is_total(name.lstrip("'")) and not _GUARD.match(text) else text


def unguarded(text: str) -> str:
    if "'" not in text:
        return text
    name = _GUARD.sub("", text)
    total = text[0] == "'" and not _GUARD.match(text) and is_total(name.lstrip("'"))
    return name[1:] if total else name
