"""The connection to Redis: opening it, checking the server, and explaining its errors.

No message shows the password.
"""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

import redis
from redis.connection import parse_url
from redis.exceptions import NoPermissionError, OutOfMemoryError

from barlang_shared.bus.keys import EARLIER_FORMATS, STATE_FORMAT, Keys
from barlang_shared.console import printable
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.logger import logger
from barlang_shared.settings import Settings

SOCKET_TIMEOUT_SECONDS = 5
# For XAUTOCLAIM, LMOVE and exclusive ranges.
OLDEST_VERSION = "6.2"

# redis-py's TimeoutError is not a kind of its ConnectionError.
UNREACHABLE = (redis.ConnectionError, redis.TimeoutError)

_LEAST_TIMEOUT_SECONDS = 2
_IGNORED = {
    "the den reads replies in one form": ("protocol", "decode_responses", "legacy_responses"),
    "the den writes only UTF-8": ("encoding", "encoding_errors"),
    "a repeated command could count twice": ("retry", "retry_on_timeout", "retry_on_error"),
    "heartbeats need a connection of their own": ("max_connections",),
}
# As Redis words it before 7.2, and since.
_DENIED_IN_A_SCRIPT = ("The user executing the script can't", "ACL failure in script")


class UnknownFormat(BarlangError):
    """The stored den is of a format that this release must not touch."""


def address(url: str) -> str:
    """The URL without its user, password and options."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def password(url: str) -> str:
    parts = urlsplit(url)
    return unquote(parts.password or "") or parse_qs(parts.query).get("password", [""])[0]


def open_client(url: str, **options: Any) -> redis.Redis:
    """A client that never repeats a command: one whose reply was lost may have done its work."""
    options = {"socket_timeout": SOCKET_TIMEOUT_SECONDS, "socket_connect_timeout": 2, **options}
    try:
        pool = redis.ConnectionPool(**options | _usable_options(url))
        pool.connection_class(**pool.connection_kwargs)  # Unknown options show only here.
    except (TypeError, ValueError, redis.RedisError):
        raise BadInput("BARLANG_REDIS_URL has an option, after its ?, that is not valid") from None
    return redis.Redis.from_pool(pool)


@cache  # So each warning comes once.
def _usable_options(url: str) -> dict[str, Any]:
    """Harmful options are ignored and not refused, since other programs may share the URL."""
    options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    ignored = {name: why for why, names in _IGNORED.items() for name in names if name in options}
    if options.get("socket_timeout", _LEAST_TIMEOUT_SECONDS) < _LEAST_TIMEOUT_SECONDS:
        ignored["socket_timeout"] = f"the den needs at least {_LEAST_TIMEOUT_SECONDS} s for a read"
    for name, why in ignored.items():
        del options[name]
        logger.warning("`%s` in the Redis URL is ignored, since %s: leave it out", name, why)
    if "ssl_ca_certs" in options and "ssl_include_verify_flags" not in options:
        # Python 3.13 and later would refuse the CA that a plain `openssl req -x509` makes, for its
        # lack of a key usage extension. The chain, the dates and the host name are still checked.
        options.setdefault("ssl_exclude_verify_flags", [ssl.VERIFY_X509_STRICT])
    return options


def is_out_of_memory(error: redis.RedisError) -> bool:
    return isinstance(error, OutOfMemoryError) or "OOM command" in str(error)


def explain(error: redis.RedisError, url: str) -> str:
    where, text = address(url), printable(str(error)).rstrip(".")
    if secret := password(url):
        text = text.replace(secret, "***")
    if isinstance(error, redis.AuthenticationError):
        return f"the broker at {where} wants another password: check BARLANG_REDIS_URL"
    if isinstance(error, redis.BusyLoadingError):
        return f"the broker at {where} is still loading its data"
    if isinstance(tls := error.__context__, ssl.SSLCertVerificationError):
        return (
            f"the certificate of {where} is not trusted ({tls.verify_message.rstrip('.')}): it "
            "must be in date and name that host, and a CA of your own needs ?ssl_ca_certs=FILE "
            "in BARLANG_REDIS_URL"
        )
    if isinstance(tls, ssl.SSLError | FileNotFoundError) and url.startswith("rediss:"):
        return (
            f"TLS with {where} failed ({text}): check the files that BARLANG_REDIS_URL names. "
            "A server that asks for a client's certificate needs ssl_certfile and ssl_keyfile there"
        )
    if isinstance(error, UNREACHABLE) and url.startswith("rediss:"):
        return f"no broker answers at {where} ({text}): start it, and check that its port uses TLS"
    if isinstance(error, UNREACHABLE):
        return (
            f"no broker answers at {where} ({text}): "
            "start one with `barlang broker` or `honcho start`, or set BARLANG_REDIS_URL"
        )
    if is_out_of_memory(error):
        return f"Redis at {where} is out of memory: raise its maxmemory, or free some"
    # Within a script, the error's kind is lost in some versions, and only its text tells.
    if isinstance(error, redis.ReadOnlyError) or "READONLY" in text:
        return (
            f"Redis at {where} is a read-only replica (READONLY): "
            "point BARLANG_REDIS_URL at the primary, or make this one the primary"
        )
    if "MISCONF" in text:
        return (
            f"Redis at {where} cannot save to its disk, and so takes no writes (MISCONF): "
            "make room in its folder, or see its own log for the cause"
        )
    if isinstance(error, NoPermissionError) or any(sign in text for sign in _DENIED_IN_A_SCRIPT):
        return (
            f"Redis at {where} denies what the den needs ({text}): give its user the ACL rules "
            "`~NAMESPACE:* +@all -@dangerous -@admin`, with the den's namespace"
        )
    return f"Redis at {where} refuses a command: {text}"


class _CommandPacker:
    """Writes a command in Redis's protocol. hiredis takes many times as long for a large commit."""

    def pack(self, command: str, *arguments: bytes | str | float) -> list[bytes]:
        words = (*command.split(), *arguments)
        parts = [b"*%d\r\n" % len(words)]
        for word in words:
            raw = word if isinstance(word, bytes) else str(word).encode()
            parts += (b"$%d\r\n" % len(raw), raw, b"\r\n")
        return [b"".join(parts)]


