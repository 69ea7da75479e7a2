from collections import Counter

import pytest

from barlang_shared.log.rounds import RoundRecord
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import number
from tests.support.dens import HOUSE_RULES, Played, crowd, rules


def test_a_round_agrees_with_all_that_the_log_states():
    played = Played(crowd(30), day_rules=rules(ticks=60, capacity=12, **HOUSE_RULES)).finish()
    rounds, seen = {}, Counter()
    for event in (entry.event for entry in number(played.batches)):
        if isinstance(event, ev.RoundStarted):
            rounds[event.table] = RoundRecord.begin(event)
        if not (playing := rounds.get(getattr(event, "table", None))):
            continue
        playing.follow(event)
        if isinstance(event, ev.PlayerStopped):
            hand = playing.hands[event.player]
            assert (hand.total, hand.stake) == (event.total, event.stake)
        if isinstance(event, ev.RoundEnded):
            assert rounds.pop(event.table).pot == event.pot
            seen["rake_taken"] += playing.rake > 0
            for hand in playing.hands.values():
                seen["lie_told"] += hand.lied
                seen["cheat_caught"] += hand.caught
                seen["prize_paid"] += hand.prize is not None
    assert len(seen) == 4
    assert all(0 < count == len(played.events(kind)) for kind, count in seen.items())


def test_a_swapped_in_card_comes_last():
    played = RoundRecord.begin(ev.RoundStarted("T", ["Anna"], 0))
    for card in (5, 9, 5):
        played.follow(ev.CardDealt("T", "Anna", card, 0))
    played.follow(ev.CardSwapped("T", "Anna", old=5, new=7, price=10))
    hand = played.hands["Anna"]
    assert (hand.dealt, hand.cards, hand.profit) == ([5, 9, 5], [9, 5, 7], -10)


def test_a_card_for_a_stranger_to_the_round_is_out_of_place():
    with pytest.raises(KeyError):
        RoundRecord("T", {}).follow(ev.CardDealt("T", "Anna", 5, 0))
