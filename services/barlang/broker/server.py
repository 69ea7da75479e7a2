"""Keeps a broker at the configured address until it is signalled."""

import shutil
import subprocess
import time

import redis

from barlang.broker.plan import Plan, plan_broker
from barlang_shared.bus.connection import UNREACHABLE, address, explain, open_client
from barlang_shared.bus.service import logger
from barlang_shared.errors import BarlangError
from barlang_shared.settings import Settings
from barlang_shared.signals import StopSignal

SERVERS = ("redis-server", "valkey-server")

# A server that ends by itself sooner than this never got going, and would fail again.
_START_SECONDS = 3


def serve_broker(settings: Settings, stop: StopSignal) -> None:
    url, plan = settings.broker_url, plan_broker(settings)
    if _look_at(url):
        logger.info("a server answers at %s already, and is left as it is", address(url))
    elif plan is None:
        logger.warning(
            "nothing answers at %s yet. Only a plain redis:// address of this machine is served "
            "from here, so start that server yourself",
            address(url),
        )
    elif program := next(filter(None, map(shutil.which, SERVERS)), None):
        logger.info("%s serves %s, with its data in %s", program, address(url), plan.folder)
        _supervise(program, plan, stop)
    else:
        from barlang.broker.fake import start_fake_server

        start_fake_server(plan)
        logger.warning(
            "no redis-server or valkey-server is installed, so fakeredis serves %s: "
            "nothing will outlast this process",
            address(url),
        )
    stop.wait(float("inf"))


def _look_at(url: str) -> bool:
    """Whether something answers there. Warns if that would not keep the den safe."""
    with open_client(url, protocol=2) as client:
        try:
            client.ping()
        except (redis.AuthenticationError, redis.BusyLoadingError) as error:
            logger.warning("%s", explain(error, url))
            return True
        except UNREACHABLE:
            return False
        except redis.RedisError as error:
            logger.warning("%s", explain(error, url))
            return True
        try:
            if not client.info("persistence").get("aof_enabled"):
                logger.warning(
                    "the server at %s keeps no append-only file, so a crash would lose the den's "
                    "latest state: see deploy/redis.conf",
                    address(url),
                )
            elif client.config_get("appendfsync").get("appendfsync") != "always":
                logger.warning("the server at %s should have `appendfsync always`", address(url))
        except redis.RedisError:
            logger.warning(
                "the server at %s does not say if it keeps an append-only file", address(url)
            )
    return True


def _supervise(program: str, plan: Plan, stop: StopSignal) -> None:
    """Start the server again if it is killed, since honcho would stop everything if this exited."""
    plan.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    while not stop.received:
        started = time.monotonic()
        # On standard input, the password shows neither in a file nor in the list of processes.
        with subprocess.Popen([program, "-"], stdin=subprocess.PIPE, text=True) as server:
            assert server.stdin
            server.stdin.write(plan.configuration())
            server.stdin.close()
            while server.poll() is None and not stop.wait(0.25):
                pass
            server.terminate()
        if stop.received:
            return
        if server.returncode > 0 and time.monotonic() - started < _START_SECONDS:
            raise BarlangError(f"{program} could not start: its own message is above")
        logger.warning("%s ended with status %d, and is started again", program, server.returncode)
