"""Every setting: a `BARLANG_*` variable, a line in `.env`, or a flag."""

import math
import os
import runpy
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self, get_args
from urllib.parse import urlsplit

import msgspec
from pydantic import (
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from barlang_shared.errors import BadInput
from barlang_shared.game.money import MAX_DOLLARS, from_dollars, is_money
from barlang_shared.game.names import printable
from barlang_shared.game.rules import FIRST_SETTINGS, TICK_MINUTES, Charter, Hire, Rules, Setting
from barlang_shared.game.strategy import STRATEGIES
from barlang_shared.messages.orders import Lang

DEFAULT_REDIS_URL = "redis://127.0.0.1:6379/0"
DEFAULT_PORT = 8021
HIGHEST_PORT = 65_535

Dollars = Annotated[Decimal, Field(ge=0, le=MAX_DOLLARS, decimal_places=2)]


def _declared_in_rules() -> Iterator[tuple[str, Any]]:
    for field in msgspec.structs.fields(Rules):
        kind, *notes = get_args(field.type) or (None,)
        if notes and isinstance(setting := notes[-1], Setting):
            default: Any = setting.default if field.required else field.default
            if is_money(field.type):
                kind, default = (
                    (Dollars | None, None) if default is None else (Dollars, Decimal(default))
                )
            bounds = Field(ge=setting.least, le=setting.most, description=setting.description)
            yield field.name, (Annotated[kind, bounds], default)


_RULE_SETTINGS = dict(_declared_in_rules())

# The settings that shape a day's play.
GAME_SETTINGS = tuple(
    name for name in dict.fromkeys((*FIRST_SETTINGS, *_RULE_SETTINGS)) if name != "ticks"
)
BROKER_SETTINGS = ("redis_url", "namespace")

if TYPE_CHECKING:
    _RuleSettings = BaseSettings
else:
    _RuleSettings = create_model("RuleSettings", __base__=BaseSettings, **_RULE_SETTINGS)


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
    tick_seconds: float | None = Field(
        None,
        ge=0,
        le=3600,
        description="real seconds a tick; 0 is flat out (default: 2 when served, 0 in run)",
    )
    reserve: Dollars = Field(Decimal(10_000), description="the den's money at its founding")
    hours: Decimal = Field(Decimal(8), gt=0, le=100_000, description="the length of a day")
    strategy_file: Path | None = Field(None, description="a Python file with more strategies")

    @field_validator(*_RULE_SETTINGS.keys() - FIRST_SETTINGS, mode="before")
    @classmethod
    def _may_be_off(cls, value: object, info: ValidationInfo) -> object:
        """A house rule or a wage that is `none` or `off` is as if nobody had set it."""
        is_off = str(value).lower() in ("none", "off")
        return cls.model_fields[str(info.field_name)].default if is_off else value

    @field_validator("redis_url", "common_redis_url")
    @classmethod
    def _is_redis_url(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url.get_secret_value())
            tcp = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
            database = parts.path.strip("/")
            valid = (tcp and (not database or database.isdecimal())) or parts.scheme == "unix"
            # An @ beyond the host means that a part of the password was taken for the address.
            valid = valid and not parts.fragment and "@" not in parts.path + parts.query
        except ValueError:  # Its text could quote a part of the password.
            valid = False
        if not valid:
            raise ValueError(
                "should look like redis://[:password@]host:port/0 or rediss://..., "
                "with any of / ? # @ in the password percent-encoded"
            )
        return url

    @model_validator(mode="after")
    def _can_fund_a_table(self) -> Self:
        till, least = self.game["till"], self.game["min_till"]
        stated = f"{label('till')} is {till}"
        if till < least:
            raise ValueError(f"{stated}, under {label('min_till')} of {least}: raise it")
        if till > self.reserve:
            raise ValueError(f"{stated}, over {label('reserve')} of {self.reserve}: lower it")
        return self

    @field_validator("hours")
    @classmethod
    def _has_a_tick(cls, hours: Decimal) -> Decimal:
        if not _ticks_in(hours):
            raise ValueError(f"a day would have no tick, which is {TICK_MINUTES} minutes: raise it")
        return hours

    @property
    def game(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in GAME_SETTINGS}

    @property
    def broker_url(self) -> str:
        """With its password: never print it."""
        url = self.redis_url or self.common_redis_url
        return url.get_secret_value() if url else DEFAULT_REDIS_URL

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
        given: dict[str, Any] = {name: getattr(self, name) for name in _RULE_SETTINGS}
        given |= {
            name: from_dollars(usd) for name, usd in given.items() if isinstance(usd, Decimal)
        }
        return Rules(**given, ticks=_ticks_in(self.hours))

    def charter(self, staff: Iterable[Hire]) -> Charter:
        seed = secrets.randbelow(10**9) if self.seed is None else self.seed
        return Charter(seed, from_dollars(self.reserve), tuple(staff))


def _ticks_in(hours: Decimal) -> int:
    return math.ceil(hours * 60 / TICK_MINUTES)


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def label(setting: str) -> str:
    return f"BARLANG_{setting.upper()} ({flag(setting)})"


def load_settings(**flags: Any) -> Settings:
    """Read and check the settings, and register the strategies of the strategy file."""
    try:
        if "HONCHO_PROCESS_NAME" in os.environ:
            _drop_honchos_reading()
        settings = Settings(**flags)
    except ValidationError as error:
        raise BadInput("\n".join(map(_explain, error.errors()))) from None
    except (OSError, UnicodeError) as error:
        raise BadInput(f".env cannot be read as UTF-8 text: {error}") from None
    if settings.strategy_file:
        _run_strategy_file(settings.strategy_file)
    if (strategy := settings.game["strategy"]) not in STRATEGIES:
        raise BadInput(f"{label('strategy')}: {strategy!r} is not one of {', '.join(STRATEGIES)}")
    return settings


def _drop_honchos_reading() -> None:
    """honcho turns .env into variables by rules of its own: it drops spaces, and leaves `${NAME}`.

    Without those variables, the file is read here, as under any other way of starting.
    """
    from honcho.environ import parse  # type: ignore[import-untyped]

    with suppress(FileNotFoundError, ValueError):  # Then honcho cannot have read it either.
        for name, value in parse(Path(".env").read_text("utf-8")).items():
            if name.startswith(("BARLANG_", "REDIS_URL")) and os.environ.get(name) == value:
                del os.environ[name]


def _explain(problem: Any) -> str:
    cause = str(problem["msg"]).removeprefix("Value error, ")
    if not problem["loc"]:
        return cause
    setting = str(problem["loc"][0])
    name = label(setting) if setting in Settings.model_fields else setting
    if "redis_url" in setting.lower():
        return f"{name} {cause}"
    return printable(f"{name} is {problem['input']!r}: {cause[0].lower()}{cause[1:]}")


def _run_strategy_file(path: Path) -> None:
    try:
        runpy.run_path(str(path), run_name="barlang_strategy_file")
    except (Exception, SystemExit) as error:
        raise BadInput(
            f"{label('strategy_file')}: {path} cannot be loaded: {type(error).__name__}: {error}"
        ) from error
