"""Every setting: a `BARLANG_*` variable, a line in `.env`, or a flag."""

import math
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args
from urllib.parse import urlsplit

import msgspec
from dotenv import dotenv_values
from pydantic import (
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    create_model,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from barlang_shared.errors import BadInput
from barlang_shared.game.money import MAX_DOLLARS, from_dollars, is_money
from barlang_shared.game.rules import TICK_MINUTES, Charter, Hire, Rules, Setting
from barlang_shared.game.strategy import STRATEGIES
from barlang_shared.game.strategy_files import files_in, load_strategy_files
from barlang_shared.messages.orders import Lang
from barlang_shared.numbers import read_amount, read_count, read_number, read_share

DEFAULT_REDIS_URL = "redis://127.0.0.1:6379/0"
DEFAULT_PORT = 8021
HIGHEST_PORT = 65_535

MOST_DAYS_IN_A_ROW = 10_000
MOST_PEOPLE = 100_000
MOST_NEWCOMERS = 1_000_000

Dollars = Annotated[
    Decimal, Field(ge=0, le=MAX_DOLLARS, decimal_places=2), BeforeValidator(read_amount)
]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(read_share)]
Count = Annotated[int, BeforeValidator(read_count)]
Quantity = Annotated[Decimal, BeforeValidator(read_number)]

_READ_AS: dict[type, Any] = {int: Count, float: Share}


def _read_paths(paths: object) -> object:
    """Text may hold several, parted as in PATH."""
    if isinstance(paths, str):
        return [path for path in paths.split(os.pathsep) if path]
    return [paths] if isinstance(paths, os.PathLike) else paths


def _declared_in_rules() -> Iterator[tuple[str, Any]]:
    """A field for each `Setting` of the rules, with money in dollars."""
    for field in msgspec.structs.fields(Rules):
        kind, *notes = get_args(field.type) or (None,)
        if notes and isinstance(setting := notes[-1], Setting):
            default: Any = setting.default if field.required else field.default
            if not is_money(field.type):
                kind = _READ_AS.get(kind, kind)
            elif default is None:
                kind = Dollars | None
            else:
                kind, default = Dollars, Decimal(default)
            bounds = Field(ge=setting.least, le=setting.most, description=setting.description)
            yield field.name, (Annotated[kind, bounds], default)


_RULE_SETTINGS = dict(_declared_in_rules())
# The house rules and the wages, which are off unless they are set.
OPTIONAL_RULES = tuple(field.name for field in msgspec.structs.fields(Rules) if not field.required)
# The settings that shape a day's play.
GAME_SETTINGS = ("reserve", "hours", *_RULE_SETTINGS)
# What happens each night between two days in a row.
OVERNIGHT_SETTINGS = ("income", "newcomers")
# Those that reading a player file needs.
ROSTER_SETTINGS = ("encoding", "strategy_file")
BROKER_SETTINGS = ("redis_url", "namespace")

if TYPE_CHECKING:
    _RuleSettings = BaseSettings
else:
    _RuleSettings = create_model(
        "RuleSettings",
        __base__=BaseSettings,
        __cls_kwargs__={"defer_build": True},  # Only its subclass is used.
        **_RULE_SETTINGS,
    )


