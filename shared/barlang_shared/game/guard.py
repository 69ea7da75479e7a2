"""Keeps a faulty strategy from stopping the game, and remembers enough to say what is wrong."""

import re
import reprlib
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

Decision = Literal["sits", "joins", "buys", "swaps", "leaves"]

# Asking so many again costs a few percent of a day.
_QUESTIONS_KEPT = 128
_LONGEST_CAUSE = 200
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class StrategyError(Exception):
    """A strategy raised, or answered illegally.

    Only an error's type is logged: its text may differ from one process to the next.
    """

    def __init__(self, decision: Decision, error: BaseException | None = None) -> None:
        self.decision = decision
        self.error = None if error is None else type(error).__name__


class Guard:
    """Stands before one method of a user's strategy."""

    def __init__(self, decision: Decision, decide: Callable[[Any], Any]) -> None:
        self._decision, self._decide = decision, decide
        self._asked: list[tuple[object, object]] = []
        self._faults: dict[str | None, object] = {}

    def ask(self, view: Any) -> object:
        """Raises StrategyError for anything other than a legal answer."""
        try:
            answer = self._decide(view)
            if type(answer) is not bool and type(answer).__module__ == "numpy":
                answer = answer.item()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self._faults[type(error).__name__] = error
            raise StrategyError(self._decision, error) from error
        if self._decision == "swaps":
            is_legal = answer is None or (type(answer) is int and answer in view.cards)
        else:
            is_legal = type(answer) is bool
        if not is_legal:
            self._faults[None] = answer
            raise StrategyError(self._decision)
        if len(self._asked) < _QUESTIONS_KEPT:
            self._asked.append((view, answer))
        return answer

    def cause(self, error: str | None) -> str:
        """The latest exception of this type and its place, or for None the illegal answer."""
        fault = self._faults[error]
        if not isinstance(fault, BaseException):
            shortener = reprlib.Repr()  # It survives an object that cannot print itself.
            shortener.maxother = _LONGEST_CAUSE
            return _brief(shortener.repr(fault))
        place = traceback.extract_tb(fault.__traceback__)[-1]
        text = _brief(traceback.format_exception_only(fault)[0].strip())
        return f"{text} ({Path(place.filename).name}:{place.lineno})"

    def is_steady(self) -> bool:
        """Whether its first questions still get their answers, in either order."""
        questions = [*self._asked, *reversed(self._asked)]
        kept = self._asked.copy()
        try:
            return all(self.ask(view) == answer for view, answer in questions)
        except StrategyError:
            return False
        finally:
            self._asked = kept

    def forget(self) -> None:
        self._asked = []


def _brief(text: str) -> str:
    return _ADDRESS.sub("", text)[:_LONGEST_CAUSE]
