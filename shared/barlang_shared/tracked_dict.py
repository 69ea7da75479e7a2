"""A collection that can be stored entry by entry, so that a commit costs only what changed."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

V = TypeVar("V")


class TrackedDict(Generic[V]):
    """Keyed entries in order of arrival. Each has a ticket, by which that order is restored."""

    def __init__(self, stored: Iterable[tuple[int, str, V]] = ()) -> None:
        # A plain dict would be slow to find its first entry after many were taken from the front.
        self._entries: OrderedDict[str, V] = OrderedDict()
        self._tickets: dict[str, int] = {}
        self._changed: set[str] = set()
        for ticket, key, value in sorted(stored, key=lambda entry: entry[0]):
            self._entries[key], self._tickets[key] = value, ticket
        self._last_ticket = max(self._tickets.values(), default=0)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[V]:
        return iter(self._entries.values())

    def __getitem__(self, key: str) -> V:
        return self._entries[key]

    def get(self, key: str) -> V | None:
        return self._entries.get(key)

    def newest_first(self) -> Iterator[V]:
        return reversed(self._entries.values())

    def add(self, key: str, value: V) -> None:
        """Add at the end, or replace in place."""
        if key not in self._tickets:
            self._tickets[key] = self._last_ticket = self._last_ticket + 1
        self._entries[key] = value
        self._changed.add(key)

    def take(self, key: str) -> V:
        del self._tickets[key]
        self._changed.add(key)
        return self._entries.pop(key)

    @property
    def has_changes(self) -> bool:
        return bool(self._changed)

    def drain_changes(self) -> tuple[list[tuple[int, str, V]], list[str]]:
        """The entries added, and the keys taken, since the last call."""
        changed, self._changed = self._changed, set()
        added = [(self._tickets[key], key, self._entries[key]) for key in changed if key in self]
        return added, [key for key in changed if key not in self]