class Settings(_RuleSettings):
    # honcho reads the same .env, so it may hold other programs' variables.
    model_config = SettingsConfigDict(
        env_prefix="BARLANG_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    redis_url: SecretStr | None = Field(
        None, description=f"the broker (default: REDIS_URL, else {DEFAULT_REDIS_URL})"
    )
    common_redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")
    namespace: str = Field(
        "barlang", pattern=r"^[A-Za-z0-9_.-]{1,64}$", description="the prefix of every Redis key"
    )
    bind: str | None = Field(
        None, description="an address for the broker to listen on beside loopback; needs a password"
    )
    host: str = Field("127.0.0.1", description="the address on which the page is served")
    port: int | None = Field(
        None,
        ge=0,
        le=HIGHEST_PORT,
        description=f"the page's port; 0 is any free one (default: PORT, else {DEFAULT_PORT})",
    )
    # Text, so that another program's PORT troubles no command that serves no page.
    common_port: str = Field(str(DEFAULT_PORT), validation_alias="PORT")
    allowed_hosts: str | None = Field(
        None, description="more names by which the page may be asked for, with commas between"
    )
    lobby_host: str = Field("127.0.0.1", description="the address on which the seats are served")
    lobby_port: int = Field(
        5021, ge=0, le=HIGHEST_PORT, description="the lobby's port; 0 is any free one"
    )
    lobby_url: str | None = Field(
        None,
        pattern=r"^https?://[^\s#?]+$",
        description="the lobby's address as guests see it (default: where it listens)",
    )
    data_dir: Path = Field(Path("data"), description="where the broker keeps its data")
    log_dir: Path | None = Field(
        None, description="where the logs go (default: logs when served, logs/run in run)"
    )
    lang: Lang = Field("en", description="the language: en or hu")
    quiet: bool = Field(False, description="do not print every event")
    encoding: str | None = Field(
        None, description="the encoding of player and dealer files (default: detected)"
    )
    dealers: Path | None = Field(None, description="the dealer file: the staff of a new den")
    seed: int | None = Field(
        None, gt=-(2**63), lt=2**63, description="the same seed plays the same (default: random)"
    )
    tick_seconds: Annotated[float, BeforeValidator(read_number)] | None = Field(
        None,
        ge=0,
        le=3600,
        description="real seconds a tick; 0 is flat out (default: 2 when served, 0 in run)",
    )
    move_seconds: Annotated[float, BeforeValidator(read_number)] = Field(
        20, gt=0, le=3600, description="real seconds that a question waits for an invited guest"
    )
    reserve: Dollars = Field(Decimal(10_000), description="the den's money at its founding")
    hours: Quantity = Field(Decimal(8), gt=0, le=100_000, description="the length of a day")
    strategy_file: Annotated[list[Path], NoDecode, BeforeValidator(_read_paths)] = Field(
        [], description="a Python file with more strategies, or a folder of them; may be repeated"
    )

    days: Count | None = Field(
        None,
        ge=1,
        le=MOST_DAYS_IN_A_ROW,
        description="days in a row (default: 1 in run, 30 in season and plan)",
    )
    income: Dollars = Field(Decimal(0), description="what each guest at home gets a night")
    newcomers: Count = Field(0, ge=0, le=MOST_PEOPLE, description="new guests each morning")

    name: str | None = Field(
        None, description="yours; if PLAYERS has it, you take that player's place"
    )
    money: Dollars | None = Field(
        None, description="what you bring (default: 100, or 20 antes if more)"
    )
    advice: bool = Field(True, description="show what each move is worth (default: on)")

    @field_validator(*OPTIONAL_RULES, mode="before")
    @classmethod
    def _may_be_off(cls, value: object, info: ValidationInfo) -> object:
        """A house rule or a wage that is `none` or `off` is as if nobody had set it."""
        is_off = str(value).lower() in ("none", "off")
        return cls.model_fields[str(info.field_name)].default if is_off else value

    @property
    def game(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in GAME_SETTINGS}

    @property
    def strategy_files(self) -> list[Path]:
        """With each folder's files in its place."""
        return files_in(self.strategy_file)

    @property
    def broker_url(self) -> str:
        """With its password: never print it."""
        url = self.redis_url or self.common_redis_url
        if url is None:
            return DEFAULT_REDIS_URL
        # Checked only here, since REDIS_URL may be another program's.
        if not _is_redis_url(url.get_secret_value()):
            name = variable_or_flag("redis_url") if self.redis_url else "REDIS_URL"
            raise BadInput(
                f"{name} should look like redis://[:password@]host:port/0 or rediss://..., "
                "with any of / ? # @ in the password percent-encoded"
            )
        return url.get_secret_value()

    @property
    def page_port(self) -> int:
        if self.port is not None:
            return self.port
        if self.common_port.isdecimal() and int(self.common_port) <= HIGHEST_PORT:
            return int(self.common_port)
        raise BadInput(f"PORT is {self.common_port!r}: set it to a number up to {HIGHEST_PORT}")

    @property
    def served_log_dir(self) -> Path:
        return self.log_dir or Path("logs")

    def rules(self) -> Rules:
        """Raises BadInput for settings that do not go together."""
        till, least, strategy = (self.game[name] for name in ("till", "min_till", "strategy"))
        stated = f"{variable_or_flag('till')} is {till}"
        if till < least:
            raise BadInput(f"{stated}, under {variable_or_flag('min_till')} of {least}: raise it")
        if till > self.reserve:
            raise BadInput(
                f"{stated}, over {variable_or_flag('reserve')} of {self.reserve}: lower it"
            )
        if strategy not in STRATEGIES:
            known = ", ".join(STRATEGIES)
            raise BadInput(f"{variable_or_flag('strategy')}: {strategy!r} is not one of {known}")
        given: dict[str, Any] = {name: getattr(self, name) for name in _RULE_SETTINGS}
        given |= {
            name: from_dollars(usd) for name, usd in given.items() if isinstance(usd, Decimal)
        }
        return Rules(**given, ticks=math.ceil(self.hours * 60 / TICK_MINUTES))

    def charter(self, staff: Iterable[Hire], unguessable: bool = False) -> Charter:
        """A random seed is short enough to type, unless outsiders will see some of its cards."""
        random = 2**62 + secrets.randbits(62) if unguessable else secrets.randbelow(10**9)
        seed = random if self.seed is None else self.seed
        return Charter(seed, from_dollars(self.reserve), tuple(staff))


