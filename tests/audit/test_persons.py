"""A person may go home between two ticks, and nobody else may."""

from unittest.mock import patch

import pytest

from barlang.audit import Fault, audit
from barlang_shared.game.money import exact, from_dollars
from barlang_shared.game.person import Person, RoundChoices
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import PERSON
from barlang_shared.messages.orders import Ban, Feed
from tests.audit.dens import log_of
from tests.support.dens import Played, charter, honest, rules

WALLET = 50


def den_with(person_is):
    """After one tick, in which Ada has paid nothing."""
    ada, others = (
        Person("Ada", from_dollars(WALLET), PERSON),
        [honest("Bob"), honest("Cy"), honest("Di")],
    )
    players = {"seated": [ada, *others], "standing": [*others[:2], ada]}.get(person_is, others)
    played = Played(players, charter(staff=[Hire("Kiss")]), rules(capacity=3, seats=2))
    if person_is in ("waiting", "banned"):
        played.order(Feed([ada]))
    if person_is == "banned":
        played.order(Ban("Ada"))
    with patch.object(Person, "only_table", "another" if person_is == "standing" else ""):
        played.batches += played.den.play_tick(lambda *_: RoundChoices(["pass"]))
    return played.events()


def followed_by(records, *events):
    return log_of([*records, *({"seq": 0, "day": 1, "tick": 1} | event for event in events)])


def left(reason, player="Ada", wallet=WALLET):
    return {"type": "player_left", "player": player, "wallet": str(wallet), "reason": reason}


def stood(player="Ada"):
    return {"type": "player_stood", "table": "Kiss", "player": player, "reason": "choice"}


@pytest.mark.parametrize(
    ("person_is", "events"),
    [
        ("seated", [stood(), left("choice")]),
        ("standing", [left("choice")]),
        ("waiting", [left("gave_up")]),
        ("banned", [left("gave_up")]),
    ],
)
def test_a_person_goes_home_with_their_wallet_and_may_come_again(person_is, events):
    again = {"type": "player_arrived", "player": "Ada", "wallet": "7", "cheater": False}
    account = audit(followed_by(den_with(person_is), *events, again))
    assert exact(account.gone_home) == str(WALLET)
    held = account.reserve + account.on_tables + account.in_wallets
    assert account.came_in == held + account.gone_home


@pytest.mark.parametrize(
    ("person_is", "events", "cause"),
    [
        ("seated", [left("choice")], "stands up first"),
        ("seated", [stood(), left("choice", wallet=51)], "takes their wallet"),
        ("seated", [left("gave_up")], "is not waiting"),
        ("seated", [left("choice", "Bob")], "only a person"),
        ("waiting", [left("choice")], "is not inside"),
        ("waiting", [left("gave_up"), left("gave_up")], "is not waiting"),
    ],
)
def test_any_other_leaving_is_a_fault(person_is, events, cause):
    with pytest.raises(Fault, match=cause):
        audit(followed_by(den_with(person_is), *events))
