"""The strategy `ring`: partners who share their cards, and count their money as one purse.

What they pay stays among them as long as one of them wins, and the bank pays the whole pot again
for each further natural. So they swap for naturals, and one swells the pot when that may pay.

The code is not told this trick. At each move it tries a few ways to play the turn, for this partner
and those yet to play, and takes what is worth most under the table's terms. It assumes an endless
deck, and outsiders who buy below 17.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import BEST_TOTAL, LOSING, LOWEST_WINNING, NATURAL, Cards, strength
from barlang_shared.game.money import Money
from barlang_shared.game.odds import WHOLE_POT, after_a_swap, card_to_give_up, share
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import Seat, Strategy, Turn

# Chances are whole numbers out of this many, so that no rounding differs between machines.
CERTAIN = len(CARDS) ** 8
# No swap can save a hand with this total.
HOPELESS = BEST_TOTAL + max(CARDS)
# Above every total. A course that buys below it buys only to swell the pot.
ANY_TOTAL = 10_000
# This many bought cards nearly always reach 17.
CARDS_FOR_A_HAND = 4


class Course(NamedTuple):
    """A way to play a turn: buy below a total, at most so many cards, then perhaps swap."""

    buys_below: int = 0
    most_cards: int = 0
    swaps_below: int = LOSING
    """A strength. Nothing is below LOSING, so the default never swaps."""


class TurnEnd(NamedTuple):
    """One way in which a course may end."""

    chance: int
    strength: int
    bought: int
    """The mean number of cards, rounded."""
    swapped: bool


class Teammate(NamedTuple):
    cards: Cards
    wallet: Money


class Position(NamedTuple):
    """A round between two turns, as the team sees it."""

    terms: Terms
    outsiders: int
    pot: Money
    cards_left: int
    naturals: int = 0
    strongest: int = LOSING

    def after(self, ending: int, bought: int = 0, swapped: bool = False) -> "Position":
        terms, outsiders, pot, cards_left, naturals, strongest = self
        if LOSING < ending < NATURAL and not outsiders:
            ending = LOWEST_WINNING  # Among partners alone, any winning total does as well.
        pot += bought * terms.card_price + swapped * terms.swap_price
        cards_left -= bought + swapped
        naturals += ending == NATURAL
        return Position(terms, outsiders, pot, cards_left, naturals, max(strongest, ending))

    def worth(self) -> int:
        """At the showdown: what the team wins, less the pot, times WHOLE_POT."""
        prize = self.pot - self.terms.rake_of(self.pot)
        if self.naturals:
            won = (prize + (self.naturals - 1) * self.terms.match_of(prize)) * WHOLE_POT
        else:
            won = prize * share(self.strongest, self.outsiders)
        return won - self.pot * WHOLE_POT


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
        """Partners at a half-empty table move on now and then, so that small groups merge."""
        has_room = seat.terms is not None and seat.others + 1 < seat.terms.seats
        return seat.whim < (0.5 if not _is_ours(seat) else 0.1 if has_room else 0)


def _is_ours(seat: Seat) -> bool:
    """Whether the table has only partners, or at least the three that the trick takes."""
    return seat.partners >= min(seat.others, 2)


def _is_swelling(turn: Turn) -> bool:
    """Whether a partner who has begun to swell the pot can simply buy on.

    The next card is worth as much as the last, until the deck runs low or the match is capped.
    """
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
    return _best_course(position, tuple(teammates))[1]


def _rough(wallet: Money, terms: Terms) -> Money:
    """The wallet rounded down to one of a few sizes, so that more rounds hit the cache."""
    card, swap = terms.card_price, terms.swap_price
    steps = [swap + cards * card for cards in (80, 56, 36, 20, 8, 2, 0)] + [2 * card, card]
    return max([step for step in steps if step <= wallet], default=0)


def _typical(cards: Cards) -> Cards:
    """One of a few hands that stands for these two cards, so that more rounds hit the cache.

    It has the same chance of a natural, and like them it wins or loses as it is.
    """
    if sum(cards) >= BEST_TOTAL:
        return (10, 11)
    return (8 if sum(cards) >= LOWEST_WINNING else 3, max(*cards, 9))


@lru_cache(maxsize=1 << 17)
def _best_course(position: Position, teammates: tuple[Teammate, ...]) -> tuple[int, Course]:
    """The round's worth to the team, and the first teammate's course that brings it."""
    if not teammates:
        return position.worth(), Course()
    teammate, later = teammates[0], teammates[1:]
    worths: dict[Course, int] = {}
    tried = set()
    for course in _courses(position, teammate.wallet, len(later)):
        if (ends := _ends(teammate.cards, course)) not in tried:
            tried.add(ends)
            worths[course] = sum(
                chance * _best_course(position.after(ending, bought, swapped), later)[0]
                for chance, ending, bought, swapped in ends
            )
    best = max(worths, key=worths.__getitem__)
    return worths[best] // CERTAIN, best


def _courses(position: Position, wallet: Money, later: int) -> Iterator[Course]:
    """The courses that the wallet and the deck allow, the plainest first, since it wins a tie."""
    terms = position.terms
    for swaps_below in (LOSING, LOWEST_WINNING, NATURAL):
        swaps = swaps_below > LOSING
        cards, money = position.cards_left - swaps, wallet - swaps * terms.swap_price
        if min(cards, money) < 0:
            return
        most = min(cards, money // terms.card_price) if terms.card_price else cards
        yield Course(swaps_below=swaps_below)
        yield Course(LOWEST_WINNING, min(most, CARDS_FOR_A_HAND), swaps_below)
        if terms.stop_at_bust:
            yield Course(BEST_TOTAL + 1, min(most, CARDS_FOR_A_HAND), swaps_below)
        elif swaps_below != LOWEST_WINNING and terms.card_price:
            if terms.match_cap is not None:
                most = min(most, -((position.pot - terms.match_cap) // terms.card_price))
            # Each later partner is left a card for a swap, or enough for a whole hand.
            for spared in (later, later * CARDS_FOR_A_HAND):
                if (swelling := min(most, cards - spared)) > 0:
                    yield Course(ANY_TOTAL, swelling, swaps_below)


def _ends(cards: Cards, course: Course) -> tuple[TurnEnd, ...]:
    swells = course.buys_below == ANY_TOTAL
    if sum(cards) >= HOPELESS or (swells and course.most_cards > CARDS_FOR_A_HAND):
        return (TurnEnd(CERTAIN, LOSING, swells * course.most_cards, course.swaps_below > LOSING),)
    return _ends_by_drawing(cards, course)


@lru_cache(maxsize=1 << 15)
def _ends_by_drawing(cards: Cards, course: Course) -> tuple[TurnEnd, ...]:
    chances: Counter[tuple[int, bool]] = Counter()
    bought: Counter[tuple[int, bool]] = Counter()
    for hand, chance in _after_buying(cards, course):
        held = strength(sum(hand), len(hand))
        swapped = held < course.swaps_below
        endings = after_a_swap(hand) if swapped else [held]
        for ending in endings:
            chances[ending, swapped] += chance // len(endings)
            bought[ending, swapped] += chance // len(endings) * (len(hand) - len(cards))
    return tuple(
        TurnEnd(chance, ending, (bought[ending, swapped] + chance // 2) // chance, swapped)
        for (ending, swapped), chance in chances.items()
    )


def _after_buying(cards: Cards, course: Course) -> Iterator[tuple[Cards, int]]:
    hands = Counter({cards: CERTAIN})
    for _ in range(course.most_cards):
        longer: Counter[Cards] = Counter()
        for hand, chance in hands.items():
            if sum(hand) >= course.buys_below:
                yield hand, chance
                continue
            for card in CARDS:
                longer[tuple(sorted((*hand, card)))] += chance // len(CARDS)
        hands = longer
    yield from hands.items()
