"""Prints lines and reads answers. Leaving sets a flag, so that no round is cut short."""

import io
import select
import shutil
import signal
import sys
import termios
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self, TypeVar

from rich.cells import cell_len

from barlang.output.terminal import wrap
from barlang_shared.console import discard_output, printable, wants_colour

PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN = "", "1", "2", "1;31", "1;32", "33", "36"

_LEAVING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_WIDEST, _NARROWEST = 80, 20
_CARD_WIDTH = 7
_PAUSE_SECONDS = 0.35
_CHECK_SECONDS = 0.5
_LONGEST_ANSWER = 200

_T = TypeVar("_T")


class TimeLimit(NamedTuple):
    """Of a question that will not wait for ever."""

    deadline: float
    is_open: Callable[[], bool]

    @property
    def seconds_left(self) -> int:
        return max(0, int(self.deadline - time.monotonic()))


class Terminal:
    def __init__(self) -> None:
        self.has_left = False
        """Set by a signal, the end of input, a reader who has gone, or the person's own word."""
        self.time_limit: TimeLimit | None = None
        self._is_waiting = self._has_asked = False
        self._handlers: dict[int, Any] = {}
        self.is_live = sys.stdout.isatty() and _has_keyboard()
        self._has_colour = wants_colour()

    def __enter__(self) -> Self:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        self._handlers = {number: signal.signal(number, self._leave) for number in _LEAVING_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    @property
    def width(self) -> int:
        return max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns))

    def tell(self, text: str = "", style: str = PLAIN) -> None:
        for line in wrap(printable(text), self.width):
            self.line(line, style)

    def line(self, text: str, style: str = PLAIN) -> None:
        """As it stands, however long."""
        self._write(self._styled(printable(text), style) + "\n")

    def heading(self, text: str) -> None:
        self.tell()
        room = self.width - cell_len(text) - 4
        self.tell(f"── {text} {'─' * room}" if room > 0 else text, BOLD)

    def row(self, label: str, figure: str, column: int, style: str = PLAIN, lead: str = "") -> None:
        """A label with a figure in a column after it. Where they do not fit, the label wraps."""
        indent = cell_len(lead)
        column = max(1, min(column, self.width - indent - (cell_len(figure) + 2 if figure else 0)))
        *lines, last = wrap(label, column)
        lines.append(f"{last}{' ' * (column - cell_len(last))}  {figure}".rstrip())
        for place, line in enumerate(lines):
            self.line((" " * indent if place else lead) + line, style)

    def cards(self, cards: Sequence[int], caption: str) -> None:
        in_a_row = (self.width - 1) // _CARD_WIDTH
        for start in range(0, len(cards), in_a_row):
            row = cards[start : start + in_a_row]
            faces = "".join(f" │ {card:>2} │" for card in row)
            if start + in_a_row >= len(cards) and cell_len(faces + caption) + 2 <= self.width:
                faces, caption = f"{faces}  {caption}", ""
            for line in (" ╭────╮" * len(row), faces, " ╰────╯" * len(row)):
                self.line(line, BOLD)
        if caption:
            self.tell(caption, BOLD)

    def pause(self) -> None:
        """A moment to follow a rival's move, unless the next answer is typed already."""
        if self.is_live and not self.has_left:
            _is_typed(_PAUSE_SECONDS)

    def begin_question(self) -> None:
        """Drop the keys that were typed ahead, though not the lines of a pipe.

        Typing ahead is safe only where the person knows which question comes next: after the
        first one, and without a time limit.
        """
        if (self.time_limit or not self._has_asked) and _has_keyboard():
            with suppress(termios.error):  # The window may have been closed.
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
        self._has_asked = True

    def read(self, prompt: str) -> str | None:
        """None once the person has left, or the question has closed."""
        self._write(self._styled(prompt, BOLD) + " ")
        line = None if self.has_left else self.wait_for(self._read_in_time)
        self.has_left |= line == ""
        if not (self.is_live and line and line.endswith("\n")):  # No terminal has echoed it.
            self.line((line or "").strip())
        return None if self.has_left else line

    def wait_for(self, call: Callable[[], _T]) -> _T | None:
        """None if a signal cuts it short."""
        try:
            try:
                self._is_waiting = True
                return call()
            finally:
                self._is_waiting = False
        except KeyboardInterrupt:
            return None

    def _read_in_time(self) -> str | None:
        """Empty at the end of input."""
        try:
            while self.time_limit and _has_keyboard() and not _is_typed(_CHECK_SECONDS):
                if not self.time_limit.is_open():
                    return None
            return "" if sys.stdin is None else _read_line()
        except OSError:
            return ""

    def _leave(self, *_: object) -> None:
        """Only a wait is cut short, so the round in hand is played to its end."""
        self.has_left = True
        if self._is_waiting:
            self._is_waiting = False
            raise KeyboardInterrupt

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if style and self._has_colour else text

    def _write(self, text: str) -> None:
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            self.has_left = True
            discard_output()


def _has_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _is_typed(within_seconds: float) -> bool:
    return bool(select.select([sys.stdin], [], [], within_seconds)[0])


def _read_line() -> str:
    line = rest = sys.stdin.readline(_LONGEST_ANSWER)
    while len(rest) == _LONGEST_ANSWER and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_ANSWER)
    return line
