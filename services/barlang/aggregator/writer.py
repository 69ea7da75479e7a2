"""Writes the log of a den in this process, in the same bytes as the aggregator would."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from barlang.aggregator.folder import LogFolder, as_text
from barlang_shared.errors import BarlangError
from barlang_shared.messages.events import Batch
from barlang_shared.messages.log import Entry, encode_lines, number
from barlang_shared.wording import Lang
from barlang_shared.wording.sentences import text_lines

# Each write syncs two files, so lines are gathered for it.
_ENTRIES_A_WRITE = 2000


class LogWriter:
    """Entering it starts a new log in the folder, and leaving it writes what is left."""

    def __init__(
        self,
        path: Path,
        den_id: str,
        lang: Lang,
        on_lines: Callable[[list[Entry], list[str]], None] | None = None,
    ) -> None:
        self._path, self._folder = path, LogFolder(path)
        self._den_id, self._lang, self._on_lines = den_id, lang, on_lines
        self._seq, self._lengths = 0, (0, 0)
        self._unwritten: list[Entry] = []

    def __enter__(self) -> Self:
        self._folder.lock()
        self._folder.start(self._den_id)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.flush()
        finally:
            self._folder.unlock()

    def add(self, *batches: Batch) -> list[Entry]:
        """Returns their events, numbered."""
        entries = list(number(batches, self._seq))
        self._seq += len(entries)
        self._unwritten += entries
        if len(self._unwritten) >= _ENTRIES_A_WRITE:
            self.flush()
        return entries

    def flush(self) -> None:
        entries, self._unwritten = self._unwritten, []
        if not entries:
            return
        if self._folder.lengths() != self._lengths:
            raise BarlangError(
                f"the log in {self._path} was deleted or changed while it was being written: "
                "play again, and leave it alone until the end"
            )
        sentences = text_lines(entries, self._lang)
        self._lengths = self._folder.append(
            self._lengths, as_text(sentences), encode_lines(entries)
        )
        if self._on_lines:
            self._on_lines(entries, sentences)
