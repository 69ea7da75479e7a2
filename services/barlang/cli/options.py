"""Settings as flags, and the argument types that commands share."""

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from barlang_shared.settings import Settings, flag, load_settings

# What a command does with its arguments. It returns the exit status, or None for 0.
Action = Callable[[Namespace], int | None]

ROSTER_SETTINGS = ("encoding", "strategy_file")

_PREFIX = "setting_"


def add_settings(parser: ArgumentParser, *settings: str) -> None:
    group = parser.add_argument_group(
        "settings", "Each is also a variable or a line in .env: --log-dir is BARLANG_LOG_DIR."
    )
    for setting in settings:
        field = Settings.model_fields[setting]
        dest, text = _PREFIX + setting, field.description
        if field.annotation is bool:
            group.add_argument(
                flag(setting), dest=dest, action=argparse.BooleanOptionalAction, help=text
            )
        else:
            default = "" if field.default is None else f" (default: {field.default})"
            value = setting.rpartition("_")[2].upper()
            group.add_argument(flag(setting), dest=dest, metavar=value, help=f"{text}{default}")


def add_vary(parser: ArgumentParser, variables: Sequence[str]) -> None:
    parser.add_argument(
        "--vary",
        metavar="NAME=A,B",
        action="append",
        default=[],
        help="values to compare; repeat it to combine several. NAME is one of "
        + ", ".join(variables),
    )


def add_people(parser: ArgumentParser) -> None:
    """Like `add_overnight`, it adds to `given_settings` what only `combine` can take."""
    _add_texts(
        parser,
        dealers=("N", "employ just the file's first N dealers, or add plain ones"),
        referees=("N", "make just N of the dealers referees"),
        cheaters=("SHARE", "make this share of the players cheat, 0 to 1"),
    )


def add_overnight(parser: ArgumentParser) -> None:
    _add_texts(
        parser,
        income=("DOLLARS", "what each guest at home gets a night (default: BARLANG_INCOME, or 0)"),
        newcomers=("N", "new guests each morning (default: BARLANG_NEWCOMERS, or 0)"),
    )


def _add_texts(parser: ArgumentParser, **options: tuple[str, str]) -> None:
    for name, (value, text) in options.items():
        parser.add_argument(flag(name), dest=_PREFIX + name, metavar=value, help=text)


def add_outputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--html", metavar="FILE", type=Path, help="also write a page with charts; it works offline"
    )
    parser.add_argument("--csv", metavar="FILE", type=Path, help="also write a spreadsheet")
    parser.add_argument(
        "--xlsx",
        metavar="FILE",
        type=Path,
        help="also write those rows as a workbook, for an Excel of any language",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")


def given_settings(args: Namespace) -> dict[str, str | bool]:
    """The settings that came as flags."""
    return {
        dest.removeprefix(_PREFIX): value
        for dest, value in vars(args).items()
        if dest.startswith(_PREFIX) and value is not None
    }


def settings_of(args: Namespace) -> Settings:
    return load_settings(**given_settings(args))


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= (int(text) if most is None else most):
            return int(text)
        bounds = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {bounds}")

    return parse
