"""Keeps a Redis at the configured address: a real server if one is installed, else fakeredis."""

import fcntl
import ipaddress
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import redis

from barlang_shared.bus.connection import (
    OLDEST_VERSION,
    UNREACHABLE,
    address,
    is_too_old,
    open_client,
    password,
)
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.logger import logger
from barlang_shared.settings import Settings, variable_or_flag
from barlang_shared.signals import StopSignal

SERVERS = ("redis-server", "valkey-server")
# With these, a killed Redis loses no acknowledged commit, and a full one evicts nothing.
DURABLE = ("appendonly yes", "appendfsync always", 'save ""', "maxmemory-policy noeviction")

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 1.0
# honcho signals every process at once, and the aggregator needs fakeredis for its last checkpoint.
_LINGER_SECONDS = 1.0


@dataclass(frozen=True)
class BrokerConfig:
    hosts: tuple[str, ...]
    port: int
    folder: Path
    user: str
    password: str = field(repr=False)

    def configuration(self) -> str:
        lines = [
            f"bind {' '.join(self.hosts)}",
            f"port {self.port}",
            f"dir {_quoted(str(self.folder.resolve()))}",
            "loglevel warning",
            *DURABLE,
        ]
        if self.password:
            lines.append(f"requirepass {_quoted(self.password)}")
        if self.password and self.user not in ("", "default"):
            lines.append(f"user {_quoted(self.user)} on {_quoted('>' + self.password)} ~* &* +@all")
        return "\n".join(lines) + "\n"


def configure_broker(settings: Settings) -> BrokerConfig | None:
    """None if the address is not the broker's to serve: a remote host, TLS or a Unix socket."""
    url = urlsplit(settings.broker_url)
    host, secret = url.hostname or "", password(settings.broker_url)
    host = "127.0.0.1" if host == "localhost" else host
    hosts = [host] if _is_loopback(host) else []
    if settings.bind:
        name = variable_or_flag("bind")
        try:
            bind = ipaddress.ip_address(settings.bind)
        except ValueError:
            raise BadInput(f"{name} should be an IP address, such as 0.0.0.0") from None
        if not (bind.is_loopback or secret):
            raise BadInput(
                f"{name} would open the den to other machines, which needs a password: "
                "set BARLANG_REDIS_URL to redis://:PASSWORD@127.0.0.1:6379/0"
            )
        if bind.is_unspecified:
            # 0.0.0.0 covers every IPv4 address and :: every IPv6 one, but not the other kind.
            loopbacks = [*hosts, "127.0.0.1"]
            hosts = [h for h in loopbacks if ipaddress.ip_address(h).version != bind.version]
        hosts = list(dict.fromkeys([*hosts, str(bind)]))
    if url.scheme != "redis" or not hosts:
        return None
    port = url.port or 6379
    # Two servers must never share an append-only file.
    folder = settings.data_dir / str(port)
    return BrokerConfig(tuple(hosts), port, folder, unquote(url.username or ""), secret)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _quoted(text: str) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in text.encode(errors="surrogateescape")) + '"'


def serve_broker(settings: Settings, stop: StopSignal) -> None:
    """Returns only after a signal, since honcho stops every process when one exits."""
    url, config = settings.broker_url, configure_broker(settings)
    program = config and _find_server()
    if config is None:
        logger.info(
            "the server at %s is yours to run: only a plain redis:// address of this machine "
            "is served from here",
            address(url),
        )
    elif _is_port_taken(config) and not (program and _is_own_server(url, config, stop)):
        # It is not replaced even if it stops, or it could not come back.
        logger.info("a server listens at %s already, and is left as it is", address(url))
    elif program:
        if _lock_folder(config.folder, stop):
            logger.info("%s serves %s, with its data in %s", program, address(url), config.folder)
            _supervise(program, config, stop)
            _stop_adopted_server(url, config)
    else:
        _serve_fake(config, url, stop)
    stop.wait(float("inf"))


