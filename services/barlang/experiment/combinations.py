"""What `--vary` asks for, checked and multiplied out."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import product
from math import prod
from typing import NamedTuple

from pydantic_settings import BaseSettings

from barlang.embedded.town import Calendar
from barlang.experiment.plan import Setup
from barlang_shared.errors import BadInput
from barlang_shared.game.money import CENT, MAX_DOLLARS, Money, from_dollars
from barlang_shared.game.names import printable
from barlang_shared.settings import GAME_SETTINGS, Settings, flag, load_settings

PEOPLE = ("referees", "cheaters", "dealers")
OVERNIGHT = ("income", "newcomers")
VARIABLES = (*GAME_SETTINGS, *PEOPLE)
MOST_COMBINATIONS = 200
MOST_PEOPLE = 100_000
MOST_NEWCOMERS = 1_000_000


class Combination(NamedTuple):
    varied: dict[str, str]
    settings: Settings
    setup: Setup


class _Overnight(BaseSettings):
    """BARLANG_INCOME and BARLANG_NEWCOMERS, which no service reads."""

    model_config = Settings.model_config

    income: str = "0"
    newcomers: str = "0"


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


def combine(
    flags: Mapping[str, object], vary: Mapping[str, Sequence[str]], days_in_a_row: int | None = None
) -> list[Combination]:
    """Every combination, the last name changing fastest. `flags` are what is held fixed."""
    variables = (*VARIABLES, *OVERNIGHT) if days_in_a_row else VARIABLES
    for name, values in vary.items():
        if name in OVERNIGHT and not days_in_a_row:
            raise _refuse(f"{name} counts only from one day to the next: vary it in a season")
        if name not in variables:
            raise _refuse(f"{name!r} cannot be varied: choose from {', '.join(variables)}")
        if name in flags:
            raise _refuse(f"{name} is both varied and fixed by {flag(name)}: leave out one")
        if not (values and all(values)):
            raise _refuse(f"a value of {name} is missing: list them like {name}=1,2")
        if len(set(values)) < len(values):
            raise _refuse(f"a value of {name} stands twice: a comma parts them, so write 2.50")
    if (total := prod(map(len, vary.values()))) > MOST_COMBINATIONS:
        raise BadInput(f"that makes {total:,} combinations: keep to {MOST_COMBINATIONS}")
    return [
        _combination(flags, dict(zip(vary, values, strict=True)), days_in_a_row)
        for values in product(*vary.values())
    ]


def _combination(
    flags: Mapping[str, object], varied: dict[str, str], days_in_a_row: int | None
) -> Combination:
    given = {**flags, **varied}
    own = {name: str(given.pop(name)) for name in (*PEOPLE, *OVERNIGHT) if name in given}
    settings = load_settings(**given)
    calendar = None
    if days_in_a_row:
        own = _Overnight().model_dump() | own
        newcomers = _number_of("newcomers", own["newcomers"], 0)
        if newcomers * (days_in_a_row - 1) > MOST_NEWCOMERS:
            raise BadInput(
                f"newcomers={newcomers} a day is too many: keep to {MOST_NEWCOMERS:,} in all"
            )
        calendar = Calendar(days_in_a_row, _income(own["income"]), newcomers)
    setup = Setup(
        settings.rules(),
        from_dollars(settings.reserve),
        _number_of("referees", own["referees"], 0) if "referees" in own else None,
        _share(own["cheaters"]) if "cheaters" in own else None,
        _number_of("dealers", own["dealers"], 1) if "dealers" in own else None,
        calendar,
    )
    return Combination(varied, settings, setup)


def _number_of(name: str, text: str, least: int) -> int:
    digits = text.removesuffix(".0")  # As NumPy and pandas often give a whole number.
    if digits.isdecimal() and len(digits) < 10 and least <= int(digits) <= MOST_PEOPLE:
        return int(digits)
    raise _refuse(
        f"{name}={text} is not a number of {name}: give a whole one from {least} to {MOST_PEOPLE:,}"
    )


def _share(text: str) -> float:
    try:
        return float(Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    except (ArithmeticError, ValueError):
        raise _refuse(f"cheaters={text} is not a share: write it like 0.25 or 25%") from None


def _income(text: str) -> Money:
    try:
        if 0 <= (dollars := Decimal(text)) <= MAX_DOLLARS and dollars == round(dollars, 2):
            return int(dollars * 100) * CENT
    except ArithmeticError:
        pass
    raise _refuse(f"income={text} is not dollars and cents from 0 to {MAX_DOLLARS:,}, like 12.50")


def _refuse(message: str) -> BadInput:
    return BadInput(printable(message))
