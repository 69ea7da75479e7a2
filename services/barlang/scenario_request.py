"""The requests that describe a den: its files, its settings, and the values to `--vary`."""

import os
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import product
from math import prod
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator

from barlang import roster
from barlang.coordinator.town import ONE_DAY
from barlang.local import LocalDen
from barlang.request import Request, option, positional
from barlang.scenario import PEOPLE, Scenario, as_flags, as_typed, calendar_of
from barlang_shared.errors import BadInput
from barlang_shared.game.money import from_dollars
from barlang_shared.game.names import clean_name
from barlang_shared.settings import (
    GAME_SETTINGS,
    MOST_PEOPLE,
    OVERNIGHT_SETTINGS,
    ROSTER_SETTINGS,
    Count,
    Share,
    flag,
    read_settings,
    refusal,
)

MOST_SCENARIOS = 200

# Takes any number of warnings, for a terminal or for a Python program.
Warn = Callable[..., None]


def _read_vary(vary: Any) -> dict[str, list[object]]:
    """From Python's dictionary, or from the command line's words.

    >>> _read_vary(["card-price=2, 3.50", "cheaters=0,25%"])
    {'card_price': ['2', '3.50'], 'cheaters': ['0', '25%']}
    """
    if hasattr(vary, "items"):
        for name, values in vary.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise BadInput(f"vary[{name!r}] is {values!r}: give a list of values")
        return {name: list(values) for name, values in vary.items()}
    if not isinstance(vary, list):
        raise BadInput(f"vary is {vary!r}: give a dictionary, like {{'ante': [5, 10]}}")
    found: dict[str, list[object]] = {}
    for word in vary:
        name, equals, values = str(word).partition("=")
        name = name.strip().lower().replace("-", "_")
        if not equals:
            raise BadInput(f"--vary {word} has no values: write it like --vary ante=5,10")
        if name in found:
            raise BadInput(f"{name} is varied twice: give all its values at once, like ante=5,10")
        # A leading zero suggests that the comma is inside one number.
        if split := re.search(r"(\d+),(0\d+)", values):
            first, second = split.groups()
            whole = first + second if len(second) == 3 and int(first) else f"{first}.{second}"
            raise BadInput(
                f"--vary {word}: {split[0]} may be {whole}, or the two values {first} and "
                f"{second}: a comma parts the values, so write each without one"
            )
        if split := re.search(r"(?<![\d.])([1-9]|\$\d{1,3}),(\d{3})(?!\d)", values):
            first, second = split.groups()
            raise BadInput(
                f"--vary {word}: {split[0]} may be {first}{second}, or the two values {first} and "
                f"{second}: write {first}{second}, or {first}.0,{second}"
            )
        found[name] = [value.strip() for value in values.split(",")]
    return found


class Headcount(BaseModel):
    """Changes to the people of the files."""

    dealers: Count | None = option(
        "employ just the file's first N dealers, or add plain ones", None, "N", ge=1, le=MOST_PEOPLE
    )
    referees: Count | None = option(
        "make just N of the dealers referees", None, "N", ge=0, le=MOST_PEOPLE
    )
    cheaters: Share | None = option("make this share of the players cheat, 0 to 1", None, "SHARE")


class ScenarioRequest(Request):
    DAYS_IN_A_ROW: ClassVar[int | None] = None
    """The default, for a command that plays days in a row."""

    def scenario(self, **varied: object) -> Scenario:
        """With these values in place of the request's own. Raises BadInput for a bad one."""
        values: dict[str, Any] = {
            name: "none" if value is None else value for name, value in varied.items()
        }
        try:
            counts = {name: values.pop(name, getattr(self, name, None)) for name in PEOPLE}
            people = dict(Headcount(**counts))
        except ValidationError as error:
            raise refusal(error, str) from None
        # The request's own settings have passed, so a fault is in a varied value, and has no flag.
        settings = (
            read_settings({**self.given_settings, **values}, str) if values else self.settings
        )
        names, calendar = [*GAME_SETTINGS], None
        if self.DAYS_IN_A_ROW:
            names += OVERNIGHT_SETTINGS
            calendar = calendar_of(settings, self.DAYS_IN_A_ROW)
        given = {name: value for name, value in people.items() if value is not None}
        given |= {
            name: getattr(settings, name)
            for name in (*names, *ROSTER_SETTINGS)
            if name in settings.model_fields_set
        }
        return Scenario(
            varied={name: as_typed(value) for name, value in varied.items()},
            settings={name: _for_json(getattr(settings, name)) for name in names},
            flags=as_flags(given),
            rules=settings.rules(),
            reserve=from_dollars(settings.reserve),
            calendar=calendar,
            **people,
        )


