"""Recognising a den that has lost keys, to eviction or to somebody's DEL."""

from barlang_shared.bus.connection import Bus

# A script sees one moment, and unlike MULTI it runs when Redis is out of memory.
_LOST = """
local id, listed = unpack(redis.call('HMGET', KEYS[1], 'id', 'holding'))
if not id then
  return redis.call('EXISTS', unpack(KEYS, 2)) > 0 and {KEYS[1]} or {}
end
local lost = {}
for key in string.gmatch(listed or '', '%S+') do
  if redis.call('EXISTS', key) == 0 then lost[#lost + 1] = key end
end
return lost
"""


def loss(bus: Bus) -> str:
    """What is lost and what to do about it, or nothing if the den is whole, or wholly gone."""
    lost = bus.run_script(_LOST, [bus.keys.den, *bus.keys.vital_hashes], [])
    if not lost:
        return ""
    return (
        f"Redis has evicted or deleted a part of the den ({b', '.join(lost).decode()}), so it "
        "cannot go on: set `maxmemory-policy noeviction`, then restore a backup, or start over "
        "with `barlang reset`, which keeps the log"
    )
