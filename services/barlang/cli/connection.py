"""What the commands that reach the broker have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

import redis

from barlang_shared.bus.connection import Bus, check_version
from barlang_shared.errors import BarlangError
from barlang_shared.settings import Settings


@contextmanager
def reach(settings: Settings, consequence: str = "") -> Iterator[Bus]:
    """The den's bus, for a command: it ends on a failure where a service would wait."""
    bus = Bus.connect(settings.broker_url, settings.namespace)
    try:
        check_version(bus)
        yield bus
    except redis.RedisError as error:
        raise BarlangError(consequence + bus.explain(error)) from None
    finally:
        bus.redis.close()
