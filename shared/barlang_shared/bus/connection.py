"""The way to the broker, and its failures in words that never hold the password."""

from functools import cache
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

import redis
from redis.connection import parse_url
from redis.exceptions import AuthenticationError, BusyLoadingError, OutOfMemoryError, ReadOnlyError

from barlang_shared.bus.keys import EARLIER_FORMATS, STATE_FORMAT, Keys
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.game.names import printable
from barlang_shared.logger import logger

SOCKET_TIMEOUT_SECONDS = 5

# redis-py's TimeoutError is not a kind of its ConnectionError.
UNREACHABLE = (redis.ConnectionError, redis.TimeoutError)

_LEAST_TIMEOUT_SECONDS = 2
_IGNORED = {
    "the den reads replies in one form": ("protocol", "decode_responses", "legacy_responses"),
    "the den writes only UTF-8": ("encoding", "encoding_errors"),
    "a repeated command could count twice": ("retry", "retry_on_timeout", "retry_on_error"),
    "heartbeats need a connection of their own": ("max_connections",),
}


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
    """The URL may be shared with programs that want other options, so those are only left out."""
    options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    ignored = {name: why for why, names in _IGNORED.items() for name in names if name in options}
    if options.get("socket_timeout", _LEAST_TIMEOUT_SECONDS) < _LEAST_TIMEOUT_SECONDS:
        ignored["socket_timeout"] = f"the den needs at least {_LEAST_TIMEOUT_SECONDS} s for a read"
    for name, why in ignored.items():
        del options[name]
        logger.warning("`%s` in the Redis URL is ignored, since %s: leave it out", name, why)
    return options


def is_out_of_memory(error: redis.RedisError) -> bool:
    return isinstance(error, OutOfMemoryError) or "OOM command" in str(error)


def explain(error: redis.RedisError, url: str) -> str:
    where, text = address(url), printable(str(error)).rstrip(".")
    if secret := password(url):
        text = text.replace(secret, "***")
    if isinstance(error, AuthenticationError):
        return f"the broker at {where} wants another password: check BARLANG_REDIS_URL"
    if isinstance(error, BusyLoadingError):
        return f"the broker at {where} is still loading its data"
    if isinstance(error, UNREACHABLE):
        return (
            f"no broker answers at {where} ({text}): "
            "start one with `barlang broker` or `honcho start`, or set BARLANG_REDIS_URL"
        )
    if is_out_of_memory(error):
        return f"Redis at {where} is out of memory: raise its maxmemory, or free some"
    # Within a script, the error's kind is lost in some versions, and only its text tells.
    if isinstance(error, ReadOnlyError) or "READONLY" in text:
        return (
            f"Redis at {where} is a read-only replica (READONLY): "
            "point BARLANG_REDIS_URL at the primary, or make this one the primary"
        )
    if "MISCONF" in text:
        return (
            f"Redis at {where} cannot save to its disk, and so takes no writes (MISCONF): "
            "make room in its folder, or see its own log for the cause"
        )
    return f"Redis at {where} refuses a command: {text}"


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
        return cls(open_client(url, protocol=2), namespace, url)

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

    def run_script(self, source: str, keys: list[str], args: list[Any]) -> Any:
        if source not in self._scripts:
            self._scripts[source] = self.redis.register_script(source)
        return self._scripts[source](keys, args)

    def explain(self, error: redis.RedisError) -> str:
        return explain(error, self._url)
