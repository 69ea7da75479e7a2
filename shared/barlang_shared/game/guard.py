"""Stands between the game and a user's strategy, and finds out whether it is broken.

A strategy is broken if it raises, answers illegally, does not answer, or gives two answers to one
question. The player then makes the safe move, and the first cause is kept for whoever runs the den.
"""

import os
import re
import reprlib
import time
import traceback
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from barlang_shared.console import printable, tell
from barlang_shared.errors import BarlangError
from barlang_shared.game import watchdog

Decision = Literal["sits", "joins", "buys", "swaps", "lies", "leaves"]

# Asking again triples a strategy's work. So after about two days' questions, or if answers are
# slow, only a sample is asked again.
_ALL_ASKED_AGAIN = 50_000
_SLOW_SECONDS = 0.001
_SAMPLE_ONE_IN = 37
_QUESTIONS_KEPT = 4096
# A prime, so that the kept questions come again in another order.
_STRIDE = 7919
# How long a strategy may resist being interrupted, where `exit_when_stuck` is on.
_GRACE_SECONDS = 1.0
_LONGEST_CAUSE = 200
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class BrokenStrategy(BarlangError):
    """A user's strategy cannot be relied on, so what was played with it gets no verdict."""


class StrategyError(Exception):
    """One decision failed, and the game makes the safe move.

    Only the type of an `error` is logged, since its text may differ from one process to the next.
    It is None for an illegal answer.
    """

    def __init__(self, decision: Decision, error: str | None) -> None:
        self.decision, self.error = decision, error


class Guard:
    def __init__(self, name: str, strategy: object) -> None:
        self._name, self._strategy = name, strategy
        self._twin = type(strategy)()
        """A second instance. It hears the questions in another order, which exposes any state."""
        self._questions = 0
        self.start_afresh()
        _GUARDS[name] = self

    def start_afresh(self) -> None:
        """Between two dens, a program may well mend its strategy, or change what it does."""
        self.fault: str | None = None
        self._kept: dict[Decision, list[tuple[object, object]]] = defaultdict(list)
        self._has_hung = False

    def ask(self, decision: Decision, view: Any) -> Any:
        """Raises StrategyError in place of an answer that cannot be relied on."""
        began = time.monotonic()
        answer = self._answer(self._strategy, decision, view)
        self._questions += 1
        is_cheap = self._questions <= _ALL_ASKED_AGAIN and time.monotonic() - began < _SLOW_SECONDS
        if is_cheap or not self._questions % _SAMPLE_ONE_IN:
            self._ask_again(decision, view, answer)
        return answer

    def _ask_again(self, decision: Decision, view: object, answer: object) -> None:
        """The twin gets this question, and the strategy one that it has answered before."""
        kept = self._kept[decision]
        if len(kept) < _QUESTIONS_KEPT:
            kept.append((view, answer))
        earlier = kept[self._questions * _STRIDE % _QUESTIONS_KEPT % len(kept)]
        for strategy, (question, first) in (self._twin, (view, answer)), (self._strategy, earlier):
            if (second := self._answer(strategy, decision, question)) != first:
                self._note(
                    f"{decision}() answered {first} and then {second} to the same question, so it "
                    "keeps state or uses chance of its own: use only the view and its `whim`"
                )
                raise StrategyError(decision, "UnsteadyAnswer")

    def _answer(self, strategy: object, decision: Decision, view: Any) -> Any:
        if self._has_hung:  # A served den cannot wait that long at every question.
            raise StrategyError(decision, watchdog.NoAnswer.__name__)
        self._decision = decision
        try:
            answer = watchdog.call(getattr(strategy, decision), view, self._on_overdue)
            if type(answer) is not bool and type(answer).__module__ == "numpy":
                answer = answer.item()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self._note(f"{decision}() raised {_with_place(error)}")
            raise StrategyError(decision, type(error).__name__) from error
        if decision == "swaps":
            if answer is None or (type(answer) is int and answer in view.cards):
                return answer
            legal = "neither a card in the hand nor None"
        elif type(answer) is bool:
            return answer
        else:
            legal = "not True or False"
        self._note(f"{decision}() answered {_shown(answer)}, which is {legal}")
        raise StrategyError(decision, None)

    def _on_overdue(self, seconds: float) -> None:
        self._note(
            f"{self._decision}() gave no answer in {watchdog.SECONDS_ALLOWED:g} seconds: look for "
            "an endless loop, or do the slow work once, when the file is loaded"
        )
        self._has_hung = True
        if _exits_when_stuck and seconds >= _GRACE_SECONDS:
            tell(self.fault)
            os._exit(BrokenStrategy.exit_status)

    def _note(self, cause: str) -> None:
        self.fault = self.fault or printable(f"the strategy {self._name!r} is broken: {cause}")


_GUARDS: dict[str, Guard] = {}
_exits_when_stuck = False


def exit_when_stuck(is_on: bool) -> None:
    """Whether a strategy that cannot be interrupted ends this process.

    That suits a command, but neither a service nor a user's own program.
    """
    global _exits_when_stuck
    _exits_when_stuck = is_on


def guards_of(strategies: Iterable[str]) -> list[Guard]:
    """Of those that are a user's."""
    return [_GUARDS[name] for name in sorted(_GUARDS.keys() & strategies)]


def strategy_faults() -> list[str]:
    """A sentence for each strategy that this process has found broken. Any thread may ask."""
    return [guard.fault for guard in list(_GUARDS.values()) if guard.fault]


def _with_place(error: BaseException) -> str:
    """The place is the last line reached in the strategy's own file, rather than in a library."""
    text = _brief(traceback.format_exception_only(error)[0].strip())
    frames = traceback.extract_tb(error.__traceback__)[2:]  # Past `_answer` and `watchdog.call`.
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f"{text} ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else text


def _shown(answer: object) -> str:
    shortener = reprlib.Repr()  # It survives an object that cannot print itself.
    shortener.maxother = _LONGEST_CAUSE
    return _brief(shortener.repr(answer))


def _brief(text: str) -> str:
    return _ADDRESS.sub("", text)[:_LONGEST_CAUSE]
