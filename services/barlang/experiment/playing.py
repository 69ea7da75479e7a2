"""Plays an experiment: on this machine's cores, or by any other backend, such as the queue."""

import faulthandler
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import get_args

from barlang.experiment import Experiment, Part
from barlang.experiment.runs import Run, play_part
from barlang_shared.errors import BarlangError
from barlang_shared.game import watchdog
from barlang_shared.game.guard import BrokenStrategy, Decision, exit_when_stuck, guards_of
from barlang_shared.signals import deferred_interrupt

PlayedPart = tuple[Part, list[Run]]
# Yields the parts as they finish. Closing it stops the work.
Backend = Callable[[Experiment], Generator[PlayedPart, None, None]]

_POLL_SECONDS = 0.1
_STRATEGY_FRAME = re.compile(rf'File "(.*)", line (\d+) in ({"|".join(get_args(Decision))})\n')

_experiment: Experiment
"""In a child process, the one that it plays."""


def play(experiment: Experiment, backend: Backend, progress: str = "") -> list[list[Run]]:
    """The runs of each scenario, in order. A terminal gets a bar with the title `progress`."""
    with closing(backend(experiment)) as parts:
        shown = progress and sys.stderr.isatty()
        played = dict(_with_progress(experiment, parts, progress) if shown else parts)
    runs: list[list[Run]] = [[] for _ in experiment.scenarios]
    for part in sorted(played):
        runs[part.scenario] += played[part]
    return runs


def on_cores(jobs: int | None = None, always_fork: bool = False) -> Backend:
    """In so many processes: by default, one for each core that this process may use. A single job
    stays in this process unless `always_fork`, which lets it outlive a strategy that hangs."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return partial(_play_on_cores, jobs or cores or 1, always_fork)


def _with_progress(
    experiment: Experiment, parts: Iterable[PlayedPart], title: str
) -> Iterator[PlayedPart]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns, console = (*Progress.get_default_columns(), MofNCompleteColumn()), Console(stderr=True)
    # No thread refreshes it, since this process may fork.
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task(title, total=experiment.runs * len(experiment.scenarios))
        for part, runs in parts:
            bar.update(task, advance=part.runs, refresh=True)
            yield part, runs


def _play_on_cores(
    jobs: int, always_fork: bool, experiment: Experiment
) -> Generator[PlayedPart, None, None]:
    import multiprocessing

    parts = experiment.parts()
    jobs = min(jobs, len(parts))
    # A process of a `multiprocessing.Pool` is a daemon, which may have no children.
    if (jobs == 1 and not always_fork) or multiprocessing.current_process().daemon:
        yield from ((part, play_part(experiment, part)) for part in parts)
        return

    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from queue import SimpleQueue

    # A forked child starts at once, and knows every strategy that this process has registered.
    fork = multiprocessing.get_context("fork")
    lifeline, faults = os.pipe(), fork.SimpleQueue()
    stacks, stack_writer = fork.Pipe(duplex=False)
    arguments = (experiment, lifeline, faults.put, stack_writer.fileno())
    pool = ProcessPoolExecutor(jobs, fork, _begin_child, arguments)
    # An interrupt in `submit` or `as_completed` can leave a lock taken, and `shutdown` then hangs.
    finished: SimpleQueue[Future[PlayedPart]] = SimpleQueue()
    try:
        for part in parts:
            with deferred_interrupt():
                pool.submit(_play_in_child, part).add_done_callback(finished.put)
        for _ in parts:
            yield finished.get().result()
        pool.shutdown()
    except BrokenExecutor:
        if not faults.empty():
            raise BrokenStrategy(faults.get()) from None
        stack = os.read(stacks.fileno(), 1 << 16).decode() if stacks.poll() else ""
        if stuck := _STRATEGY_FRAME.search(stack):
            raise BrokenStrategy(_stuck_in(experiment, *stuck.groups())) from None
        raise BarlangError(
            "a process of the study was killed, perhaps for want of memory: try fewer --jobs"
        ) from None
    finally:
        for end in lifeline:
            os.close(end)
        pool.shutdown()


def _stuck_in(experiment: Experiment, file: str, line: str, method: str) -> str:
    """The stack tells only the place, so the name is known only if no other could be meant."""
    names = [name for name in experiment.strategies() if guards_of([name])]
    which = f"the strategy {names[0]!r}" if len(names) == 1 else "a strategy"
    cause = f"{method}() gave no answer in {watchdog.SECONDS_ALLOWED:g} seconds"
    return f"{which} is broken: {cause} ({Path(file).name}:{line})"


def _begin_child(
    experiment: Experiment, lifeline: tuple[int, int], report: Callable[[str], None], stack_fd: int
) -> None:
    """The child ends when the parent lets go of the pipe, which it does however it is stopped.
    It also reports a broken strategy and ends, since one that hangs may never give up the part."""
    global _experiment
    _experiment = experiment
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_when_stuck(False)
    listening, held = lifeline
    os.close(held)
    guards = guards_of(experiment.strategies())
    for guard in guards:  # The parent may remember the faults of an earlier study.
        guard.start_afresh()
    # A call into C that keeps the GIL stops every thread, the watchdog's too. The timer below then
    # runs out, and its signal writes the stack and ends the process.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    faulthandler.register(signal.SIGPROF, stack_fd, chain=True)
    # CPU time spares a suspended process. A strategy's library may use every core between polls.
    cpu_seconds = max(watchdog.SECONDS_ALLOWED, 2 * _POLL_SECONDS * (os.cpu_count() or 1))

    def watch() -> None:
        from multiprocessing.connection import wait

        while True:
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds if guards else 0)
            if wait([listening], _POLL_SECONDS):
                break
            if faults := [guard.fault for guard in guards if guard.fault]:
                report(faults[0])
                break
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _play_in_child(part: Part) -> PlayedPart:
    return part, play_part(_experiment, part)
