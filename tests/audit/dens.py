"""Real logs of hard-pressed dens, each from a seed: odd terms, odd players, and many orders."""

import json
from functools import cache
from random import Random
from unittest.mock import patch

import msgspec

from barlang.dealer.preview import preview
from barlang.dealer.tables import Tables
from barlang.local import LocalDen
from barlang_shared.game.money import from_dollars
from barlang_shared.game.person import Person, RoundChoices
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Charter, Hire, Rules
from barlang_shared.game.strategy import PERSON, STRATEGIES, Guarded, Strategy
from barlang_shared.messages.commands import PlayRound, Unseat
from barlang_shared.messages.log import encode_lines, number
from barlang_shared.messages.orders import Ban, CloseDay, Dismiss, Feed, HireDealers, OpenDay, Unban
from tests.support.dens import rules


class Greedy(Strategy):
    """Empties the deck when cards are free."""

    def buys(self, turn):
        return True


class Swapper(Strategy):
    def buys(self, turn):
        return False

    def swaps(self, turn):
        return min(turn.cards)


class Idle(Strategy):
    """Keeps two cards, so that a cheater's lie is a natural and the bank must pay."""

    def buys(self, turn):
        return False


class Broken(Strategy):
    def sits(self, view):
        if view.whim < 0.1:
            raise KeyError
        return "maybe" if view.whim < 0.2 else view.whim < 0.9

    joins = lies = sits

    def buys(self, turn):
        return turn.total < 14 and self.sits(turn)

    def swaps(self, turn):
        return 99 if turn.whim > 0.7 else None

    def leaves(self, seat):
        return not self.sits(seat)


ODD_STRATEGIES = {
    kind.__name__.lower(): Guarded(kind()) for kind in (Greedy, Swapper, Idle, Broken)
}
NAMES = [
    f"{name}{mark}" for name in ("Ada", "Ödön", "Ilka", 'Ő":ze') for mark in ("", " (2)", " B")
]
DEALERS = ["Kiss", "Tóth", "Szabó", "Révész"]


class FailingTables(Tables):
    """Now and then, a table does what a worker does with a command that raised."""

    def __init__(self, random, rate):
        self._random, self._rate = random, rate

    def handle(self, command, log, answers=None):
        rate = {PlayRound: self._rate, Unseat: self._rate * 10}.get(type(command), 0)
        if self._random.random() < rate:
            return self.abandon(command, log)
        return super().handle(command, log, answers)


class HardTimes:
    def __init__(self, seed):
        self._seed, self._random = seed, Random(seed)
        self._pick = self._random.choice
        self._has_persons = seed % 7 == 6
        self._cheaters = self._pick([0.2, 0.9])
        self._strategies = self._pick(
            [["idle"], ["greedy", "swapper"], ["", "odds", "timid", "bold", *ODD_STRATEGIES]]
        )

    def batches(self, steps):
        staff = tuple(map(self._hire, DEALERS[: self._pick([0, 1, 2, 3, 3])]))
        charter = Charter(self._seed, self._money(20, 31.07, 500), staff)
        with patch("barlang.local.opening_orders", return_value=[]):  # It starts closed and empty.
            den = LocalDen(charter, self._rules(), [])
        den.tables = FailingTables(self._random, self._pick([0, 0.05]))
        yield from den.opening
        for _ in range(steps):
            if den.coordinator.state.is_open and self._random.random() < 0.75:
                yield from den.play_tick(self._consult if self._has_persons else None)
            else:
                if self._random.random() < 0.2:  # As a restart with other settings does.
                    den.coordinator.den.next_rules = self._rules()
                yield from den.take(self._order())

    def _consult(self, dealer, command):
        seated = dealer.seats + command.newcomers
        answers = RoundChoices(
            [], [player.name for player in seated if self._random.random() < 0.2]
        )
        while question := preview(dealer, command, answers).question:
            answers.choices.append(self._pick(question.choices))
        return answers

    def _money(self, *dollars):
        return from_dollars(str(self._pick(dollars)))

    def _rules(self):
        return Rules(
            capacity=self._pick([2, 5, 9, 20]),
            till=self._money(2, 10, 10),
            min_till=self._money(0, 2),
            ante=self._money(0, 2.5, 5, 5),
            card_price=self._money(0, 0.01, 3),
            swap_price=self._money(0, 10),
            cheat_rate=self._pick([0.0, 0.3, 1.0, 1.0]),
            ticks=self._pick([1, 7, 30]),
            strategy="sensible",
            **(self._house_rules() if self._seed % 3 == 2 else {}),
        )

    def _house_rules(self):
        return {
            "seats": self._pick([2, 3, 4]),
            "stop_at_bust": self._pick([False, True]),
            "rake": self._pick([0.0, 0.035, 0.5]),
            "match_cap": self._pick([None, self._money(0, 4)]),
            "dealer_wage": self._money(0, 3),
            "referee_wage": self._pick([None, self._money(0, 50)]),
        }

    def _hire(self, name):
        terms = [self._pick([None, None, self._money(0, 1, 7.5, 40)]) for _ in range(3)]
        return Hire(name, self._random.random() < 0.3, *terms)

    def _player(self):
        kind = Cheater if self._random.random() < self._cheaters else Player
        wallet = self._money(0, 6, 17.35, 60, 60)
        if self._has_persons and self._random.random() < 0.5:
            return Person(self._spell(NAMES), wallet, PERSON)
        return kind(self._spell(NAMES), wallet, self._pick(self._strategies))

    def _spell(self, names):
        return self._pick([str, str, str.upper])(self._pick(names))

    def _order(self):
        return self._pick(
            [
                *[Feed([self._player() for _ in range(self._pick([1, 6, 12]))])] * 3,
                *[HireDealers([self._hire(self._spell(DEALERS))])] * 2,
                *[Unban(self._spell(NAMES))] * 3,
                *[Ban(self._spell(NAMES))] * 2,
                Dismiss(self._spell(DEALERS)),
                OpenDay(),
                CloseDay(),
            ]
        )


def play(seed, steps=100):
    # Not registered for good: other tests go through every strategy that is.
    with patch.dict(STRATEGIES, ODD_STRATEGIES):
        return encode_lines(number(HardTimes(seed).batches(steps)))


hard_log = cache(play)


@cache
def ordinary_log(seed=7, ticks=20):
    players = [
        (Player if n % 4 else Cheater)(f"Guest {n}", from_dollars(20 + 3 * n)) for n in range(30)
    ]
    staff = (Hire("Kiss", referee=True), Hire("Tóth"), Hire("Szabó"))
    charter = Charter(seed, from_dollars(1000), staff)
    return encode_lines(number(LocalDen(charter, rules(10, ticks, 0.5), players).batches()))


def records_of(log):
    return [json.loads(line) for line in log.splitlines()]


def log_of(records):
    """With the seqs in order, so that no gap gives an edit away."""
    numbered = (record | {"seq": seq} for seq, record in enumerate(records, 1))
    return msgspec.json.Encoder().encode_lines(numbered)
