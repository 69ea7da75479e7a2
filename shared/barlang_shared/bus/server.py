"""Whether this Redis is fit to hold a den. An ACL may deny INFO, so nothing relies on it."""

from typing import Any

import redis
from redis.exceptions import NoPermissionError

from barlang_shared.bus.connection import Bus
from barlang_shared.errors import BarlangError

# For XAUTOCLAIM, LMOVE and exclusive ranges.
OLDEST_VERSION = "6.2"


def check_version(bus: Bus) -> None:
    if version := str(_info(bus, "server").get("redis_version", "")):
        too_old = _numbers(version) < _numbers(OLDEST_VERSION)
    else:
        too_old = not _has_exclusive_ranges(bus)
    if too_old:
        found = f"version {version}" if version else "too old"
        raise BarlangError(
            f"Redis at {bus.address} is {found}, and the den needs {OLDEST_VERSION} or newer: "
            "upgrade it, or use Valkey"
        )


def eviction_risk(bus: Bus) -> str:
    """A warning, or nothing. The `volatile` policies spare the den, whose state never expires."""
    memory = _info(bus, "memory")
    policy = str(memory.get("maxmemory_policy"))
    if not (memory.get("maxmemory") and policy.startswith("allkeys")):
        return ""
    return (
        f"Redis at {bus.address} has a memory limit and the policy {policy}, so it may drop "
        "wallets, bans and the books: set `maxmemory-policy noeviction`"
    )


def write_refusal(bus: Bus) -> redis.ResponseError | None:
    """How Redis would refuse a write now. The one that is tried changes nothing."""
    try:
        bus.redis.set(bus.keys.probe, "", xx=True)
    except NoPermissionError:
        pass  # That tells only of the user who is looking.
    except redis.ResponseError as error:
        return error
    return None


def _info(bus: Bus, section: str) -> dict[str, Any]:
    try:
        return dict(bus.redis.info(section))
    except redis.ResponseError:
        return {}


def _has_exclusive_ranges(bus: Bus) -> bool:
    try:
        bus.redis.xrange(bus.keys.probe, "(0-1", "+")
    except redis.ResponseError as error:
        if not any(sign in str(error) for sign in ("Invalid stream ID", "unknown command")):
            raise
        return False
    return True


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2] if part.isdecimal()]
