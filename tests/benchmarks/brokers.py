"""Baselines: one consumer drains a filled stream, and does nothing but reply to each message."""

import asyncio
import json
import time

import redis

BATCH = 64


def _fill(client, messages):
    client.delete("peer:in", "peer:out")
    client.xgroup_create("peer:in", "peers", id="0", mkstream=True)
    pipeline = client.pipeline()
    for number in range(messages):
        pipeline.xadd("peer:in", {"__data__": json.dumps({"type": "hit", "id": number})})
    pipeline.execute()


def _rate(url, messages, drain):
    with redis.Redis.from_url(url, protocol=2) as client:
        _fill(client, messages)
        seconds = drain(client)
        assert client.xlen("peer:out") == messages
        assert client.xpending("peer:in", "peers")["pending"] == 0
        client.delete("peer:in", "peer:out")
    return messages / seconds


def bare(url, messages, count):
    """redis-py alone: a read, then one transaction of state, replies and acknowledgements."""

    def drain(client):
        start = time.perf_counter()
        while streams := client.xreadgroup("peers", "one", {"peer:in": ">"}, count):
            transaction = client.pipeline()
            for entry, fields in streams[0][1]:
                reply = json.dumps({"id": json.loads(fields[b"__data__"])["id"]})
                transaction.set("peer:state", reply).xadd("peer:out", {"reply": reply})
                transaction.xack("peer:in", "peers", entry)
            transaction.execute()
        return time.perf_counter() - start

    return _rate(url, messages, drain)


def faststream(url, messages, batched):
    from faststream.redis import RedisBroker, StreamSub

    async def drain():
        broker, seen_last = RedisBroker(url, logger=None), asyncio.Event()
        client = await broker.connect()
        stream = StreamSub(
            "peer:in", group="peers", consumer="one", max_records=BATCH, batch=batched
        )

        async def reply(command: dict) -> dict:
            if command["id"] == messages - 1:
                seen_last.set()
            return {"id": command["id"]}

        async def reply_to_all(commands: list[dict]) -> None:
            async with client.pipeline() as pipeline:
                for command in commands:
                    await broker.publish(await reply(command), stream="peer:out", pipeline=pipeline)
                await pipeline.execute()

        handler = reply_to_all if batched else broker.publisher(stream="peer:out")(reply)
        broker.subscriber(stream=stream)(handler)
        start = time.perf_counter()
        await broker.start()
        await seen_last.wait()
        while (await client.xpending("peer:in", "peers"))["pending"]:
            await asyncio.sleep(0.001)
        seconds = time.perf_counter() - start
        await broker.stop()
        return seconds

    return _rate(url, messages, lambda _: asyncio.run(asyncio.wait_for(drain(), 120)))
