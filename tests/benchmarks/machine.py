"""A den of real processes, what Linux says that they use, and how a figure is stated."""

import os
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from tests.support.redis_server import RedisServer
from tests.support.served import ServedDen

# Measurements take turns, so that a change in the machine's speed affects them all alike.
TURNS = 5


def spread(values, form=".2f"):
    """The median, and the range."""
    values = sorted(values)
    return f"{median(values):{form}} ({values[0]:{form}} to {values[-1]:{form}})"


@contextmanager
def real_den(folder, **settings):
    folder = Path(mkdtemp(dir=folder))
    server = RedisServer(folder / "redis").start()
    den = ServedDen(server.url, folder, **settings)
    try:
        yield den, server
    finally:
        den.stop()
        server.kill()


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000
