"""The outside players: where each one is, and the rounds that wait for their choices.

A worker that meets an unanswered question puts the round down, and reports its `Progress`. The
round is kept here until the choice comes or the time is up, and is then sent out again under the
same slot, with one more choice.
"""

from typing import Any

from msgspec.structs import replace

from barlang.coordinator.den import Den
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import Step
from barlang_shared.game.names import ban_key, name_key
from barlang_shared.game.person import SAFE_CHOICES
from barlang_shared.messages import commands, orders
from barlang_shared.messages.events import Batch, PlayerLeft
from barlang_shared.messages.seats import MOST_INVITEES, Invitee, OpenQuestion, Place
from barlang_shared.tracked_dict import TrackedDict

MOST_MISSES = 3
CHOICES_REMEMBERED = 20


class Invitees:
    def __init__(self, den: Den, by_name: TrackedDict[Invitee]) -> None:
        self._den, self._rounds, self.by_name = den, den.state.rounds_with_persons, by_name

    @property
    def asked(self) -> list[tuple[Invitee, OpenQuestion]]:
        return [(invitee, invitee.asked) for invitee in self.by_name if invitee.asked]

    @property
    def has_room(self) -> bool:
        return len(self._present()) < MOST_INVITEES

    def add(self, invitee: Invitee) -> None:
        """When the list is full, the earliest one who has gone home is forgotten."""
        self.by_name.add(name_key(invitee.name), invitee)
        if len(self.by_name) > MOST_INVITEES:
            gone = next(other for other in self.by_name if other.place == "home")
            self.by_name.take(name_key(gone.name))

    def hear(self, message: commands.Progress | commands.Choice, deadline: float) -> None:
        """`deadline` is for a new question."""
        if isinstance(message, commands.Choice):
            self._hear_choice(message)
        else:
            self._hear_progress(message, deadline)

    def time_out(self, now: float) -> None:
        for invitee, asked in self.asked:
            if asked.deadline <= now:
                invitee = self._update(invitee, misses=invitee.misses + 1)
                if invitee.misses == MOST_MISSES:
                    invitee = self._update(invitee, leaving="missed")
                self._choose_safely(invitee)

    def renew_deadlines(self, deadline: float) -> None:
        """For when the den was down, which must not count against those who were asked."""
        for invitee, asked in self.asked:
            self._update(invitee, asked=replace(asked, deadline=deadline))

    def let_go(self, order: orders.Leave | orders.Uninvite) -> Invitee | None:
        """Ask the invitee nothing more. This is safe in mid-tick, and `see_off` does the rest."""
        if isinstance(order, orders.Leave):
            found = (each for each in self.by_name if each.token_hash == order.token_hash)
            invitee = next(found, None)
        elif invitee := self.by_name.get(name_key(order.name)):
            invitee = self._update(invitee, token_hash="")
        if invitee and not invitee.leaving:
            invitee = self._update(invitee, leaving="choice")
            self._choose_safely(invitee)
        return invitee

    def see_off(self) -> list[Step] | None:
        """A step between two ticks. It comes again until all who are leaving are at home."""
        den = self._den
        if not (invitee := next((each for each in self._present() if each.leaving), None)):
            return None
        if player := den.standing.get(invitee.name):
            den.see_out([player], "choice")
        elif invitee.table:
            den.outbox.send(commands.Unseat(invitee.table.table, invitee.name, "choice"))
        else:
            den.outbox.send(commands.LeaveStreet(invitee.name))
        return ["see_off", *den.state.agenda]

    def follow(self, outgoing: list[Outgoing]) -> None:
        """Keep each invitee's place true. That they sit at a table is heard from its worker."""
        if not self.by_name:
            return
        for message in outgoing:
            match message:
                case Batch():
                    for event in message.events:
                        if isinstance(event, PlayerLeft):
                            self._went_home(event.player, event.reason)
                case commands.LeaveStreet():
                    self._went_home(message.name, "choice")
                case commands.ShowOut():
                    for ejected in message.ejected:
                        self._move_by_ban(ejected.name, "banned")
                case commands.AddBan():
                    self._move_by_ban(message.name, "banned")
                case commands.LiftBan():
                    self._move_by_ban(message.name, "street")
        for invitee in self._present():
            if player := self._den.standing.get(invitee.name):
                self._update(invitee, place="room", wallet=player.wallet, table=None)

    def _hear_progress(self, progress: commands.Progress, deadline: float) -> None:
        command, question = progress.command, progress.question
        sent = self._rounds.get(command.slot)
        if (
            command.slot not in self._den.state.awaited
            or (sent and sent.choices != command.choices)
            or any(asked.slot == command.slot for _, asked in self.asked)
        ):
            return  # Two workers have played the same command.
        self._rounds[command.slot] = command
        for name, view in progress.views.items():
            invitee = self.by_name[name_key(name)]
            last_round = view if view.is_over and view.hands else invitee.last_round
            self._update(
                invitee, place="table", wallet=view.me.wallet, table=view, last_round=last_round
            )
        if question:
            invitee = self.by_name[name_key(question.player)]
            number = invitee.questions + 1
            question_id = f"{command.day}-{command.tick}-{number}"
            asked = OpenQuestion(question_id, question, command.slot, deadline)
            invitee = self._update(invitee, asked=asked, questions=number)
            if invitee.leaving:
                self._choose_safely(invitee)

    def _hear_choice(self, choice: commands.Choice) -> None:
        """A choice that does not answer the open question changes nothing."""
        for invitee, asked in self.asked:
            is_theirs = (invitee.token_hash, asked.id) == (choice.token_hash, choice.question_id)
            if is_theirs and choice.choice in asked.question.choices:
                answered = [*invitee.answered.items(), (asked.id, choice.choice)]
                answered = answered[-CHOICES_REMEMBERED:]
                self._choose(invitee, asked, choice.choice, misses=0, answered=dict(answered))

    def _present(self) -> list[Invitee]:
        """Only these hold their names. One who went home may since have been fed from a file."""
        return [invitee for invitee in self.by_name if invitee.place != "home"]

    def _went_home(self, name: str, reason: str) -> None:
        for invitee in self._present():
            if invitee.name == name:
                self._update(invitee, place="home", table=None, leaving=invitee.leaving or reason)

    def _move_by_ban(self, name: str, place: Place) -> None:
        """A ban also covers namesakes on the street, though not those inside."""
        for invitee in self._present():
            is_outside = invitee.place in ("street", "banned")
            is_ejected = place == "banned" and invitee.name == name
            if is_ejected or (is_outside and ban_key(invitee.name) == ban_key(name)):
                self._update(invitee, place=place, table=None)

    def _choose_safely(self, invitee: Invitee) -> None:
        if asked := invitee.asked:
            self._choose(invitee, asked, SAFE_CHOICES[asked.question.kind])

    def _choose(self, invitee: Invitee, asked: OpenQuestion, choice: str, **changes: Any) -> None:
        self._update(invitee, asked=None, **changes)
        command = self._rounds[asked.slot]
        command = self._rounds[asked.slot] = replace(command, choices=[*command.choices, choice])
        self._den.outbox.pass_on(command)

    def _update(self, invitee: Invitee, **changes: Any) -> Invitee:
        if (changed := replace(invitee, **changes)) != invitee:
            changed = replace(changed, version=invitee.version + 1)
            self.by_name.add(name_key(invitee.name), changed)
        return changed
