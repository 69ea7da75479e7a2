"""Handing the coordinator an order, and the receipt that comes back."""

import re
import secrets
import time
from collections.abc import Iterable

import redis

from barlang_shared.bus.commit import MESSAGE, Commit
from barlang_shared.bus.connection import UNREACHABLE, Bus, eviction_risk
from barlang_shared.bus.heartbeat import living
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.keys import Keys
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.messages.codec import encode
from barlang_shared.messages.orders import FEED_CHUNK, MOST_ON_STREET, Order, Receipt

RECEIPTS_KEPT = 100
STREET_RECEIPT_SECONDS = 24 * 3600

# For how long an order is sent again while the broker is silent.
RETRY_SECONDS = 10
_PAUSE_SECONDS = 0.25

# The order of an entry in the `street` stream has that entry's id.
_STREET_ID = re.compile(r"[0-9]+-[0-9]+")


class NotKnown(BarlangError):
    """The broker fell silent, and may or may not have the order."""


def new_id() -> str:
    return secrets.token_hex(8)


def submit(bus: Bus, parts: list[Order], order_id: str = "") -> None:
    """Append an order, or all parts of a feed. The den carries out an id only once."""
    # The prefix keeps an operator's id from passing for a street entry's.
    order_id = f"order:{order_id or new_id()}"
    for part in parts:
        part.id = order_id
    bus.check_format()
    append_orders(bus, map(encode, parts))


def append_orders(bus: Bus, encoded: Iterable[bytes]) -> None:
    commit = Commit(bus)
    for order in encoded:
        commit.append(bus.keys.orders, (MESSAGE, order))
    commit.apply()


def give_order(bus: Bus, parts: list[Order], order_id: str, patience: float) -> Receipt | None:
    """Submit an order and wait for its receipt. After a lost reply, submit it again.

    None means that the order is queued. A RedisError means that nothing was sent.
    """
    _check_room(bus, parts)
    newest = bus.redis.xrevrange(bus.keys.receipts, count=1)
    after = newest[0][0] if newest else b"0"  # An earlier receipt may have the same id.
    deadline, is_queued = None, False
    while True:
        try:
            submit(bus, parts, order_id)
            is_queued = True
            return _await_receipt(bus, parts[0].id, after, patience)
        except redis.RedisError as error:
            # Once a try may have gone through, no error means that nothing was sent.
            if not (deadline or is_queued or isinstance(error, UNREACHABLE)):
                raise
            deadline = deadline or time.monotonic() + RETRY_SECONDS
            if time.monotonic() < deadline:
                time.sleep(_PAUSE_SECONDS)
            elif is_queued:
                return None
            else:
                raise NotKnown(
                    f"it is not known whether this went through: the broker at {bus.address} "
                    f"fell silent. When it is back, repeat the command with `--id {order_id}`, "
                    "and it will count only once"
                ) from None


def publish_receipt(commit: Commit, keys: Keys, receipt: Receipt) -> None:
    if _STREET_ID.fullmatch(receipt.order):
        commit.leave(keys.street_receipt(receipt.order), receipt, STREET_RECEIPT_SECONDS)
    else:
        commit.send(keys.receipts, receipt, keep=RECEIPTS_KEPT)


def _check_room(bus: Bus, parts: list[Order]) -> None:
    if bus.den_id() is None and (risk := eviction_risk(bus)):
        raise BarlangError(f"nothing was sent: {risk}")
    # The coordinator checks the street's limit exactly. This bounds the backlog while it is down.
    if len(parts) > 1 and FEED_CHUNK * bus.redis.xlen(bus.keys.orders) >= MOST_ON_STREET:
        raise BadInput(
            f"the street holds at most {MOST_ON_STREET:,} players, and the feeds that are queued "
            "may fill it: feed these when `barlang status` shows no orders in the backlog"
        )


def _await_receipt(bus: Bus, order_id: str, after: bytes, patience: float) -> Receipt | None:
    """None if a service that it takes is down, or no order is taken for `patience` seconds."""
    backlog, deadline = None, 0.0
    while True:
        for _, entries in bus.redis.xread({bus.keys.receipts: after}, block=300) or ():
            after = entries[-1][0]
            for receipt in readable(entries, Receipt):
                if receipt.order == order_id:
                    return receipt
        if backlog != (backlog := bus.redis.xlen(bus.keys.orders)):
            deadline = time.monotonic() + patience
        running = {heartbeat.role for heartbeat in living(bus)}
        if time.monotonic() > deadline or not running >= {"coordinator", "aggregator"}:
            return None
