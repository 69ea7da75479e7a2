"""What a command is asked to do, checked once for the command line and for Python alike.

A command declares a subclass of `Request`. Its fields are the command's own arguments, and
`SETTINGS` names the settings that it takes beside them. The flags and `--help` are made from these.
"""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Callable, Mapping
from numbers import Number
from pathlib import Path
from typing import Any, ClassVar, Self, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from barlang_shared.errors import BadInput
from barlang_shared.settings import Settings, flag, load_settings, refusal


def option(
    text: str, default: object = None, metavar: str = "", short: str = "", **checks: Any
) -> Any:
    """A flag, named after its field or its `alias`. A list's flag may be given more than once."""
    extra: dict[str, Any] = {"short": short}
    return Field(default, title=metavar, description=text, json_schema_extra=extra, **checks)


def positional(metavar: str, text: str, default: object = ...) -> Any:
    return Field(default, title=metavar, description=text)


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)

    SETTINGS: ClassVar[tuple[str, ...]] = ()
    REFUSED: ClassVar[Mapping[str, str]] = {}
    """Settings that a user may expect to count here, each with why it does not."""

    settings: Settings
    """All of them: those that were given here, and the rest from the variables and `.env`."""
    given_settings: Mapping[str, object]

    @classmethod
    def of(cls, given: Mapping[str, object], name_of: Callable[[str], str] = str) -> Self:
        """Raises BadInput, in which `name_of` spells the arguments. None stands for not given."""
        own = [field.alias or name for name, field in cls.model_fields.items() if field.description]
        for name, value in given.items():
            if name not in (*own, *cls.SETTINGS, *cls.REFUSED):
                raise BadInput(f"{name!r} is not a setting: choose from {', '.join(cls.SETTINGS)}")
            if name in cls.REFUSED and value is not None:
                raise BadInput(f"{name_of(name)} {cls.REFUSED[name]}")
        given = {name: value for name, value in given.items() if value is not None}
        arguments = {name: value for name, value in given.items() if name in own}
        settings = {name: value for name, value in given.items() if name not in own}
        try:
            return cls(settings=load_settings(**settings), given_settings=settings, **arguments)
        except ValidationError as error:
            raise refusal(error, name_of) from None


class PageOutputs(Request):
    html: Path | None = option("also write a page with charts; it works offline", metavar="FILE")
    as_json: bool = option("print JSON in place of the tables", False, alias="json")
    force: bool = option("replace a file that is not an earlier output of its kind", False)


class Outputs(PageOutputs):
    csv: Path | None = option("also write a spreadsheet", metavar="FILE")
    xlsx: Path | None = option(
        "also write those rows as a workbook, for an Excel of any language", metavar="FILE"
    )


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
