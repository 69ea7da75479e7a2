"""Numbers what the coordinator sends. These slots are the order of the log."""

from barlang.coordinator.state import DenState
from barlang_shared.messages.commands import DoorCommand, TableCommand
from barlang_shared.messages.events import Batch, Event
from barlang_shared.messages.orders import Receipt

Outgoing = Batch | DoorCommand | TableCommand | Receipt


class Outbox:
    def __init__(self, state: DenState) -> None:
        self._state = state
        self._events: list[Event] = []
        self._outgoing: list[Outgoing] = []

    def log(self, event: Event) -> None:
        self._events.append(event)

    def send(self, command: DoorCommand | TableCommand) -> None:
        if self._events:
            self.seal()
        state = self._state
        command.slot, command.day, command.tick = state.next_slot, state.day, state.tick
        state.awaited.append(state.next_slot)
        state.next_slot += 1
        self._outgoing.append(command)

    def pass_on(self, message: Receipt | TableCommand) -> None:
        """For what takes no new slot: a receipt, or a round sent again."""
        self._outgoing.append(message)

    def seal(self) -> None:
        """Give the events so far their slot. Call this before the clock moves."""
        if self._events:
            state = self._state
            self._outgoing.append(Batch(state.next_slot, state.day, state.tick, self._events))
            state.next_slot += 1
            self._events = []

    def drain(self) -> list[Outgoing]:
        self.seal()
        outgoing, self._outgoing = self._outgoing, []
        return outgoing
