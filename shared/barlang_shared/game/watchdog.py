"""Interrupts a call that does not return. A thread of its own looks at the calls in progress."""

import ctypes
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

SECONDS_ALLOWED = 7.0
# Time is counted in looks, so that a process which was suspended is not thought to hang.
_SECONDS_A_LOOK = 0.25
# No part of the den uses it, and by default it does nothing.
_SIGNAL = signal.SIGURG

OnOverdue = Callable[[float], None]


class NoAnswer(BaseException):
    """Raised inside an overdue call. It is no `Exception`, which the call might catch."""


# By thread: what to tell when its call is overdue. Each call has a new list, to tell them apart.
_calls: dict[int, list[OnOverdue]] = {}
_known_threads: set[int] = set()
# A forked child has none of its parent's threads.
os.register_at_fork(after_in_child=_calls.clear)
os.register_at_fork(after_in_child=_known_threads.clear)


def call(function: Callable[[Any], Any], argument: object, on_overdue: OnOverdue) -> Any:
    """Before each try to interrupt the call, `on_overdue` is told by how many seconds it is."""
    thread = threading.get_ident()
    if thread not in _known_threads:
        _watch_thread(thread)
    _calls[thread] = [on_overdue]
    try:
        return function(argument)
    finally:
        _calls.pop(thread, None)


def _watch_thread(thread: int) -> None:
    if thread == threading.main_thread().ident:
        signal.signal(_SIGNAL, _raise_in_call)
    if not _known_threads:
        threading.Thread(target=_look_for_ever, name="watchdog", daemon=True).start()
    _known_threads.add(thread)


def _look_for_ever() -> None:
    seen: dict[int, tuple[list[OnOverdue], float]] = {}
    while True:
        time.sleep(_SECONDS_A_LOOK)
        for thread, current in _calls.copy().items():
            earlier, seconds = seen.get(thread, (None, 0.0))
            seconds = seconds + _SECONDS_A_LOOK if earlier is current else 0.0
            seen[thread] = current, seconds
            if seconds >= SECONDS_ALLOWED:
                current[0](seconds - SECONDS_ALLOWED)
                _interrupt(thread)


def _interrupt(thread: int) -> None:
    """A signal also ends a sleep or a read, but Python handles it only in the main thread."""
    if thread == threading.main_thread().ident:
        signal.pthread_kill(thread, _SIGNAL)
    else:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(NoAnswer)
        )


def _raise_in_call(*_: object) -> None:
    if threading.get_ident() in _calls:
        raise NoAnswer
