"""What a queued study and its workers share in Redis.

A study posts its experiment and what it needs of a worker, and renews them while it runs. Its parts
are jobs on a queue of its own, which only able workers listen to, and their results are the runs.
"""

import zlib
from importlib.metadata import version
from typing import Any

import msgspec
from redis import Redis

from barlang.experiment import Experiment, Part
from barlang.experiment.runs import Run, play_part
from barlang.jobs import open_queue
from barlang_shared.game.guard import BrokenStrategy, guards_of
from barlang_shared.game.strategy import STRATEGIES, Guarded
from barlang_shared.game.strategy_files import loaded_digest
from barlang_shared.messages.codec import decoder, encode

TASK = "barlang.play_part"
PREFIX = "study-"
# What a study that was killed leaves behind is gone after this long.
EXPIRY_SECONDS = 60

# A part's runs, or the cause if a strategy is broken.
JobResult = list[Run] | str


class Capabilities(msgspec.Struct):
    """What a process plays by. A study's result is the same only where these agree."""

    release: str
    strategies: dict[str, str]
    """For each name, a digest of the user's strategy files, or nothing if it is built in."""

    @classmethod
    def here(cls) -> "Capabilities":
        strategies = {
            name: loaded_digest() if isinstance(strategy, Guarded) else ""
            for name, strategy in STRATEGIES.items()
        }
        return cls(version("kartyabarlang"), strategies)

    def missing(self, needs: "Capabilities") -> str:
        """Why a process with these capabilities cannot meet those needs, or nothing if it can."""
        remedy = "give it the study's file in BARLANG_STRATEGY_FILE, and start it again"
        if self.release != needs.release:
            return f"it runs barlang {self.release}: install {needs.release} there"
        for name, digest in needs.strategies.items():
            if name not in self.strategies:
                return f"it lacks the strategy {name!r}: {remedy}"
            if self.strategies[name] != digest:
                return f"its strategy {name!r} comes from a different file: {remedy}"
        return ""


class StudyQueue:
    """One study's keys in Redis. Its name is a part of every one of them."""

    def __init__(self, client: Redis, namespace: str, name: str) -> None:
        self.name, self.queue = name, open_queue(client, namespace, name)
        self._redis: Any = client
        self._namespace, self._key = namespace, f"{namespace}:{name}"
        self._experiment: Experiment | None = None

    def post(self, experiment: Experiment, needs: Capabilities) -> None:
        """Call this on every heartbeat. It also puts back what Redis has lost."""
        if not self._redis.expire(self._key, EXPIRY_SECONDS):
            packed = zlib.compress(encode(experiment))
            fields = {"experiment": packed, "needs": encode(needs)}
            posting = self._redis.pipeline().hset(self._key, mapping=fields)
            posting.expire(self._key, EXPIRY_SECONDS).execute()

    def needs(self) -> Capabilities | None:
        """None once the study has ended or lapsed."""
        stored = self._redis.hget(self._key, "needs")
        return decoder(Capabilities)(stored) if stored else None

    def play(self, part: str) -> str | None:
        """Carry out one job, and return its `JobResult` as JSON. None if the study is over."""
        if not self._experiment and (stored := self._redis.hget(self._key, "experiment")):
            self._experiment = decoder(Experiment)(zlib.decompress(stored))
        if not self._experiment:
            return None
        result: JobResult
        try:
            result = play_part(self._experiment, msgspec.json.decode(part, type=Part))
        except BrokenStrategy as error:
            result = str(error)
            # The heartbeat then shows a fault only while the worker is stuck in a strategy.
            for guard in guards_of(self._experiment.strategies()):
                guard.start_afresh()
        return msgspec.json.encode(result).decode()

    def take_down(self) -> None:
        keys = self._redis.scan_iter(f"{self._namespace}:rq:*{self.name}*", count=1000)
        self._redis.delete(self._key, *keys)
        self.queue.delete(delete_jobs=False)
