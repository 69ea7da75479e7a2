"""Keeps a broker at the configured address until it is signalled."""

import os
import shutil
import subprocess
from contextlib import suppress

import redis

from barlang.broker.config import BrokerConfig, configure_broker
from barlang_shared.bus.connection import UNREACHABLE, address, explain, open_client
from barlang_shared.errors import BarlangError
from barlang_shared.logger import logger
from barlang_shared.settings import Settings
from barlang_shared.signals import StopSignal

SERVERS = ("redis-server", "valkey-server")

_LOOK_SECONDS = 0.25
_RETRY_SECONDS = 1.0


def serve_broker(settings: Settings, stop: StopSignal) -> None:
    url, config = settings.broker_url, configure_broker(settings)
    program = next(filter(None, map(shutil.which, SERVERS)), None)
    if _answers(url):
        # Another's is never replaced, or it could not come back. A killed broker's own is.
        is_own = config and _keeps_its_data_in(url, config)
        _warn_unless_durable(url)
        logger.info("a server answers at %s already, and is left as it is", address(url))
        if program and config and is_own:
            _supervise(program, config, url, stop)
    elif config is None:
        logger.warning(
            "nothing answers at %s yet. Only a plain redis:// address of this machine is served "
            "from here, so start that server yourself",
            address(url),
        )
    elif program:
        logger.info("%s serves %s, with its data in %s", program, address(url), config.folder)
        _supervise(program, config, url, stop)
    else:
        from barlang.broker.fake import start_fake_server

        start_fake_server(config)
        logger.warning(
            "no redis-server or valkey-server is installed, so fakeredis serves %s: "
            "nothing will outlast this process",
            address(url),
        )
    stop.wait(float("inf"))


def _answers(url: str) -> bool:
    try:
        with open_client(url, protocol=2) as client:
            client.ping()
    except redis.RedisError as error:
        refusals = (redis.AuthenticationError, redis.BusyLoadingError)
        return isinstance(error, refusals) or not isinstance(error, UNREACHABLE)
    return True


def _warn_unless_durable(url: str) -> None:
    server = f"the server at {address(url)}"
    try:
        with open_client(url, protocol=2) as client:
            if not client.info("persistence").get("aof_enabled"):
                logger.warning(
                    "%s keeps no append-only file, so a crash would lose the den's latest state: "
                    "see deploy/redis.conf",
                    server,
                )
            elif client.config_get("appendfsync").get("appendfsync") != "always":
                logger.warning("%s should have `appendfsync always`", server)
    except UNREACHABLE as error:
        logger.warning("%s", explain(error, url))
    except redis.RedisError:
        logger.warning("%s does not say whether it keeps an append-only file", server)


def _keeps_its_data_in(url: str, config: BrokerConfig) -> bool:
    with suppress(redis.RedisError), open_client(url, protocol=2) as client:
        return bool(client.config_get("dir").get("dir") == str(config.folder.resolve()))
    return False


def _supervise(program: str, config: BrokerConfig, url: str, stop: StopSignal) -> None:
    """A server that has worked is always started again: honcho would stop all if this exited."""
    config.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Redis 7.2 and later refuse to start under a locale that is not installed.
    env = os.environ | {"LC_ALL": "C"}
    has_worked, pause = False, 0.0
    while not stop.wait(pause):
        pause = _RETRY_SECONDS
        if _answers(url):
            has_worked = True
            continue
        # On standard input, the password shows neither in a file nor in the list of processes.
        with subprocess.Popen([program, "-"], stdin=subprocess.PIPE, text=True, env=env) as server:
            assert server.stdin
            server.stdin.write(config.configuration())
            server.stdin.close()
            while server.poll() is None and not stop.wait(_LOOK_SECONDS):
                has_worked = has_worked or _answers(url)
            server.terminate()
        if stop.received:
            return
        if server.returncode > 0 and not has_worked:
            raise BarlangError(f"{program} could not start: its own message is above")
        logger.warning("%s ended with status %d, and is started again", program, server.returncode)
