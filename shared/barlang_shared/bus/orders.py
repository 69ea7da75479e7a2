"""Handing the coordinator an order, and waiting for its receipt."""

import secrets
import time
from contextlib import suppress

import redis

from barlang_shared.bus.commit import Commit, Fenced
from barlang_shared.bus.connection import UNREACHABLE, Bus
from barlang_shared.bus.heartbeat import living
from barlang_shared.bus.inbox import readable
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.messages.orders import FEED_CHUNK, MOST_ON_STREET, Order, Receipt

RECEIPTS_KEPT = 100

# How long a broker that has gone silent is asked whether it got an order.
DOUBT_SECONDS = 10

# A retry comes within seconds, so the mark against it need not last.
_REMEMBER_SECONDS = 120
_RETRY_SECONDS = 0.25


def submit(bus: Bus, parts: list[Order]) -> str:
    """Append an order, or all parts of a feed, exactly once. Returns its id.

    A RedisError means that nothing was appended, and a BarlangError may mean that nobody knows.
    """
    order_id = secrets.token_hex(8)
    sent = bus.keys.sent_order(order_id)
    commit = Commit(bus)
    commit.fence(sent, "sent", "")
    commit.put(sent, {"sent": 1})
    commit.expire(sent, _REMEMBER_SECONDS)
    for part in parts:
        part.id = order_id
        commit.send(bus.keys.orders, part)

    bus.den_id()  # Refuses an unknown format.
    # The coordinator has the last word on the street's room, but it may be down for long.
    if len(parts) > 1 and FEED_CHUNK * bus.redis.xlen(bus.keys.orders) >= MOST_ON_STREET:
        raise BadInput(
            f"the street holds at most {MOST_ON_STREET:,} players, and the feeds that are queued "
            "may fill it: feed these when `barlang status` shows no orders in the backlog"
        )
    deadline = None
    while True:
        try:
            with suppress(Fenced):  # An earlier try went through, and its reply was lost.
                commit.apply()
            return order_id
        except redis.RedisError as error:
            # The refusal of a later try, such as BUSY, does not tell what became of the first.
            if deadline is None and not isinstance(error, UNREACHABLE):
                raise
            deadline = deadline or time.monotonic() + DOUBT_SECONDS
            if time.monotonic() >= deadline:
                raise BarlangError(
                    f"it is not known whether this went through: the broker at {bus.address} fell "
                    "silent while it was sent. Once the broker is back, look at `barlang status` "
                    "and `barlang tail` before you send it again"
                ) from None
            time.sleep(_RETRY_SECONDS)


def await_receipt(bus: Bus, order_id: str, patience: float) -> Receipt | None:
    """None if the coordinator is down, or takes no order for `patience` seconds."""
    position, backlog, deadline = b"0", None, 0.0
    block_ms = None
    while True:
        for _, entries in bus.redis.xread({bus.keys.receipts: position}, block=block_ms) or ():
            position = entries[-1][0]
            for receipt in readable(entries, Receipt):
                if receipt.order == order_id:
                    return receipt
        if backlog != (backlog := bus.redis.xlen(bus.keys.orders)):
            deadline = time.monotonic() + patience
        coordinating = any(heartbeat.role == "coordinator" for heartbeat in living(bus))
        if time.monotonic() > deadline or (block_ms and not coordinating):
            return None
        block_ms = 300
