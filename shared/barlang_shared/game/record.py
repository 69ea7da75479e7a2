"""What players and dealers need of a `msgspec.Struct`, in a class that mypyc can compile."""

import inspect
from copy import copy
from operator import attrgetter
from typing import Any, ClassVar

import msgspec
from mypy_extensions import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Record:
    """Compared, shown and copied by the fields that `__match_args__` names."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **struct_options: object) -> None:
        _take_declared_fields(cls)

    def __eq__(self, other: object) -> Any:
        values = attrgetter(*self.__match_args__)  # A feed compares every player, so no dicts.
        return values(self) == values(other) if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in _fields(self).items())
        return f"{type(self).__name__}({fields})"

    def __getstate__(self) -> dict[str, Any]:
        """mypyc's own leaves out what a subclass has added."""
        return _fields(self) | getattr(self, "__dict__", {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)


def _fields(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__match_args__}


def _take_declared_fields(kind: Any) -> None:
    """The first release had Structs, so a subclass may declare fields in place of an `__init__`."""
    own, inherited, init = vars(kind), kind.__match_args__, kind.__init__
    hints = inspect.get_annotations(kind)
    declared = [name for name in hints if "ClassVar" not in str(hints[name])]
    if "__init__" in own or not (declared or "__post_init__" in own):
        return
    added = [name for name in declared if name not in inherited]
    order = kind.__match_args__ = (*inherited, *added)  # type: ignore[misc]
    defaults = {name: own[name] for name in declared if name in own}
    for name in defaults:
        delattr(kind, name)  # It would hide a compiled class's attribute.

    def declared_init(record: Any, *args: Any, **named: Any) -> None:
        given = {*order[: len(args)], *named}
        named |= {name: _fresh(defaults[name]) for name in defaults if name not in given}
        named |= zip(added, args[len(inherited) :], strict=False)
        for name in added:
            setattr(record, name, named.pop(name))
        init(record, *args[: len(inherited)], **named)
        if type(record).__init__ is kind.__init__ and hasattr(record, "__post_init__"):
            record.__post_init__()

    kind.__init__ = declared_init


def _fresh(default: Any) -> Any:
    if not isinstance(default, type(msgspec.field())):
        return copy(default)
    field: Any = default
    return field.default_factory() if field.default is msgspec.NODEFAULT else field.default
