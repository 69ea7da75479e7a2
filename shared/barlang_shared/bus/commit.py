"""The one atomic commit: state, outgoing messages and finished input, all or none.

Delivery is at least once. Effects are exactly once, because a commit goes through only while its
fences hold: the den's id and epoch, and the version of the state that it was worked out from.

A service's commit also keeps a list of the vital keys that hold data, and fails if one of those
has vanished. So nothing is ever built on a den that has lost a part.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from barlang_shared.bus.connection import Bus
from barlang_shared.messages.codec import decoder, encode
from barlang_shared.tracked_dict import TrackedDict

# The field of a stream entry that holds its message.
MESSAGE = b"m"

# Lua's unpack fails near 8,000 values.
_MOST_VALUES = 2000

# Redis does not roll a script back, so all that could fail is checked before the first write.
# Out of memory, it refuses a script at its first write or not at all.
_SCRIPT = """
local den, at = ARGV[1], 3
for _ = 1, tonumber(ARGV[2]) do
  if (redis.call('HGET', ARGV[at], ARGV[at + 1]) or '') ~= ARGV[at + 2] then return 0 end
  at = at + 3
end

local listed, holding, vital = den ~= '' and redis.call('HGET', den, 'holding') or '', {}, {}
for key in string.gmatch(listed, '%S+') do holding[#holding + 1] = key end
if #holding > 0 and redis.call('EXISTS', unpack(holding)) < #holding then return 0 end

for _, key in ipairs(KEYS) do
  local found = redis.call('TYPE', key).ok
  if found ~= 'none' and found ~= ARGV[at] then
    return redis.error_reply('WRONGTYPE ' .. key .. ' should be a ' .. ARGV[at])
  end
  if ARGV[at + 1] == '1' then vital[key] = ARGV[at] == 'hash' and 'HLEN' or 'XLEN' end
  at = at + 2
end

while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end

local now = {}
for _, key in ipairs(holding) do if not vital[key] then now[#now + 1] = key end end
for key, length in pairs(vital) do if redis.call(length, key) > 0 then now[#now + 1] = key end end
table.sort(now)
now = table.concat(now, ' ')
if now ~= listed then redis.call('HSET', den, 'holding', now) end
return 1
"""

Value = bytes | str | int


class Fenced(Exception):
    """The state has moved on: by a reset, another process, or a commit whose reply was lost."""


class Commit:
    """Collects writes. The first should add data, so that a full Redis refuses them all."""

    def __init__(self, bus: Bus, watch_keys: bool = False) -> None:
        self._bus, self._watch_keys = bus, watch_keys
        self._fences: list[Value] = []
        self._types: dict[str, str] = {}
        self._writes: list[Value] = []

    def fence(self, key: str, field: str, expected: Value) -> None:
        """An empty `expected` means that the field must be absent."""
        self._types[key] = "hash"
        self._fences += (key, field, expected)

    def put(self, key: str, fields: Mapping[str, Value]) -> None:
        self._write_many("hash", ("HSET", key), [part for pair in fields.items() for part in pair])

    def remove(self, key: str, fields: Sequence[str]) -> None:
        self._write_many("hash", ("HDEL", key), fields)

    def save(self, key: str, tracked: TrackedDict[Any]) -> None:
        added, taken = tracked.drain_changes()
        self.put(key, {name: encode((ticket, value)) for ticket, name, value in added})
        self.remove(key, taken)

    def send(self, stream: str, message: object, keep: int | None = None) -> None:
        """With `keep`, the stream is one for watchers, and its oldest entries go."""
        self.append(stream, (MESSAGE, encode(message)), keep)

    def append(self, stream: str, fields: Iterable[Value], keep: int | None = None) -> None:
        cap = () if keep is None else ("MAXLEN", keep)
        self._write("stream", "XADD", stream, *cap, "*", *fields)

    def leave(self, key: str, message: object, seconds: int) -> None:
        """Make the key a list of this one message, for which a reader can wait with BLPOP."""
        self._writes += (2, "DEL", key, 3, "RPUSH", key, encode(message), 3, "EXPIRE", key, seconds)

    def finish(self, stream: str, entry_ids: Sequence[bytes], group: str | None = None) -> None:
        if group:
            self._write_many("stream", ("XACK", stream, group), entry_ids)
        self._write_many("stream", ("XDEL", stream), entry_ids)

    def apply(self) -> None:
        """Raises Fenced. After any error, reload: what is in memory is ahead of what is stored."""
        keys = self._bus.keys
        den, vital = (keys.den, keys.vital) if self._watch_keys else ("", frozenset())
        kinds = [part for key, kind in self._types.items() for part in (kind, int(key in vital))]
        args = [den, len(self._fences) // 3, *self._fences, *kinds, *self._writes]
        if not self._bus.run_script(_SCRIPT, list(self._types), args):
            raise Fenced

    def _write(self, kind: str, command: str, key: str, *values: Value) -> None:
        self._types[key] = kind
        self._writes += (len(values) + 2, command, key, *values)

    def _write_many(self, kind: str, head: tuple[str, ...], values: Sequence[Value]) -> None:
        command, key, *rest = head
        for start in range(0, len(values), _MOST_VALUES):
            self._write(kind, command, key, *rest, *values[start : start + _MOST_VALUES])


def load_tracked(bus: Bus, key: str, kind: Any) -> TrackedDict[Any]:
    """Read back what `Commit.save` wrote, in parts, so that no reply is large."""
    decode = decoder(tuple[int, kind])
    stored = {name: decode(value) for name, value in bus.redis.hscan_iter(key, count=5000)}
    return TrackedDict((ticket, name.decode(), value) for name, (ticket, value) in stored.items())
