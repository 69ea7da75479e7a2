"""Writes the day's log as it is played, in the form that the aggregator gives it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from barlang.aggregator.folder import JSON_LOG, MARKER, LogFolder
from barlang_shared.messages.events import Batch, LieTold, PlayerAdmitted, PlayerArrived
from barlang_shared.messages.log import Entry, encode_lines, number, read_entries
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.sentences import line

_DEN_ID = "play"


class Logbook:
    def __init__(self, path: Path, person: str, lang: Lang) -> None:
        # A served den may only be resting, and could not go on if its log were moved aside.
        while (marker := path / MARKER).is_file() and not _is_ours(marker):
            path /= _DEN_ID
        self.path, self._folder = path, LogFolder(path)
        self._person, self._lang = person, lang
        self._seq, self._lengths = 0, (0, 0)
        self._is_cheater = False

    def __enter__(self) -> Self:
        self._folder.lock()
        self._folder.start(_DEN_ID)
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.unlock()

    def write(self, batches: Iterable[Batch]) -> None:
        entries = list(number(batches, self._seq))
        self._seq += len(entries)
        if not self._is_cheater and any(
            isinstance(entry.event, LieTold) and entry.event.player == self._person
            for entry in entries
        ):
            entries = self._as_a_cheater(entries)
        text = "".join(line(entry, self._lang) + "\n" for entry in entries)
        self._lengths = self._folder.append(self._lengths, text.encode(), encode_lines(entries))

    def _as_a_cheater(self, new: list[Entry]) -> list[Entry]:
        """Take back the whole log. It says at the door who cheats, which is known only now."""
        with (self.path / JSON_LOG).open("rb") as file:
            entries = [*read_entries(file, file.name), *new]
        for event in (entry.event for entry in entries):
            if isinstance(event, PlayerArrived | PlayerAdmitted) and event.player == self._person:
                event.cheater = True
        self._is_cheater, self._lengths = True, (0, 0)
        self._folder.cut(self._lengths)
        return entries


def _is_ours(marker: Path) -> bool:
    return marker.read_bytes().startswith(f"{_DEN_ID}\n".encode())