class VariedRequest(ScenarioRequest):
    VARIABLES: ClassVar[tuple[str, ...]] = (*GAME_SETTINGS, *PEOPLE)

    vary: Annotated[dict[str, list[object]], BeforeValidator(_read_vary)] = option(
        "values to compare, such as ante=5,10; repeat it to combine several", {}, "NAME=A,B"
    )

    def scenarios(self) -> list[Scenario]:
        """One for each combination of the values, the last name changing fastest."""
        return [
            self.scenario(**dict(zip(self.vary, values, strict=True)))
            for values in product(*self.vary.values())
        ]

    @model_validator(mode="after")
    def _check_vary(self) -> Self:
        for name, values in self.vary.items():
            texts = [as_typed(value) for value in values]
            if name in OVERNIGHT_SETTINGS and name not in self.VARIABLES:
                raise BadInput(f"{name} counts only from one day to the next: vary it in a season")
            if name not in self.VARIABLES:
                raise BadInput(
                    f"{name!r} cannot be varied: choose from {', '.join(self.VARIABLES)}"
                )
            if name in self.given_settings or name in self.model_fields_set:
                raise BadInput(f"{name} is both varied and fixed by {flag(name)}: leave out one")
            if not (texts and all(texts)):
                raise BadInput(f"a value of {name} is missing: list them like {name}=1,2")
            if len(set(texts)) < len(texts):
                raise BadInput(f"a value of {name} stands twice: a comma parts them, so write 2.50")
        if (total := prod(map(len, self.vary.values()))) > MOST_SCENARIOS:
            raise BadInput(f"that makes {total:,} combinations: keep to {MOST_SCENARIOS}")
        return self


class DenRequest(ScenarioRequest, Headcount):
    SETTINGS: ClassVar[tuple[str, ...]] = ("seed", *GAME_SETTINGS, *ROSTER_SETTINGS)

    # From Python, each of these two may also be records or a DataFrame.
    player_file: object = positional("PLAYERS", "the player file; - is standard input")
    dealer_file: object = positional("DEALERS", "the dealer file")

    @property
    def file_names(self) -> tuple[str, str]:
        """For a command that plays a day again. Records have no file, so they leave a blank."""
        return _file_name(self.player_file) or "PLAYERS", _file_name(self.dealer_file) or "DEALERS"

    def read_people(self, warn: Warn) -> roster.People:
        people = roster.read_people(self.player_file, self.dealer_file, self.settings.encoding)
        warn(*people.warnings)
        return people


class DayRequest(DenRequest):
    banned: Any = option("names banned beforehand, one a line", metavar="FILE")

    def open_den(self, warn: Warn) -> LocalDen:
        scenario, people = self.scenario(), self.read_people(warn)
        charter = self.settings.charter(scenario.staff_from(people.staff))
        players, calendar = scenario.players_from(people.players), scenario.calendar or ONE_DAY
        return LocalDen(charter, scenario.rules, players, self._read_banned(), calendar)

    def _read_banned(self) -> list[str]:
        if file := _file_name(self.banned):
            return roster.read_names(file, self.settings.encoding).entries
        try:
            return [clean_name(name) for name in self.banned or ()]
        except (TypeError, ValueError) as error:
            raise BadInput(f"banned must be a file or a list of names: {error}") from None


def _file_name(source: object) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _for_json(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else value
