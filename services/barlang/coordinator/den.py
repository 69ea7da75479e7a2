"""The steps of a day. A step may send commands, and the next one sees the answers."""

from msgspec.structs import asdict, replace
from mypy_extensions import mypyc_attr

from barlang.coordinator.outbox import Outbox
from barlang.coordinator.state import DenState, PendingOrder, Step, TableSummary
from barlang.coordinator.town import Town
from barlang_shared.game.chance import Chance, derive_chance, whim
from barlang_shared.game.guard import StrategyError
from barlang_shared.game.money import CENT, Money
from barlang_shared.game.names import name_key
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, TICK_MINUTES, Hire, Rules, Terms
from barlang_shared.game.strategy import Seat
from barlang_shared.messages import commands
from barlang_shared.messages import events as ev
from barlang_shared.messages.orders import in_parts
from barlang_shared.tracked_dict import TrackedDict


@mypyc_attr(allow_interpreted_subclasses=True)
class Den:
    """KartyaBarlang: the clock, the reserve, the staff, and the players who are standing."""

    def __init__(
        self,
        state: DenState,
        staff: TrackedDict[Hire],
        standing: TrackedDict[Player],
        town: Town,
        next_rules: Rules,
    ) -> None:
        self.state, self.staff, self.standing, self.town = state, staff, standing, town
        self.next_rules = next_rules
        """Those by which the next day will open."""
        self.outbox = Outbox(state)
        # Read only by the step that follows the answer, in the same commit, so it is not stored.
        self._enough_waiting = False

    def begin_tick(self) -> list[Step]:
        """napiMenet. A day is these steps over and over, until `play` finds that it has ended."""
        return ["close_low_tables", "let_in", "play", "show_out", "next_tick"]

    def begin_closing(self, ending: ev.Ending) -> list[Step]:
        self.state.ending = ending
        return ["close_tables", "send_home", "pay_wages", "close_day"]

    def begin_morning(self) -> list[Step]:
        """The town's guests join the street, and the next day in a row opens."""
        antes = (Terms.within(self.next_rules, ante=hire.ante).ante for hire in self.staff)
        for players in in_parts(self.town.morning(self.state, min(antes, default=0))):
            self.outbox.send(commands.Arrive(players))
        return ["count_waiting", "open_next_day"]

    def count_waiting(self) -> None:
        self.outbox.send(commands.CountWaiting())

    def open_next_day(self) -> None:
        self.state.pending_order = PendingOrder()  # The morning's arrivals belong to no order.
        if obstacle := self.open_day():
            self.state.outcome = "no_guests" if obstacle == "too_few_players" else "no_funds"

    def close_low_tables(self) -> None:
        min_till = self.state.rules.min_till
        for table in self.state.tables.values():
            if table.till < min_till:
                self.outbox.send(commands.CloseTable(table.name, "low_till"))

    def let_in(self) -> None:
        state = self.state
        places = state.rules.capacity - state.inside
        if places > 0 and state.queued and state.tables and state.tick < state.rules.ticks:
            self.outbox.send(commands.Admit(places, state.rules.strategy))

    def play(self) -> list[Step] | None:
        """jatek. Offer the free seats and have every table play, unless the day is over."""
        state = self.state
        if ending := self._ending():
            return self.begin_closing(ending)
        chance = derive_chance(state.seed, state.day, state.tick, "den")
        credit = state.reserve // len(state.tables) // CENT * CENT
        offers = {name: self.offer_seats(table, chance) for name, table in state.tables.items()}
        for name, newcomers in offers.items():
            self.outbox.send(commands.PlayRound(name, newcomers, credit))
        return None

    def offer_seats(self, table: TableSummary, chance: Chance) -> list[Player]:
        """setalgat. Those standing stroll past a table, longest first, until it is full."""
        newcomers: list[Player] = []
        seated, rules = table.seated, self.state.rules
        if len(seated) == rules.seats or not self.standing:
            return newcomers
        self.outbox.log(ev.SeatOffered(table.name, rules.seats - len(seated)))
        terms = Terms.within(rules, ante=table.ante, card_price=table.card_price)
        for player in self.standing:
            team = player.own_team()
            seat = Seat(
                wallet=player.wallet,
                brought=player.brought,
                ante=table.ante,
                card_price=table.card_price,
                others=len(seated),
                referee=table.referee,
                whim=whim(chance),
                terms=terms,
                table=table.name,
                partners=list(table.teams.values()).count(team) if team else 0,
            )
            try:
                if player.wants_to_sit(seat):
                    newcomers.append(player)
                    seated.append(player.name)
                    if team:
                        table.teams[player.name] = team
                    if len(seated) == rules.seats:
                        break
            except StrategyError as failure:
                self.outbox.log(ev.StrategyFailed.of(failure, table.name, player.name))
        for player in newcomers:
            self.standing.take(player.name)
        return newcomers

    def show_out(self) -> None:
        """Eject the cheats, and send home whoever can pay no open table's ante."""
        bankrupt = []
        if self.standing and self.state.tables:
            ante = min([table.ante for table in self.state.tables.values()])
            bankrupt = [player for player in self.standing if player.wallet < ante]
        self.see_out(bankrupt, "bankrupt")

    def next_tick(self) -> None:
        self.outbox.seal()
        self.state.tick += 1

    def close_tables(self) -> None:
        for name in self.state.tables:
            self.outbox.send(commands.CloseTable(name, "closing"))

    def send_home(self) -> None:
        self.see_out(list(self.standing), "closing")

    def pay_wages(self) -> None:
        """To everyone on the staff, as far as the reserve goes."""
        if due := self.state.rules.payroll(self.staff):
            paid = min(due, self.state.reserve)
            self.state.reserve -= paid
            self.outbox.log(ev.WagesPaid(paid, due - paid))
            if paid < due:
                self.state.outcome = "unpaid_wages"

    def close_day(self) -> None:
        state = self.state
        self.outbox.log(ev.DayClosed(state.reserve, state.ending))
        self.outbox.seal()
        state.is_open, state.day, state.tick = False, state.day + 1, 0
        if self.town.calendar.days > 1:
            state.days_in_a_row += 1

    def see_out(self, going_home: list[Player], reason: ev.LeavingReason) -> None:
        """Hand security those to be ejected, and tell it who goes home."""
        state = self.state
        if not (going_home or state.to_eject):
            return
        self.outbox.send(commands.ShowOut(state.to_eject, [player.name for player in going_home]))
        state.inside -= len(state.to_eject) + len(going_home)
        state.to_eject = []
        for player in going_home:
            self.standing.take(player.name)
            self.town.come_home(player)
            self.outbox.log(ev.PlayerLeft(player.name, player.send_home(), reason))

    def hire(self, hire: Hire) -> bool:
        """biroBelep. A new dealer (True) opens at once. New terms hold from the next day."""
        known = self.staff.get(name_key(hire.name))
        if known:
            hire = replace(hire, name=known.name)
        self.staff.add(name_key(hire.name), hire)
        self.outbox.log(ev.DealerHired(hire.name, hire.referee))
        if self.state.is_open and not known:
            self._open_table(hire, self._free_reserve())
        return not known

    def dismiss(self, hire: Hire) -> None:
        self.staff.take(name_key(hire.name))
        self.outbox.log(ev.DealerDismissed(hire.name))
        if hire.name in self.state.tables:
            self.outbox.send(commands.CloseTable(hire.name, "dismissed"))

    def open_day(self) -> ev.Obstacle | None:
        """Open the day, or return what keeps it from opening. `count_waiting` comes first."""
        state, rules = self.state, self.next_rules
        if obstacle := self._obstacle():
            self.outbox.log(ev.OpeningRefused(obstacle))
            return obstacle
        state.is_open, state.rules = True, rules
        hours = rules.ticks * TICK_MINUTES / 60
        self.outbox.log(
            ev.DayOpened(
                format=ev.LOG_FORMAT,
                seed=state.seed,
                reserve=state.reserve,
                hours=int(hours) if hours.is_integer() else hours,
                **asdict(rules),
            )
        )
        for hire in self.staff:
            self._open_table(hire, state.reserve)
        return None

    def hear_door(self, answer: commands.DoorAnswer) -> None:
        self.state.queued, self.state.street = answer.queued, answer.street
        self._enough_waiting = answer.enough
        self.state.inside += len(answer.admitted)
        for player in answer.admitted:
            self.standing.add(player.name, player)

    def hear_table(self, answer: commands.TableAnswer) -> None:
        state = self.state
        table = state.tables[answer.table]
        table.till = answer.till
        for player in answer.stood + answer.to_eject:
            table.seated.remove(player.name)
            table.teams.pop(player.name, None)
        for player in answer.stood:
            self.standing.add(player.name, player)
        state.to_eject += answer.to_eject
        if answer.closed:
            state.reserve += state.tables.pop(table.name).till

    def _obstacle(self) -> ev.Obstacle | None:
        if not self.staff:
            return "no_dealers"
        if all(_till_of(hire, self.next_rules) > self.state.reserve for hire in self.staff):
            return "no_funds"
        return None if self._enough_waiting else "too_few_players"

    def _ending(self) -> ev.Ending | None:
        state = self.state
        if not state.tables:
            return "no_dealers"
        if state.tick >= state.rules.ticks:
            return "time"
        return "too_few_players" if state.inside < MIN_PLAYERS else None

    def _free_reserve(self) -> Money:
        """The reserve, less what it must pay into overdrawn tills at the next tick."""
        return self.state.reserve + sum(min(0, table.till) for table in self.state.tables.values())

    def _open_table(self, hire: Hire, funds: Money) -> None:
        state, rules = self.state, self.state.rules
        till = _till_of(hire, rules)
        if till > funds:
            self.outbox.log(ev.TableUnfunded(hire.name, till))
            return
        terms = Terms.within(rules, ante=hire.ante, card_price=hire.card_price)
        state.reserve -= till
        state.tables[hire.name] = TableSummary(
            hire.name, hire.referee, till, terms.ante, terms.card_price
        )
        self.outbox.send(commands.OpenTable(hire.name, hire.referee, till, terms, state.seed))


def _till_of(hire: Hire, rules: Rules) -> Money:
    return rules.till if hire.till is None else hire.till
