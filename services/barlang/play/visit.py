"""One visit to a den in this process, which opens for the person and closes when they leave."""

import shlex
from pathlib import Path

from barlang.aggregator.writer import LogWriter
from barlang.coordinator.state import TableSummary
from barlang.dealer.dealer import Dealer
from barlang.dealer.preview import has_person, preview
from barlang.local import LocalDen
from barlang.play.guest import Intent, TerminalGuest
from barlang.play.menu import MenuItem
from barlang.play.terminal import DIM, RED, YELLOW, Terminal
from barlang_shared.errors import BadInput
from barlang_shared.game.person import Person, RoundChoices
from barlang_shared.game.player import Player
from barlang_shared.game.rules import TICK_MINUTES, Charter, Rules
from barlang_shared.game.strategy import PERSON
from barlang_shared.log.reader import den_in
from barlang_shared.messages import events as ev
from barlang_shared.messages.commands import PlayRound
from barlang_shared.messages.orders import CloseDay
from barlang_shared.messages.seats import TableView
from barlang_shared.wording import Words
from barlang_shared.wording.figures import dollars

_DEN_ID = "play"
_MOST_TABLES_LISTED = 12
# A wait goes by in silence for so many ticks, and then the person is asked again.
_WAIT_FOR_A_SEAT = 15
_WAIT_FOR_RIVALS = 5


def visit(
    person: Player,
    others: list[Player],
    charter: Charter,
    rules: Rules,
    log_dir: Path,
    say: Words,
    shows_advice: bool,
) -> None:
    """Raises BadInput, before the log folder is touched, if the person could not play."""
    den = LocalDen(charter, rules, [Person(person.name, person.wallet, PERSON), *others])
    if person.wallet < (ante := min(table.terms.ante for table in den.tables.values())):
        raise BadInput(
            f"{dollars(person.wallet)} does not pay the lowest ante, {dollars(ante)}: "
            "bring more with --money"
        )
    # Another den may only be resting, and could not go on if its log were moved aside.
    while den_in(log_dir) not in (None, _DEN_ID):
        log_dir /= _DEN_ID
    with Terminal() as terminal, LogWriter(log_dir, _DEN_ID, say.lang) as log:
        guest = TerminalGuest(person.wallet, terminal, say, shows_advice)
        guest.welcome(person.name, rules)
        _Visit(den, guest, log).play_day()
        guest.tell_result()
        terminal.tell()
        terminal.tell(say("log", seed=charter.seed), DIM)
        terminal.line(f"  barlang replay {shlex.quote(str(log_dir))}")


