import pytest

from barlang.embedded.on_fakeredis import fake_bus
from barlang_shared.bus.connection import Bus


@pytest.fixture(params=["fakeredis", "redis-server"])
def bus(request):
    """fakeredis differs from a real server in small ways, so the bus is tested on both."""
    if request.param == "fakeredis":
        yield fake_bus()
    else:
        bus = Bus.connect(request.getfixturevalue("redis_server").url, "barlang")
        yield bus
        bus.redis.close()
