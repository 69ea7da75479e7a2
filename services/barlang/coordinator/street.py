"""Turns the entries of the public `street` stream into feeds. docs/redis.md is the contract.

One commit deletes an entry and adds either its feed to the orders, or the receipt that refuses it.
So an entry counts exactly once.
"""

import time
from collections.abc import Callable

from barlang_shared.bus.commit import Commit
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.orders import publish_receipt
from barlang_shared.errors import BadInput
from barlang_shared.logger import logger
from barlang_shared.messages.orders import Order, Receipt

Fields = list[tuple[bytes, bytes]]

# A little over the largest file, so that a file just past its limit gets the file reader's message.
MOST_BYTES = 21 * 2**20
MOST_FIELDS = 16

# The oldest entry, without its fields if it is too large. XREAD would hand over an entry of any
# size, and fail on a key of another type. redis-py would drop a field that is given twice.
_FIRST = """
if redis.call('TYPE', KEYS[1]).ok ~= 'stream' then return {} end
local entry = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
if not entry then return {} end
local size = 0
for _, part in ipairs(entry[2]) do size = size + #part end
if size > tonumber(ARGV[1]) or #entry[2] > 2 * ARGV[2] then return {entry[1], {}} end
return entry
"""

# Gives the parts of an entry's feed, or raises BadInput.
ReadEntry = Callable[[Fields], list[Order]]


class StreetInbox:
    def __init__(self, bus: Bus, read_entry: ReadEntry | None) -> None:
        """Without `read_entry`, the stream is left alone."""
        self._bus, self._read_entry = bus, read_entry
        self._taken: tuple[bytes, list[Order] | Receipt] | None = None
        self._last_seen = time.monotonic()

    @property
    def unsettled(self) -> bool:
        return self._taken is not None

    def patience(self) -> float:
        """How long to wait before the next look: hardly at all while entries keep coming."""
        return (time.monotonic() - self._last_seen) / 4 if self._read_entry else float("inf")

    def take_next(self) -> None:
        bus, limits = self._bus, [MOST_BYTES, MOST_FIELDS]
        if self._read_entry and (entry := bus.run_script(_FIRST, [bus.keys.street], limits)):
            entry_id, flat = entry
            fields = list(zip(flat[::2], flat[1::2], strict=True))
            self._taken = entry_id, _judge(entry_id.decode(), fields, self._read_entry)
            self._last_seen = time.monotonic()

    def settle(self, commit: Commit) -> None:
        if self._taken:
            keys, (entry_id, outcome), self._taken = self._bus.keys, self._taken, None
            if isinstance(outcome, Receipt):
                publish_receipt(commit, keys, outcome)
            else:
                for part in outcome:
                    commit.send(keys.orders, part)
            commit.finish(keys.street, [entry_id])


def _judge(entry_id: str, fields: Fields, read_entry: ReadEntry) -> list[Order] | Receipt:
    if not fields:
        cause = f"the entry is larger than a file may be, or has over {MOST_FIELDS} fields"
        return Receipt(entry_id, "refused", [f"{cause}: split it"])
    try:
        if not (parts := read_entry(fields)):
            raise BadInput("the entry holds no player")
    except BadInput as error:
        return Receipt(entry_id, "refused", error.lines)
    except Exception as error:  # Tried again, it would stop the den for good.
        logger.exception("the street entry %s cannot be read", entry_id)
        return Receipt(entry_id, "refused", [f"the entry cannot be read: {type(error).__name__}"])
    for part in parts:
        part.id = entry_id
    return parts
