"""A den of real processes, and what Linux says that they use."""

import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from tests.support.redis_server import RedisServer
from tests.support.served import ServedDen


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
