"""Numbers what the coordinator sends. These slots are the order of the log."""

from barlang.coordinator.books import Books
from barlang_shared.messages.commands import DoorCommand, TableCommand
from barlang_shared.messages.events import Batch, Event
from barlang_shared.messages.orders import Receipt

Outgoing = Batch | DoorCommand | TableCommand | Receipt


class Outbox:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._events: list[Event] = []
        self._outgoing: list[Outgoing] = []

    def log(self, event: Event) -> None:
        self._events.append(event)

    def send(self, command: DoorCommand | TableCommand) -> None:
        if self._events:
            self.seal()
        books = self._books
        command.slot, command.day, command.tick = books.next_slot, books.day, books.tick
        books.awaited.append(books.next_slot)
        books.next_slot += 1
        self._outgoing.append(command)

    def reply(self, receipt: Receipt) -> None:
        self._outgoing.append(receipt)

    def seal(self) -> None:
        """Give the events so far their slot. Due before the clock moves."""
        if self._events:
            books = self._books
            self._outgoing.append(Batch(books.next_slot, books.day, books.tick, self._events))
            books.next_slot += 1
            self._events = []

    def drain(self) -> list[Outgoing]:
        self.seal()
        outgoing, self._outgoing = self._outgoing, []
        return outgoing