def _find_server() -> str | None:
    """The first Redis on the PATH that is new enough, or else the first such Valkey."""
    found = (shutil.which(name, path=folder) for name in SERVERS for folder in os.get_exec_path())
    for program in filter(None, found):
        answer = subprocess.run([program, "--version"], capture_output=True, env=_environment())
        version = re.search(rb"v=([\d.]+)", answer.stdout)
        if version and not is_too_old(version[1].decode()):
            return program
        logger.warning("%s is not version %s or newer, so it is not used", program, OLDEST_VERSION)
    return None


def _environment() -> dict[str, str]:
    """Redis 7.2 and later refuse to start under a locale that is not installed."""
    return os.environ | {"LC_ALL": "C"}


def _is_port_taken(config: BrokerConfig) -> bool:
    """A frozen server answers no PING, but it still holds its port."""
    try:
        socket.create_connection((config.hosts[0], config.port), _RETRY_SECONDS).close()
    except OSError as error:
        return isinstance(error, TimeoutError)
    return True


def _is_own_server(url: str, config: BrokerConfig, stop: StopSignal) -> bool:
    """Whether a broker started the server on this port. A silent one is waited for."""
    told = False
    while config.folder.exists() and not stop.received:
        try:
            with open_client(url, protocol=2) as client:
                return _uses_folder(client, config)
        except redis.RedisError as error:
            if isinstance(error, redis.AuthenticationError) or not isinstance(error, UNREACHABLE):
                return False
        if not _is_port_taken(config):
            return True
        if not told:
            logger.warning("the server at %s does not answer: waiting for it", address(url))
        told = True
        stop.wait(_RETRY_SECONDS)
    return False


def _uses_folder(client: redis.Redis, config: BrokerConfig) -> bool:
    return bool(client.config_get("dir").get("dir") == str(config.folder.resolve()))


def _lock_folder(folder: Path, stop: StopSignal) -> bool:
    """Wait until no other broker runs the server. The lock lasts until this process ends."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, told = os.open(folder, os.O_RDONLY), False
    while not stop.received:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if not told:
            logger.info("another broker runs the server of %s, so this one stands by", folder)
        told = True
        stop.wait(_POLL_SECONDS)
    return False


def _supervise(program: str, config: BrokerConfig, stop: StopSignal) -> None:
    """Start the server whenever its port is free. Give up only on one that has never worked."""
    has_worked, pause = False, 0.0
    while not stop.wait(pause):
        pause = _RETRY_SECONDS
        if _is_port_taken(config):  # By the server of a broker that was killed.
            has_worked = True
            continue
        # On standard input, the password shows neither in a file nor in the list of processes.
        command = [program, "-"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=_environment()) as server:
            assert server.stdin
            server.stdin.write(config.configuration().encode())
            server.stdin.close()
            while server.poll() is None and not stop.wait(_POLL_SECONDS):
                has_worked = has_worked or _is_port_taken(config)
            server.terminate()
        if stop.received:
            return
        if server.returncode > 0 and not has_worked:
            raise BarlangError(f"{program} could not start: its own message is above")
        logger.warning("%s ended with status %d, and is started again", program, server.returncode)


def _stop_adopted_server(url: str, config: BrokerConfig) -> None:
    with suppress(redis.RedisError), open_client(url, protocol=2) as client:
        if _uses_folder(client, config):
            client.shutdown()


def _serve_fake(config: BrokerConfig, url: str, stop: StopSignal) -> None:
    from barlang.broker.fake import start_fake_server  # Slow to import.

    if config.password:
        raise BadInput("a broker with a password needs a real server: install redis-server")
    try:
        start_fake_server(config.hosts, config.port)
    except OSError as error:
        raise BarlangError(
            f"port {config.port} cannot be served ({error.strerror}): change BARLANG_REDIS_URL"
        ) from None
    logger.info("no usable Redis or Valkey is installed, so fakeredis serves %s", address(url))
    stop.wait(float("inf"))
    time.sleep(_LINGER_SECONDS)
