from itertools import pairwise

import pytest

from barlang import play_day
from barlang.scenario import with_cheaters, with_referees
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import Hire
from tests.study.studies import FILES
from tests.support.dens import crowd, honest

STAFF = [Hire("A", till=1200), Hire("B", referee=True), Hire("C"), Hire("D", referee=True)]


def cheaters(players):
    return {place for place, player in enumerate(players) if player.cheater}


def test_referees_begin_with_the_files_own():
    chosen = ["".join(h.name for h in with_referees(STAFF, n) if h.referee) for n in range(5)]
    assert chosen == ["", "B", "BD", "ABD", "ABCD"]
    assert with_referees(STAFF, 2) == STAFF
    assert with_referees(STAFF, 4)[0].till == 1200


def test_a_larger_share_only_adds_cheaters():
    players = crowd(30)
    chosen = [cheaters(with_cheaters(players, n / 30)) for n in range(31)]
    assert [len(places) for places in chosen] == list(range(31))
    assert all(fewer < more for fewer, more in pairwise(chosen))
    assert with_cheaters(players, 1 / 3) == players


def test_cheaters_are_spread_along_the_queue():
    places = cheaters(with_cheaters([honest(f"P{n}") for n in range(100)], 0.2))
    assert all(3 <= len(places & set(range(n, n + 20))) <= 5 for n in range(0, 100, 20))


def test_half_a_player_is_rounded_up():
    assert len(cheaters(with_cheaters(crowd(50), 0.29))) == 15


@pytest.mark.parametrize("share", [-0.1, 1.5, float("nan")])
def test_an_impossible_share_is_refused(share):
    with pytest.raises(BadInput, match="cheaters is"):
        play_day(*FILES, cheaters=share)
