"""Makes a command's flags and `--help` from its request model."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from numbers import Number
from pathlib import Path
from typing import Any, get_origin

from barlang.request import Request
from barlang_shared.settings import Settings, flag


def add_arguments(parser: ArgumentParser, request: type[Request]) -> None:
    """argparse only collects the words. The request checks them, and has the defaults."""
    parser.epilog = request.__doc__
    for name, field in request.model_fields.items():
        if not field.description:
            continue
        name, is_list = field.alias or name, get_origin(field.annotation) in (list, dict)
        how: dict[str, Any] = {"help": _help(field.description, field.default), "default": None}
        if not isinstance(field.json_schema_extra, dict):  # Only `option` sets it.
            words = "+" if is_list else None if field.is_required() else "?"
            parser.add_argument(name, metavar=field.title, nargs=words, **how)
            continue
        if field.annotation is bool:
            how["action"] = "store_true"
        else:
            how |= {"metavar": field.title, "action": "append" if is_list else "store"}
        flags = filter(None, (str(field.json_schema_extra["short"]), flag(name)))
        parser.add_argument(*flags, required=field.is_required(), **how)
    for name in request.REFUSED:
        parser.add_argument(flag(name), help=SUPPRESS)
    _add_settings(parser, request.SETTINGS)


def _add_settings(parser: ArgumentParser, settings: tuple[str, ...]) -> None:
    if not settings:
        return
    group = parser.add_argument_group(
        "settings", "Each is also a variable or a line in .env: --log-dir is BARLANG_LOG_DIR."
    )
    for name in settings:
        field = Settings.model_fields[name]
        text = _help(str(field.description), field.default)
        if field.annotation is bool:
            group.add_argument(flag(name), action=BooleanOptionalAction, help=text)
        else:
            action = "append" if get_origin(field.annotation) is list else "store"
            metavar = name.rpartition("_")[2].upper()
            group.add_argument(flag(name), action=action, metavar=metavar, help=text)


def _help(text: str, default: object) -> str:
    if isinstance(default, Number | str | Path) and not isinstance(default, bool):
        text += f" (default: {default})"
    return text.replace("%", "%%")
