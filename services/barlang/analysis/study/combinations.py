"""What `--vary` asks for, checked and multiplied out."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import product
from math import prod
from typing import NamedTuple

from barlang.analysis.study.plan import Setup
from barlang_shared.errors import BadInput
from barlang_shared.game.money import from_dollars
from barlang_shared.game.names import printable
from barlang_shared.settings import GAME_SETTINGS, Settings, flag, load_settings

VARIABLES = (*GAME_SETTINGS, "referees", "cheaters")
MOST_COMBINATIONS = 200


class Combination(NamedTuple):
    varied: dict[str, str]
    settings: Settings
    setup: Setup


def label(varied: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in varied.items())


def parse_vary(arguments: Iterable[str]) -> dict[str, list[str]]:
    """
    >>> parse_vary(["card-price=2, 3.50", "cheaters=0,25%"])
    {'card_price': ['2', '3.50'], 'cheaters': ['0', '25%']}
    """
    vary: dict[str, list[str]] = {}
    for argument in arguments:
        name, equals, values = argument.partition("=")
        name = name.strip().lower().replace("-", "_")
        if not equals:
            raise _refuse(f"--vary {argument} has no values: write it like --vary ante=5,10")
        if name in vary:
            raise _refuse(f"{name} is varied twice: give all its values at once, like ante=5,10")
        vary[name] = [value.strip() for value in values.split(",")]
    return vary


def combine(flags: Mapping[str, object], vary: Mapping[str, Sequence[str]]) -> list[Combination]:
    """Every combination, the last name changing fastest. `flags` are the settings held fixed."""
    for name, values in vary.items():
        if name not in VARIABLES:
            raise _refuse(f"{name!r} cannot be varied: choose from {', '.join(VARIABLES)}")
        if name in flags:
            raise _refuse(f"{name} is both varied and fixed by {flag(name)}: leave out one")
        if not (values and all(values)):
            raise _refuse(f"a value of {name} is missing: list them like {name}=1,2")
        if len(set(values)) < len(values):
            raise _refuse(f"a value of {name} stands twice: a comma parts them, so write 2.50")
    if (total := prod(map(len, vary.values()))) > MOST_COMBINATIONS:
        raise BadInput(f"that makes {total:,} combinations: keep to {MOST_COMBINATIONS}")
    return [
        _combination(flags, dict(zip(vary, values, strict=True)))
        for values in product(*vary.values())
    ]


def _combination(flags: Mapping[str, object], varied: dict[str, str]) -> Combination:
    game = {name: value for name, value in varied.items() if name in GAME_SETTINGS}
    settings = load_settings(**flags, **game)
    setup = Setup(
        settings.rules(),
        from_dollars(settings.reserve),
        _referees(varied["referees"]) if "referees" in varied else None,
        _share(varied["cheaters"]) if "cheaters" in varied else None,
    )
    return Combination(varied, settings, setup)


def _referees(text: str) -> int:
    if text.isdecimal() and len(text) < 10:
        return int(text)
    raise _refuse(f"referees={text} is not a number of referees: give whole ones, like 0,2,4")


def _share(text: str) -> float:
    try:
        return float(Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    except (ArithmeticError, ValueError):
        raise _refuse(f"cheaters={text} is not a share: write it like 0.25 or 25%") from None


def _refuse(message: str) -> BadInput:
    return BadInput(printable(message))
