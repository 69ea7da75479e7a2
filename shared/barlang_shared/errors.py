"""Expected failures. Each message names the cause and the remedy, and is shown as it is."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from barlang_shared.console import printable

_T = TypeVar("_T")


class BarlangError(Exception):
    """Something could not be done. A command exits with status 1."""

    exit_status = 1

    def __init__(self, *lines: object) -> None:
        """Each is made printable, since it may quote a name, a path or a file."""
        self.lines = [printable(str(line)) for line in lines]
        super().__init__("\n".join(self.lines))

    def __reduce__(self) -> tuple[object, ...]:
        """For a user's process pool. `__init__` would take the finished message for its input."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class BadInput(BarlangError):
    """A file, a setting or an argument is wrong, and nothing was changed. Exit status 2."""

    exit_status = 2


def try_all(attempts: Iterable[Callable[[], _T]]) -> list[_T]:
    """Their results, or one BadInput with the faults of them all."""
    results, faults = [], []
    for attempt in attempts:
        try:
            results.append(attempt())
        except BadInput as error:
            faults += error.lines
    if faults:
        raise BadInput(*faults)
    return results