class Bus:
    """One den's part of a Redis."""

    def __init__(self, client: redis.Redis, namespace: str, url: str) -> None:
        # redis-py types its replies as unions over every protocol and option.
        self.redis: Any = client
        self.keys, self.namespace, self._url = Keys(namespace), namespace, url
        self.address = address(url)
        self._scripts: dict[str, Any] = {}

    @classmethod
    def connect(cls, url: str, namespace: str) -> Self:
        return cls(open_client(url, protocol=2, command_packer=_CommandPacker()), namespace, url)

    def pinned(self) -> "Bus":
        """The same den over one connection. Unlike a pool, it fails if Redis was restarted."""
        return Bus(self.redis.client(), self.namespace, self._url)

    def den_id(self) -> str | None:
        """None until a den is founded. Raises UnknownFormat."""
        den_id, found = self.redis.hmget(self.keys.den, "id", "format")
        if den_id is None and found is None:
            return None
        found = (found or b"?").decode(errors="replace")
        if found not in (STATE_FORMAT, *EARLIER_FORMATS):
            raise UnknownFormat(
                f"the den {self.namespace!r} at {self.address} is stored in format "
                f"{found!r}, and this release knows only up to "
                f"{STATE_FORMAT!r}: upgrade barlang, or set another BARLANG_NAMESPACE"
            )
        return None if den_id is None else str(den_id.decode())

    def check_format(self) -> None:
        """Raises UnknownFormat for a den that a later release has stored."""
        self.den_id()

    def run_script(self, source: str, keys: list[str], args: list[Any]) -> Any:
        if source not in self._scripts:
            self._scripts[source] = self.redis.register_script(source)
        return self._scripts[source](keys, args)

    def explain(self, error: redis.RedisError) -> str:
        return explain(error, self._url)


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


def is_too_old(version: str) -> bool:
    return _numbers(version) < _numbers(OLDEST_VERSION)


def check_version(bus: Bus) -> None:
    bus.redis.time()  # Only heartbeats use TIME, so no step would notice an ACL that denies it.
    if version := str(_info(bus, "server").get("redis_version", "")):
        too_old = is_too_old(version)
    else:
        too_old = not _has_exclusive_ranges(bus)
    if too_old:
        found = f"version {version}" if version else "too old"
        raise BarlangError(
            f"Redis at {bus.address} is {found}, and the den needs {OLDEST_VERSION} or newer: "
            "upgrade it, or use Valkey"
        )


def eviction_risk(bus: Bus) -> str:
    """The risk in words, or "". The `volatile` policies spare the den, whose keys never expire."""
    policy = str(_info(bus, "memory").get("maxmemory_policy"))
    if not policy.startswith("allkeys"):
        return ""
    return (
        f"Redis at {bus.address} has the policy {policy}, so when it is full it drops "
        "wallets, bans and the books: set `maxmemory-policy noeviction`"
    )


def _info(bus: Bus, section: str) -> dict[str, Any]:
    """Empty if an ACL denies INFO."""
    try:
        return dict(bus.redis.info(section))
    except redis.ResponseError:
        return {}


def _has_exclusive_ranges(bus: Bus) -> bool:
    try:
        bus.redis.xrange(bus.keys.probe, "(0-1", "+")
    except redis.ResponseError as error:
        if not any(sign in str(error) for sign in ("Invalid stream ID", "unknown command")):
            raise
        return False
    return True


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2] if part.isdecimal()]
