"""Clearing a den from Redis."""

from barlang_shared.bus.connection import Bus


def clear_den(bus: Bus) -> None:
    """Safe while the services run: the den's id goes with its state, and that fences them off."""
    bus.den_id()  # Refuses an unknown format.
    own = bus.keys.all()
    for key in bus.redis.scan_iter(f"{bus.keys.prefix}*", count=1000):
        if key.decode(errors="replace") not in own:
            bus.redis.delete(key)
    # In one command, and last, so that nothing of the next den is caught.
    bus.redis.delete(*own)
