"""Operators' orders, carried out between two ticks. Each ends in a receipt."""

from msgspec.structs import replace

from barlang.coordinator.den import Den
from barlang.coordinator.invitees import Invitees
from barlang.coordinator.state import Mention, PendingOrder, Step
from barlang_shared.game.names import name_key
from barlang_shared.game.person import Person
from barlang_shared.game.strategy import PERSON
from barlang_shared.messages import commands, orders
from barlang_shared.messages.seats import MOST_INVITEES, Invitee
from barlang_shared.tracked_dict import TrackedDict
from barlang_shared.wording import Words, say

NAMES_IN_A_RECEIPT = 20
ORDERS_REMEMBERED = 10_000
# Every smaller seed could be tried against the cards that a seat has seen.
LEAST_SAFE_SEED = 2**50


class OrderHandler:
    def __init__(self, den: Den, invitees: Invitees, seen: TrackedDict[orders.Receipt]) -> None:
        self._invitees = invitees
        self._den, self._state, self._outbox = den, den.state, den.outbox
        self._seen = seen
        """The receipts of the latest orders by id, without their notes."""
        # Read only by the step that follows the answer, in the same commit, so it is not stored.
        self._bans_changed = False

    def take(self, order: orders.Order) -> list[Step]:
        """Begin an order, and return the steps that finish it."""
        den, state = self._den, self._state
        if order.id in self._seen:
            self._confirm_again(order)
            return []
        if order.id != state.pending_order.order:  # The parts of a feed share one receipt.
            state.pending_order = PendingOrder(order.id, lang=order.lang)
        match order:
            case orders.Feed():
                return self._feed(order)
            case orders.OpenDay() if not state.is_open:
                return ["count_waiting", "open_day"]
            case orders.OpenDay():
                self._note("open.already", day=state.day)
            case orders.CloseDay() if state.is_open:
                self._note("closed", day=state.day)
                return ["close_low_tables", *den.begin_closing("ordered"), "reply"]
            case orders.CloseDay():
                self._note("closed.already")
            case orders.HireDealers():
                self._hire(order)
            case orders.Dismiss() if hire := den.staff.get(name_key(order.name)):
                den.dismiss(hire)
                self._note("dismissed", name=hire.name)
            case orders.Dismiss():
                return self._refuse("dismissed.unknown", name=order.name)
            case orders.Ban():
                state.pending_order.name = order.name
                self._fetch(order.name)
                return ["ban"]
            case orders.Unban():
                state.pending_order.name = order.name
                self._outbox.send(commands.LiftBan(order.name))
                return ["confirm_unban"]
            case orders.Invite():
                return self._invite(order)
            case orders.Uninvite() | orders.Leave():
                if not (invitee := self._invitees.let_go(order)):
                    return self._refuse("uninvited.unknown")
                self._note("uninvited", name=invitee.name)
                return ["see_off", "reply"]
        self.reply()
        return []

    def hear_door(self, answer: commands.DoorAnswer) -> None:
        self._bans_changed, pending = answer.changed, self._state.pending_order
        pending.added += answer.added
        for mention, names in ((pending.present, answer.present), (pending.banned, answer.banned)):
            mention.count += len(names)
            mention.names += names[: NAMES_IN_A_RECEIPT - len(mention.names)]

    def confirm_feed(self) -> list[Step]:
        pending = self._state.pending_order
        self._note("fed", count=pending.added)
        self._mention("fed.present", pending.present)
        return self._after_arrival()

    def confirm_invite(self) -> list[Step]:
        pending = self._state.pending_order
        if not (pending.added and pending.invitee):
            return self._refuse("invite.taken", name=pending.name)
        is_banned = pending.banned.count
        self._invitees.add(replace(pending.invitee, place="banned" if is_banned else "street"))
        self._note("invited", name=pending.name)
        if abs(self._state.seed) < LEAST_SAFE_SEED:
            self._note("invite.small_seed")
        return self._after_arrival()

    def open_day(self) -> None:
        state = self._state
        # A feed has done its work, whether or not a day follows.
        was_fed = bool(state.pending_order.notes)
        obstacle = self._den.open_day()
        if obstacle == "too_few_players" and state.pending_order.invitee:
            self._note("invite.alone")
        elif obstacle:
            cause = say("orders", f"obstacle.{obstacle}", state.pending_order.lang)
            self._note("open.refused", cause=cause)
        else:
            state.days_in_a_row, state.outcome = 0, "lasted"
            self._note("open", day=state.day)
        self.reply("impossible" if obstacle and not was_fed else "done")

    def ban(self) -> list[Step]:
        state = self._state
        self._fetch(state.pending_order.name)  # A table that failed has handed them back standing.
        if state.to_eject:
            self._note("banned.ejected", name=state.to_eject[0].name)
            self._den.see_out([], "closing")
            return ["reply"]
        self._outbox.send(commands.AddBan(state.pending_order.name))
        return ["confirm_ban"]

    def confirm_ban(self) -> None:
        name = self._state.pending_order.name
        self._note("banned" if self._bans_changed else "banned.already", name=name)
        self.reply()

    def confirm_unban(self) -> None:
        name = self._state.pending_order.name
        self._note("unbanned" if self._bans_changed else "unbanned.unknown", name=name)
        self.reply("done" if self._bans_changed else "unknown_name")

    def reply(self, outcome: orders.OrderResult = "done") -> None:
        pending, self._state.pending_order = self._state.pending_order, PendingOrder()
        receipt = orders.Receipt(pending.order, outcome, pending.notes, pending.added)
        self._outbox.pass_on(receipt)
        if receipt.order:
            self._seen.add(receipt.order, replace(receipt, notes=[]))
            if len(self._seen) > ORDERS_REMEMBERED:
                self._seen.take(next(iter(self._seen)).order)

    def _confirm_again(self, order: orders.Order) -> None:
        if not isinstance(order, orders.Feed) or order.last:
            receipt = self._seen[order.id]
            note = say(
                "orders", "seen" if receipt.outcome == "done" else "seen.refused", order.lang
            )
            self._outbox.pass_on(replace(receipt, notes=[note]))

    def _feed(self, part: orders.Feed) -> list[Step]:
        """A feed for which the street has no room is refused whole."""
        state, pending = self._state, self._state.pending_order
        if part.total and state.street + part.total > orders.MOST_ON_STREET:
            pending.refused, count = True, Words("orders", pending.lang).count
            most, total = count(orders.MOST_ON_STREET), count(part.total)
            self._note("fed.full", most=most, waiting=count(state.street), total=total)
        if pending.refused:
            if part.last:
                self.reply("refused")
            return []
        pending.notes += part.warnings
        self._den.town.remember(part.players)
        self._outbox.send(commands.Arrive(part.players))
        return ["confirm_feed"] if part.last else []

    def _after_arrival(self) -> list[Step]:
        self._mention("fed.banned", self._state.pending_order.banned)
        return ["reply"] if self._state.is_open else ["count_waiting", "open_day"]

    def _invite(self, order: orders.Invite) -> list[Step]:
        name, pending = order.name, self._state.pending_order
        if name_key(name) in self._den.town.people:
            return self._refuse("invite.taken", name=name)
        if self._state.street >= orders.MOST_ON_STREET or not self._invitees.has_room:
            return self._refuse("invite.full", most=MOST_INVITEES)
        pending.name, pending.invitee = name, Invitee(name, order.token_hash, order.wallet)
        self._outbox.send(commands.Arrive([Person(name, order.wallet, PERSON)]))
        return ["confirm_invite"]

    def _refuse(self, key: str, **fields: object) -> list[Step]:
        self._note(key, **fields)
        self.reply("unknown_name")
        return []

    def _hire(self, order: orders.HireDealers) -> None:
        state = self._state
        new = [hire.name for hire in order.staff if self._den.hire(hire)]
        self._note("hired", count=len(new))
        if known := len(order.staff) - len(new):
            self._note("hired.already", count=known)
        minimum = self._den.next_rules.min_till
        low = [hire.name for hire in order.staff if hire.till is not None and hire.till < minimum]
        shut = [name for name in new if state.is_open and name not in state.tables]
        for key, names in (("hired.low_till", low), ("hired.unfunded", shut)):
            self._mention(key, Mention(len(names), names[:NAMES_IN_A_RECEIPT]))

    def _fetch(self, name: str) -> None:
        """If this player is inside, bring them to `to_eject`."""
        key = name_key(name)
        for player in self._den.standing:
            if name_key(player.name) == key:
                self._state.to_eject.append(self._den.standing.take(player.name))
                return
        for table in self._state.tables.values():
            for seated in table.seated:
                if name_key(seated) == key:
                    self._outbox.send(commands.Unseat(table.name, seated))

    def _mention(self, key: str, mention: Mention) -> None:
        if mention.count:
            words = Words("orders", self._state.pending_order.lang)
            self._note(key, names=words.some(mention.names, NAMES_IN_A_RECEIPT, mention.count))

    def _note(self, key: str, **fields: object) -> None:
        pending = self._state.pending_order
        pending.notes.append(say("orders", key, pending.lang, **fields))
