"""Where the broker would listen, and the configuration that a real server gets."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from barlang_shared.bus.connection import password
from barlang_shared.errors import BadInput
from barlang_shared.settings import Settings, label

# Less than this loses acknowledged commits when Redis is killed, or evicts a wallet.
DURABLE = ("appendonly yes", "appendfsync always", 'save ""', "maxmemory-policy noeviction")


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
    """None for an address that this machine is not asked to serve: another's, TLS or a socket."""
    url = urlsplit(settings.broker_url)
    host, secret = url.hostname or "", password(settings.broker_url)
    host = "127.0.0.1" if host == "localhost" else host
    hosts = [host] if _is_loopback(host) else []
    if settings.bind:
        try:
            bind = ipaddress.ip_address(settings.bind)
        except ValueError:
            raise BadInput(f"{label('bind')} should be an IP address, such as 0.0.0.0") from None
        if not (bind.is_loopback or secret):
            raise BadInput(
                f"{label('bind')} would open the den to other machines, which needs a password: "
                "set BARLANG_REDIS_URL to redis://:PASSWORD@127.0.0.1:6379/0"
            )
        if bind.is_unspecified:
            # It stands for every address of its own kind, and for none of the other.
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
