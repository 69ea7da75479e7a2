"""What players and dealers need of a `msgspec.Struct`, in a class that mypyc can compile."""

from operator import attrgetter
from typing import Any, ClassVar

from mypy_extensions import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class PlainStruct:
    """Compared, shown and copied by the fields that `__match_args__` names."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __eq__(self, other: object) -> Any:
        values = attrgetter(*self.__match_args__)  # Quicker than `_fields`, for a long list.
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
