"""The strategy `ring`: partners who share their cards, and count their money as one purse.

What they pay stays among them as long as one of them wins, and the bank pays the whole pot again
for each further natural. So they swap for naturals, and one swells the pot when that may pay.
"""

from barlang_shared.game.hand import BEST_TOTAL, LOWEST_WINNING, Cards, strength
from barlang_shared.game.money import Money
from barlang_shared.game.odds import card_to_give_up
from barlang_shared.game.ring.courses import CARDS_FOR_A_HAND, HOPELESS, Course
from barlang_shared.game.ring.lookahead import Position, Teammate, best_course
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import Seat, Strategy, Turn


class Ring(Strategy):
    sees_partners = True

    def sits(self, seat: Seat) -> bool:
        return _is_ours(seat) or seat.whim < (0.5 if seat.partners else 0.1)

    def buys(self, turn: Turn) -> bool:
        if _is_swelling(turn):
            return True
        course = _course_at(turn)
        return turn.total < course.buys_below and course.most_cards > 0

    def swaps(self, turn: Turn) -> int | None:
        is_due = strength(turn.total, len(turn.cards)) < _course_at(turn).swaps_below
        return card_to_give_up(turn.cards) if is_due else None

    def leaves(self, seat: Seat) -> bool:
        """Those who stand are offered the first table with room, so small groups come together."""
        has_room = seat.terms is not None and seat.others + 1 < seat.terms.seats
        return seat.whim < (0.5 if not _is_ours(seat) else 0.1 if has_room else 0)


def _is_ours(seat: Seat) -> bool:
    """It takes three to work the trick, so a table with outsiders and fewer is no home."""
    return seat.partners >= min(seat.others, 2)


def _is_swelling(turn: Turn) -> bool:
    """Each card then pays as the last did, so there is nothing to weigh until a limit is near."""
    assert turn.terms is not None and turn.cards_left is not None
    return (
        turn.total >= HOPELESS
        and turn.cards_left > CARDS_FOR_A_HAND * turn.to_play + 1
        and turn.terms.match_of(turn.pot + 1) > turn.pot
    )


def _course_at(turn: Turn) -> Course:
    assert turn.terms is not None and turn.cards_left is not None
    position = Position(turn.terms, turn.rivals - len(turn.partners), turn.pot, turn.cards_left)
    cards = (HOPELESS,) if turn.total >= HOPELESS else tuple(sorted(turn.cards))
    teammates = [Teammate(cards, _rough(turn.wallet, turn.terms))]
    for partner in turn.partners:
        if partner.has_played:
            position = position.after(strength(sum(partner.cards), len(partner.cards)))
        else:
            teammates.append(Teammate(_typical(partner.cards), _rough(partner.wallet, turn.terms)))
    return best_course(position, tuple(teammates))[1]


# These two make many rounds look alike, so that most of the lookahead is found in its cache.


def _rough(wallet: Money, terms: Terms) -> Money:
    card, swap = terms.card_price, terms.swap_price
    steps = [swap + cards * card for cards in (80, 56, 36, 20, 8, 2, 0)] + [2 * card, card]
    return max([step for step in steps if step <= wallet], default=0)


def _typical(cards: Cards) -> Cards:
    """A natural, or else a hand that has the same chance of one, and wins or loses as it does."""
    if sum(cards) >= BEST_TOTAL:
        return (10, 11)
    return (8 if sum(cards) >= LOWEST_WINNING else 3, max(*cards, 9))
