"""Chance, derived from where and when it is needed.

No generator state is stored, so any process, after any crash, plays a step the same way. A hash
is also cheaper to start than `random.Random`, and does not change with the Python version.
"""

from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import chain
from struct import Struct
from typing import Final

# Each call gives a whole number in range(ROLLS).
Chance = Callable[[], int]
ROLLS: Final = 1 << 32
_PER_ROLL: Final = 1 / ROLLS  # Exact, being a power of two.

_sixteen_rolls: Final = Struct("<16I").unpack


def derive_chance(seed: int, day: int, tick: int, owner: str) -> Chance:
    return chain.from_iterable(_blocks(f"{seed}/{day}/{tick}/{owner}".encode())).__next__


def whim(chance: Chance) -> float:
    """A random number from 0 up to 1, for a strategy's decision."""
    return chance() * _PER_ROLL


def _blocks(block: bytes) -> Iterator[tuple[int, ...]]:
    while True:
        block = blake2b(block).digest()
        yield _sixteen_rolls(block)