class _Visit:
    """Adds to a seat what only a den of one's own allows: choosing a table, and changing it."""

    def __init__(self, den: LocalDen, guest: TerminalGuest, log: LogWriter) -> None:
        self._den, self._state, self._log = den, den.coordinator.state, log
        self._guest, self._terminal, self._say = guest, guest.terminal, guest.say
        self._person = next(each for each in den.security.queue if isinstance(each, Person))
        self._is_seated = self._is_waiting = self._is_out = False
        self._ticks_waited = 0
        self._intent: Intent | None = None
        """For the next round. It is asked as this one ends, which is when players stand up."""

    def play_day(self) -> None:
        den, batches = self._den, self._den.opening
        while True:
            for entry in self._log.add(*batches):
                self._notice(entry.event)
            self._log.flush()
            den.check_strategies()
            if not self._state.is_open:
                return
            if not (self._is_seated or self._has_left):
                self._look_for_a_table()
            batches = den.take(CloseDay()) if self._has_left else den.play_tick(self._consult)

    @property
    def _has_left(self) -> bool:
        return self._is_out or self._terminal.has_left

    def _notice(self, event: ev.Event) -> None:
        """What befalls the person outside a round."""
        match event:
            case ev.PlayerEjected(player=self._person.name):
                self._is_out = True
                self._terminal.tell(self._say("ejected"), RED)
            case ev.PlayerLeft(player=self._person.name, reason="bankrupt"):
                self._is_out = True
                self._terminal.tell(self._say("bankrupt"), YELLOW)
            case ev.TableClosed(table=self._person.only_table, reason="low_till"):
                if self._is_seated or self._is_waiting:
                    self._terminal.tell(self._say("table_closed"), YELLOW)
                self._is_seated = self._is_waiting = False
            case ev.DayClosed() if event.reason != "ordered":
                self._terminal.tell(self._say(f"closed.{event.reason}"), YELLOW)

    def _consult(self, dealer: Dealer, command: PlayRound) -> RoundChoices:
        decided, name = RoundChoices(), self._person.name
        if not has_person(dealer, command):
            return decided
        if not self._is_seated:
            self._is_waiting, self._ticks_waited, self._intent = False, 0, None
        while True:
            view = preview(dealer, command, decided).views[name]
            self._guest.see(view)
            if view.question is None:
                break
            if view.question.kind == "join":
                self._intent = self._intent or self._guest.choose_intent(view, may_change=True)
                decided.choices.append("play" if self._intent == "join" else "pass")
            else:
                decided.choices.append(self._guest.answer(view, view.question))
        self._is_seated = not (view.me.stood or self._gives_up_the_seat(view))
        return decided if self._is_seated else RoundChoices(decided.choices, leaving=[name])

    def _gives_up_the_seat(self, view: TableView) -> bool:
        guest, intent, self._intent = self._guest, self._intent, None
        self._ticks_waited = 0 if view.hands else self._ticks_waited + (intent is None)
        if intent == "change":
            return True
        if view.hands and view.tick + 1 < self._state.rules.ticks:
            self._intent = guest.choose_intent(view, may_change=True)
        if self._ticks_waited < _WAIT_FOR_RIVALS:
            return self._intent == "change"
        menu, question = guest.menu, self._say("ask.wait", self._ticks_waited * TICK_MINUTES)
        self._ticks_waited, guest.narrator.has_just_joked = 0, False
        choices = [menu.choice(False, "wait"), menu.choice(True, "change")]
        return menu.ask(question, [*choices, menu.choice(None, "home")], True) is not False

    def _look_for_a_table(self) -> None:
        state, say = self._state, self._say
        if not state.tables or state.tick >= state.rules.ticks:
            return
        if self._is_waiting:
            self._ticks_waited += 1
            if self._ticks_waited == 1:
                self._terminal.tell(say("waiting", table=self._person.only_table), DIM)
            if self._ticks_waited < _WAIT_FOR_A_SEAT:
                return
            self._terminal.tell(say("waited", self._ticks_waited * TICK_MINUTES))
        self._person.only_table = self._choose_table() or ""
        self._is_waiting, self._ticks_waited = True, 0

    def _choose_table(self) -> str | None:
        say, seats, wallet = self._say, self._state.rules.seats, self._person.wallet

        def appeal(table: TableSummary) -> tuple[bool, ...]:
            """A referee's table is preferred, since the advice assumes honest rivals."""
            is_new, has_room = table.name != self._person.only_table, len(table.seated) < seats
            return is_new, has_room and bool(table.seated), has_room, table.referee

        def label(table: TableSummary) -> str:
            free = seats - len(table.seated)
            return say(
                "table.own_prices" if has_own_prices else "table",
                table=table.name,
                role=say("referee" if table.referee else "dealer"),
                seats=say("table.free", free, seats=seats) if free else say("table.full"),
                ante=say.dollars(table.ante),
                card_price=say.dollars(table.card_price),
            )

        tables = [table for table in self._state.tables.values() if table.ante <= wallet]
        has_own_prices = len({(table.ante, table.card_price) for table in tables}) > 1
        best = sorted(tables, key=appeal, reverse=True)[:_MOST_TABLES_LISTED]
        choices = [
            MenuItem(table.name, [str(number)], label(table))
            for number, table in enumerate((table for table in tables if table in best), 1)
        ]
        question = say("ask.table", wallet=say.dollars(wallet))
        return self._guest.menu.ask(question, choices, best[0].name)
