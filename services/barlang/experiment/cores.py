"""Plays a plan on this machine's cores."""

import os
import signal
import threading
from collections.abc import Generator

from barlang.experiment.plan import Part, Plan
from barlang.experiment.tally import Tally, play_part
from barlang_shared.errors import BarlangError
from barlang_shared.signals import deferred_interrupt

# The parts as they finish. Closing it stops the work.
Played = Generator[tuple[Part, Tally], None, None]

_plan: Plan


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_on_cores(plan: Plan, jobs: int) -> Played:
    import multiprocessing

    parts = plan.parts()
    # A process of a `multiprocessing.Pool` is a daemon, which may have no children.
    if (jobs := min(jobs, len(parts))) == 1 or multiprocessing.current_process().daemon:
        yield from ((part, play_part(plan, part)) for part in parts)
        return

    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from queue import SimpleQueue

    # A forked child starts at once, and knows every strategy that this process has registered.
    fork = multiprocessing.get_context("fork")
    lifeline = os.pipe()
    pool = ProcessPoolExecutor(jobs, fork, _begin_child, (plan, lifeline))
    # An interrupt in `submit` or `as_completed` can leave a lock taken, and `shutdown` then hangs.
    finished: SimpleQueue[Future[tuple[Part, Tally]]] = SimpleQueue()
    try:
        for part in parts:
            with deferred_interrupt():
                pool.submit(_play, part).add_done_callback(finished.put)
        for _ in parts:
            yield finished.get().result()
        pool.shutdown()
    except BrokenExecutor:
        raise BarlangError(
            "a process of the study was killed, perhaps for want of memory: try fewer --jobs"
        ) from None
    finally:
        for end in lifeline:
            os.close(end)
        pool.shutdown()


def _begin_child(plan: Plan, lifeline: tuple[int, int]) -> None:
    """The child ends when the parent lets go of the pipe, which it does however it is stopped."""
    global _plan
    _plan = plan
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    listening, held = lifeline
    os.close(held)

    def end_with_parent() -> None:
        os.read(listening, 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _play(part: Part) -> tuple[Part, Tally]:
    return part, play_part(_plan, part)
