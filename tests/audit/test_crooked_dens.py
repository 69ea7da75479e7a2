"""Dens that break one rule, and keep tidy books of it: no line disagrees with another."""

from types import SimpleNamespace

import pytest

from barlang.audit import Fault, audit
from barlang.coordinator.den import Den
from barlang_shared.game.hand import NATURAL, strength
from barlang_shared.game.names import name_key
from barlang_shared.game.player import Cheater
from barlang_shared.messages import commands
from tests.audit.dens import play

DEALER = "barlang.dealer.dealer"
ROUND = "barlang.dealer.round"
RULES = "barlang_shared.game.rules"
SECURITY = "barlang.security.security"
DEN = "barlang.coordinator.den"
PLAYER = "barlang_shared.game.player"


def lie_with_three_cards(self, chance, rate, declare=Cheater.declare):
    total = declare(self, chance, rate)
    return total if total == self.total else 22


def admit_one_more(places, strategy):
    return commands.Admit(places + 1, strategy)


CROOKED = {
    "a referee who believes": ({f"{DEALER}.Referee.believes": lambda *_: True}, "every lie"),
    "a dealer who checks": (
        {f"{DEALER}.Dealer.believes": lambda _, player, total: total == player.total},
        "cheat_caught stands where",
    ),
    "a fat deck": ({f"{DEALER}.COPIES_PER_PLAYER": 3}, "no such card left"),
    "a thin deck": ({f"{DEALER}.COPIES_PER_PLAYER": 1}, "still has cards"),
    "cards for the bust": ({f"{ROUND}.BEST_TOTAL": 99}, "above 21"),
    "no rake": ({f"{RULES}.Terms.rake_of": lambda *_: 0}, "its share of a won pot"),
    "no cap": ({f"{RULES}.Terms.match_of": lambda _, prize: prize}, "best hands"),
    "no wages": ({f"{DEN}.Den.pay_wages": lambda _: None}, "the staff is paid"),
    "16 wins": ({"barlang_shared.game.hand.LOWEST_WINNING": 16}, "no hand wins|best hands"),
    "any 21 is a natural": (
        {f"{ROUND}.strength": lambda total, n: NATURAL if total == 21 else strength(total, n)},
        "best hands",
    ),
    "22 from three cards": ({f"{PLAYER}.Cheater.declare": lie_with_three_cards}, "this lie"),
    "lies at a rate of 0": (
        {f"{PLAYER}.Cheater.declare": lambda p, dice, _, lie=Cheater.declare: lie(p, dice, 1)},
        "cheat rate of 0",
    ),
    "no lies at a rate of 1": (
        {f"{PLAYER}.Cheater.declare": lambda player, *_: player.total},
        "cheat rate of 1",
    ),
    "a person who declares anything": (
        {"barlang_shared.game.person.Person.declare": lambda *_: 20},
        "this lie",
    ),
    "lies by the honest": ({f"{PLAYER}.Player.declare": lambda *_: 21}, "is honest"),
    "cards on tick": (
        {f"{PLAYER}.Player.wants_card": lambda _, turn: turn.total < 30},
        "cannot pay for a card",
    ),
    "swaps on tick": (
        {f"{PLAYER}.Player.card_to_swap": lambda _, turn: turn.cards[0]},
        "cannot pay for a swap",
    ),
    "seats for the broke": ({f"{PLAYER}.Player.wants_to_sit": lambda *_: True}, "pay the ante"),
    "the broke stay seated": ({f"{DEALER}.Dealer._see_off": lambda *_: None}, "the next ante"),
    "the broke stay in": (
        {f"{DEN}.Den.show_out": lambda den: den.see_out([], "bankrupt")},
        "no open table's ante",
    ),
    "one too many inside": (
        {f"{DEN}.commands": SimpleNamespace(**vars(commands) | {"Admit": admit_one_more})},
        "player_admitted stands where|player_refused stands where",
    ),
    "no bans at the door": (
        {f"{SECURITY}.Security.is_banned": lambda *_: False},
        "at the door is banned|too few players could",
    ),
    "bans spare namesakes": ({f"{SECURITY}.ban_key": name_key}, "banned|ban list"),
    "the pardoned lose their place": (
        {f"{SECURITY}.Security._find_pardoned": lambda _: []},
        "is next at the door|enough players could",
    ),
    "low tills stay open": ({f"{DEN}.Den.close_low_tables": lambda _: None}, "under the minimum"),
    "tills from thin air": ({f"{DEN}.Den._free_reserve": lambda _: 10**9}, "the reserve has"),
    "no seats at one table": (
        {
            f"{DEN}.Den.offer_seats": lambda den, table, dice, offer=Den.offer_seats: (
                offer(den, table, dice) if table.name == next(iter(den.state.tables)) else []
            )
        },
        "free seats are offered",
    ),
}


@pytest.mark.parametrize(("patches", "cause"), CROOKED.values(), ids=CROOKED)
def test_a_crooked_den_is_found_out(monkeypatch, patches, cause):
    for target, crooked in patches.items():
        if callable(crooked):  # The coordinator finds its steps by name.
            crooked.__name__ = target.rpartition(".")[2]
        monkeypatch.setattr(target, crooked)
    with pytest.raises(Fault, match=cause):
        for seed in range(60):
            audit(play(seed))
