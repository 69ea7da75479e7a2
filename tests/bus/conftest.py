import pytest

from barlang_shared.bus.connection import Bus
from tests.support.dens import fake_bus


@pytest.fixture(params=["fakeredis", "redis-server"])
def bus(request):
    """fakeredis differs from a real server in small ways, so the bus is tested on both."""
    if request.param == "fakeredis":
        yield fake_bus()
    else:
        bus = Bus.connect(request.getfixturevalue("redis_server").url, "barlang")
        yield bus
        bus.redis.close()
