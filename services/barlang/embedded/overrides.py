"""The files' people, with more or fewer dealers, referees or cheaters.

Those whom the file marks come first, so its own number changes nothing, and a larger number only
adds to a smaller one. The seed has no part in it: `barlang run` can repeat the choice.
"""

from fractions import Fraction
from itertools import count, islice

from msgspec.structs import replace

from barlang_shared.errors import BadInput
from barlang_shared.game.names import name_key
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire

# Steps of the golden ratio around a circle leave no stretch of the queue without its share.
_CIRCLE = 1 << 32
_GOLDEN_STEP = 2_654_435_769


def with_dealers(staff: list[Hire], n: int) -> list[Hire]:
    """The first of the file. Beyond its end come plain dealers, on the den's own terms."""
    taken = {name_key(hire.name) for hire in staff}
    names = (f"Dealer {number}" for number in count(len(staff) + 1))
    more = (Hire(name) for name in names if name_key(name) not in taken)
    return [*staff[:n], *islice(more, max(0, n - len(staff)))]


def with_referees(staff: list[Hire], n: int) -> list[Hire]:
    if not 0 <= n <= len(staff):
        raise BadInput(
            f"there cannot be {n} referees on a staff of {len(staff)}: "
            f"choose 0 to {len(staff)}, or list more dealers"
        )
    chosen = set(sorted(range(len(staff)), key=lambda place: not staff[place].referee)[:n])
    return [replace(hire, referee=place in chosen) for place, hire in enumerate(staff)]


def with_cheaters(players: list[Player], share: float) -> list[Player]:
    """The share is rounded to whole players, a half upwards."""
    if not 0 <= share <= 1:
        raise BadInput(f"the share of cheaters is {share:g}: give one from 0 to 1, such as 0.25")
    cheaters = int(Fraction(str(share)) * len(players) + Fraction(1, 2))
    order = sorted(
        range(len(players)),
        key=lambda place: (not players[place].cheater, (place + 1) * _GOLDEN_STEP % _CIRCLE),
    )
    chosen = set(order[:cheaters])
    return [
        (Cheater if place in chosen else Player)(player.name, player.wallet, player.strategy)
        for place, player in enumerate(players)
    ]
