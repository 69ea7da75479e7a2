"""What is wrong with a user's strategies: failed decisions, and answers that do not repeat."""

from collections.abc import Iterable

import msgspec

from barlang_shared.game.guard import BrokenStrategy, Decision, guards_of
from barlang_shared.messages.events import PlayerAdmitted, StrategyFailed
from barlang_shared.messages.log import Entry
from barlang_shared.wording.words import Words


class Failure(msgspec.Struct, frozen=True):
    strategy: str
    decision: Decision
    raised: bool
    cause: str
    """The exception, or else the illegal answer."""


def failure_of(event: StrategyFailed, strategy: str) -> Failure:
    """Due in the process that played the event, before it plays on."""
    raise BrokenStrategy(guards_of([strategy])[0].fault)


class FirstFailure:
    """Follows a day that this process is playing."""

    def __init__(self) -> None:
        self.failure: Failure | None = None
        self._strategies: dict[str, str] = {}

    def follow(self, entry: Entry) -> None:
        event = entry.event
        if type(event) is PlayerAdmitted:
            self._strategies[event.player] = event.strategy
        elif type(event) is StrategyFailed and not self.failure:
            self.failure = failure_of(event, self._strategies[event.player])


def unsteady(strategies: Iterable[str]) -> set[str]:
    """Those that no longer give their first answers: they have state or chance of their own."""
    return {name for name in strategies for guard in guards_of([name]) if guard.fault}


def forget_answers(strategies: Iterable[str]) -> None:
    """Between two studies, a program may well change what its strategy does."""
    for guard in guards_of(strategies):
        guard.start_afresh(may_exit=True)


def failure_warning(failures: int, first: Failure, say: Words) -> str:
    key = "raised" if first.raised else "swaps" if first.decision == "swaps" else "answered"
    name = say("quoted", name=first.strategy)
    cause = say(f"failure.{key}", name=name, decision=first.decision, cause=first.cause)
    return say("failures", failures, first=cause)
