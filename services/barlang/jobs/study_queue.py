"""What a queued study and its workers share in Redis.

A study posts its plan and the strategies that it needs, and renews them while it runs. Its
parts are jobs on a queue of its own, which only able workers listen to. Workers send back notes.
"""

import zlib
from contextlib import suppress
from hashlib import blake2b
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import msgspec
from redis import Redis

from barlang.analysis.study.plan import Part, Plan
from barlang.analysis.study.tally import Tally
from barlang.jobs.queues import open_queue
from barlang_shared.game.strategy import STRATEGIES, Guarded
from barlang_shared.settings import Settings

if TYPE_CHECKING:
    from rq import Queue

TASK = "barlang.play_part"
BEAT_SECONDS = 1.0
# What a study that was killed leaves behind is gone after this long.
EXPIRY_SECONDS = 60


class Capabilities(msgspec.Struct):
    """What a process plays by. A study's result is the same only where these agree."""

    release: str
    strategies: dict[str, str]
    """For each name, a digest of the file that defines it, or nothing if it is shipped."""

    @classmethod
    def here(cls, settings: Settings) -> "Capabilities":
        source = settings.strategy_file.read_bytes() if settings.strategy_file else b""
        digest = blake2b(source.replace(b"\r\n", b"\n"), digest_size=8).hexdigest()
        strategies = {
            name: digest if isinstance(strategy, Guarded) else ""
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


class Present(msgspec.Struct, tag=True):
    """Every worker says this to every study, once a beat."""

    worker: str
    job_id: str | None
    missing: str


class Done(msgspec.Struct, tag=True):
    part: Part
    tally: Tally


class Failed(msgspec.Struct, tag=True):
    worker: str
    cause: str


Note = Present | Done | Failed

_decode_note = msgspec.json.Decoder(Note).decode


class StudyQueue:
    """One study's keys in Redis."""

    def __init__(self, client: Redis, namespace: str, study_id: str) -> None:
        self.id = study_id
        self.queue: Queue = open_queue(client, namespace, f"study-{study_id}")
        self._redis: Any = client
        self._index = _index(namespace)
        self._plan, self._notes = (f"{self._index}:{study_id}:{key}" for key in ("plan", "notes"))

    def post(self, plan: Plan, needs: Capabilities) -> None:
        """Due every beat. It also puts back what a reset or a restart of Redis has lost."""
        if not self._redis.expire(self._plan, EXPIRY_SECONDS):
            self._redis.set(self._plan, zlib.compress(msgspec.json.encode(plan)), EXPIRY_SECONDS)
        self._redis.hset(self._index, self.id, msgspec.json.encode(needs))

    def stands(self) -> bool:
        return bool(self._redis.exists(self._plan))

    def plan(self) -> Plan | None:
        stored = self._redis.get(self._plan)
        return msgspec.json.decode(zlib.decompress(stored), type=Plan) if stored else None

    def send(self, note: Note) -> None:
        if self.stands():
            notes = self._redis.pipeline().rpush(self._notes, msgspec.json.encode(note))
            notes.expire(self._notes, EXPIRY_SECONDS).execute()

    def receive(self) -> Note | None:
        """Waits for up to a beat."""
        if popped := self._redis.blpop([self._notes], BEAT_SECONDS):
            with suppress(ValueError):
                note: Note = _decode_note(popped[1])
                return note
        return None

    def take_down(self) -> None:
        queue = self.queue
        self._redis.delete(self._plan)
        registries = (queue.started_job_registry, queue.failed_job_registry)
        taken = (job_id for held in registries for job_id in held.get_job_ids(cleanup=False))
        for job_id in (*queue.get_job_ids(), *taken):
            queue.job_class(job_id, self._redis).delete()
        self._redis.delete(self._notes, queue.key, *(registry.key for registry in registries))
        self._redis.srem(queue.redis_queues_keys, queue.key)
        self._redis.hdel(self._index, self.id)


def studies(client: Redis, namespace: str) -> list[tuple[StudyQueue, Capabilities]]:
    """The studies that are running. One that has lapsed is taken down."""
    found = []
    index: Any = client.hgetall(_index(namespace))
    for study_id, needs in index.items():
        study = StudyQueue(client, namespace, study_id.decode())
        if study.stands():
            found.append((study, msgspec.json.decode(needs, type=Capabilities)))
        else:
            study.take_down()
    return found


def _index(namespace: str) -> str:
    return f"{namespace}:studies"