def _is_redis_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_tcp = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:  # Its text could quote a part of the password.
        return False
    database = parts.path.strip("/")
    has_address = (is_tcp and (not database or database.isdecimal())) or parts.scheme == "unix"
    # An @ beyond the host means that a part of the password was taken for the address.
    return has_address and not parts.fragment and "@" not in parts.path + parts.query


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def variable(setting: str) -> str:
    return f"BARLANG_{setting.upper()}"


def variable_or_flag(setting: str) -> str:
    """For a message, which cannot know in which of the two ways it was given."""
    return f"{variable(setting)} ({flag(setting)})"


def load_settings(**flags: Any) -> Settings:
    """Read and check the settings, and register the strategies of the strategy files."""
    settings = read_settings(flags)
    try:
        load_strategy_files(settings.strategy_file)
    except BadInput as error:
        first, *more = error.lines
        raise BadInput(f"{variable_or_flag('strategy_file')}: {first}", *more) from error
    return settings


def read_settings(
    flags: dict[str, Any], name_of: Callable[[str], str] = variable_or_flag
) -> Settings:
    try:
        if "HONCHO_PROCESS_NAME" in os.environ:
            _drop_honchos_reading()
        return Settings(**flags)
    except ValidationError as error:
        raise refusal(error, name_of) from None
    except (OSError, UnicodeError) as error:
        raise BadInput(f".env cannot be read as UTF-8 text: {error}") from None


def refusal(error: ValidationError, name_of: Callable[[str], str]) -> BadInput:
    """pydantic's findings, each under the name by which the user gave the value."""
    causes = []
    for problem in error.errors():
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["loc"]:
            name, value = name_of(str(problem["loc"][0])), problem["input"]
            shown = value if isinstance(value, Decimal) else repr(value)
            cause = f"{name} is {shown}: {cause[0].lower()}{cause[1:]}"
        causes.append(cause)
    return BadInput(*causes)


def unknown_variables() -> list[str]:
    """A sentence for each `BARLANG_` variable that is no setting. Most are misspelt ones."""
    known = [variable(name) for name, field in Settings.model_fields.items() if field.description]
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env", encoding="utf-8-sig"))}
    return [
        f"nothing reads {name}: the nearest setting is {nearest}"
        for name in sorted(given.difference(known))
        if name.startswith("BARLANG_")
        for nearest in get_close_matches(name, known, n=1, cutoff=0)
    ]


def _drop_honchos_reading() -> None:
    """honcho turns .env into variables by rules of its own: it drops spaces, and leaves `${NAME}`.

    Without those variables, the file is read here, as under any other way of starting.
    """
    from honcho.environ import parse  # type: ignore[import-untyped]

    with suppress(OSError, ValueError):  # Then honcho cannot have read it either.
        for name, value in parse(Path(".env").read_text("utf-8")).items():
            if name.startswith(("BARLANG_", "REDIS_URL")) and os.environ.get(name) == value:
                del os.environ[name]
