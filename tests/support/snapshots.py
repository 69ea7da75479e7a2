"""All that a Redis holds, as JSON would: a hash as a dict, and a stream as a list of entries."""


def _text(value):
    if isinstance(value, dict):
        return {_text(key): _text(part) for key, part in value.items()}
    return value.decode() if isinstance(value, bytes) else [_text(part) for part in value]


def dump(bus):
    read = {b"hash": bus.redis.hgetall, b"stream": bus.redis.xrange, b"string": bus.redis.get}
    read[b"list"] = lambda key: bus.redis.lrange(key, 0, -1)
    return _text({key: read[bus.redis.type(key)](key) for key in sorted(bus.redis.scan_iter())})


def restore(bus, snapshot):
    bus.redis.flushall()
    for key, value in snapshot.items():
        if isinstance(value, dict):
            bus.redis.hset(key, mapping=value)
        elif isinstance(value, str):
            bus.redis.set(key, value)
        elif value and isinstance(value[0], str):
            bus.redis.rpush(key, *value)
        else:
            for entry_id, fields in value:
                bus.redis.xadd(key, fields, entry_id)
