import threading
from types import SimpleNamespace

import redis

from barlang_shared.bus import service as loop
from barlang_shared.bus.service import Runner, Service


class Scripted(Service):
    """Does one of these things at each step, and is then told to stop."""

    role = "dealer"

    def __init__(self, bus, *steps):
        super().__init__(bus)
        self.steps = list(steps)

    def load(self):
        pass

    def step(self, patience):
        self.steps.pop(0)()
        return True

    def is_done(self, pause):
        return not self.steps


def test_the_end_of_a_long_step_is_told_at_once(bus, monkeypatch):
    """As when a frozen process wakes: until its next heartbeat, it would pass for stuck."""
    now, busy, beats = [0.0], [], threading.Semaphore(0)

    def beat(bus, heartbeat):
        busy.append(heartbeat.busy_seconds)
        beats.release()
        return []

    def freeze():
        now[0] += 7200

    def await_a_beat():
        beats.acquire(timeout=5)

    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(loop, "BEAT_SECONDS", 3600)
    monkeypatch.setattr(loop, "beat", beat)
    service = Scripted(bus, lambda: None, await_a_beat, freeze, await_a_beat)
    Runner(service).run(service.is_done)
    assert busy == [0, 0]


def test_a_service_that_is_stopping_does_not_ask_for_a_broker(bus, monkeypatch):
    def lose_the_broker():
        raise redis.ConnectionError

    said = []
    monkeypatch.setattr(loop.logger, "warning", lambda _, trouble, **__: said.append(trouble))
    for steps, warnings in (([lose_the_broker], 0), ([lose_the_broker, lambda: None], 1)):
        service = Scripted(bus, *steps)
        Runner(service).run(service.is_done)
        assert len(said) == warnings
