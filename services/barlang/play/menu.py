"""Puts a question until it is answered. Help, the advice switch and going home work at each one."""

import unicodedata
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from rich.cells import cell_len

from barlang.play.terminal import CYAN, DIM, GREEN, PLAIN, YELLOW, Terminal
from barlang_shared.game.money import Money
from barlang_shared.wording import Words

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)

# An endless stream of nonsense, as from `yes`, must not keep the den open for ever.
_MOST_TRIES = 1000


class MenuItem(NamedTuple, Generic[_T_co]):
    value: _T_co
    """None goes home."""
    keys: Sequence[str]
    """What may be typed. The first is the one that is shown."""
    label: str
    """Empty for a shortcut that the menu does not list."""
    worth: Money | None = None


class Menu:
    def __init__(self, terminal: Terminal, say: Words, shows_advice: bool) -> None:
        self._terminal, self._say = terminal, say
        self.shows_advice = shows_advice
        self._has_explained_worths = False

    def keys(self, name: str) -> list[str]:
        return self._say(f"keys.{name}").split()

    def choice(self, value: _T, name: str, **fields: object) -> MenuItem[_T]:
        """The one that the catalogue has under this name."""
        return MenuItem(value, self.keys(name), self._say(f"choice.{name}", 0, **fields))

    def ask(self, question: str, choices: Sequence[MenuItem[_T | None]], default: _T) -> _T | None:
        """None if the person leaves or has left, or if the question closes meanwhile."""
        terminal, say = self._terminal, self._say
        if terminal.has_left:
            return None
        key = next(choice.keys[0] for choice in choices if choice.value == default)
        answers = {_folded(word): choice.value for choice in choices for word in choice.keys}
        answers = {"": default, **dict.fromkeys(map(_folded, self.keys("home"))), **answers}
        is_advice = any(choice.worth is not None for choice in choices)
        terminal.begin_question()
        self._show(question, choices, key)
        for _ in range(_MOST_TRIES):
            line = terminal.read(">" if is_advice and not self.shows_advice else f"[{key}] >")
            if line is None:
                return None
            if (answer := _folded(line)) in answers:
                terminal.has_left |= answers[answer] is None
                return answers[answer]
            if self._means(answer, "advice"):
                self.shows_advice = not self.shows_advice
                terminal.tell(say("advice.on" if self.shows_advice else "advice.off"), DIM)
                self._show(question, choices, key)
            elif self._means(answer, "help"):
                for paragraph in say("help").splitlines():
                    terminal.tell(paragraph)
                self._show(question, choices, key)
            else:
                keys = ", ".join(c.keys[0] for c in choices if c.label and c.value is not None)
                terminal.tell(say("mistyped", keys=keys), YELLOW)
        terminal.has_left = True
        return None

    def _means(self, answer: str, name: str) -> bool:
        return answer in map(_folded, self.keys(name))

    def _show(self, question: str, choices: Sequence[MenuItem[object]], key: str) -> None:
        """`key` is what Enter stands for. If that is a shortcut such as `s 7`, `s` is marked."""
        terminal, say = self._terminal, self._say
        listed = [choice for choice in choices if choice.label]
        worths = {
            choice.value: say.money(choice.worth, signed=True)
            for choice in listed
            if choice.worth is not None and self.shows_advice
        }
        if terminal.time_limit:
            question += " " + say("link.seconds_left", terminal.time_limit.seconds_left)
        terminal.tell()
        terminal.tell(question, CYAN)
        in_a_line = "".join(f"  {choice.keys[0]}: {choice.label} " for choice in listed).rstrip()
        if not worths and cell_len(in_a_line) <= terminal.width:
            terminal.line(in_a_line)
            return
        column = max(cell_len(choice.label) for choice in listed)
        key_width = max(len(choice.keys[0]) for choice in listed)
        figure_width = max(map(len, worths.values()), default=0)
        for choice in listed:
            is_advised = bool(worths) and choice.keys[0] == key.split()[0]
            terminal.row(
                choice.label,
                worths.get(choice.value, "").rjust(figure_width),
                column,
                GREEN if is_advised else PLAIN,
                lead=f"{'›' if is_advised else ' '} {choice.keys[0]:>{key_width}}: ",
            )
        if worths and not self._has_explained_worths:
            self._has_explained_worths = True
            terminal.tell(say("advice.about"), DIM)


def _folded(text: str) -> str:
    """Case, accents and spaces do not count.

    >>> _folded(" Kérek\\r\\n"), _folded("S 10")
    ('kerek', 's10')
    """
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(c for c in letters if not (c.isspace() or unicodedata.combining(c)))
