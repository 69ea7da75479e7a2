"""Keeps a faulty strategy from stopping the game."""

from collections.abc import Callable
from typing import Any, Literal

Decision = Literal["sits", "joins", "buys", "swaps", "leaves"]


class StrategyError(Exception):
    """A strategy raised, or answered illegally.

    Only an error's type is kept: its text may differ from one process to the next.
    """

    def __init__(self, decision: Decision, error: BaseException | None = None) -> None:
        self.decision = decision
        self.error = None if error is None else type(error).__name__


def guard(decision: Decision, decide: Callable[[Any], object]) -> Callable[[Any], object]:
    """The same method, but with StrategyError for anything other than a legal answer."""

    def guarded(view: Any) -> object:
        try:
            answer = decide(view)
        except (Exception, SystemExit) as error:
            raise StrategyError(decision, error) from error
        if decision == "swaps":
            is_legal = answer is None or (type(answer) is int and answer in view.cards)
        else:
            is_legal = type(answer) is bool
        if not is_legal:
            raise StrategyError(decision)
        return answer

    return guarded
