"""The public `street` stream and its receipts. docs/redis.md is the contract."""

import re

import redis

from barlang_shared.bus.commit import Commit
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.keys import Keys
from barlang_shared.messages.orders import Receipt

RECEIPT_SECONDS = 24 * 3600

Fields = list[tuple[bytes, bytes]]

# A little over the largest file, so that the file's reader can word a near miss.
MOST_BYTES = 21 * 2**20
MOST_FIELDS = 16

_ENTRY_ID = re.compile(r"[0-9]+-[0-9]+")

# XREAD would not do for what strangers write. It hands over an entry of any size, fails on a key
# of another type, and redis-py keeps only the last of a field that is given twice.
_FIRST = """
if redis.call('TYPE', KEYS[1]).ok ~= 'stream' then return {} end
local entry = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
if not entry then return {} end
local size = 0
for _, part in ipairs(entry[2]) do size = size + #part end
if size > tonumber(ARGV[1]) or #entry[2] > 2 * ARGV[2] then return {entry[1], {}} end
return entry
"""


def first_entry(bus: Bus) -> tuple[bytes, Fields] | None:
    """The oldest entry's id and fields. One that is too large comes without its fields."""
    if entry := bus.run_script(_FIRST, [bus.keys.street], [MOST_BYTES, MOST_FIELDS]):
        entry_id, flat = entry
        return entry_id, list(zip(flat[::2], flat[1::2], strict=True))
    return None


def count_entries(bus: Bus) -> int | None:
    """None if somebody has made the key something other than a stream."""
    try:
        return int(bus.redis.xlen(bus.keys.street))
    except redis.ResponseError:
        return None


def is_from_street(receipt: Receipt) -> bool:
    """The order of a street entry bears that entry's id."""
    return bool(_ENTRY_ID.fullmatch(receipt.order))


def leave_receipt(commit: Commit, keys: Keys, receipt: Receipt) -> None:
    commit.leave(keys.street_receipt(receipt.order), receipt, RECEIPT_SECONDS)
