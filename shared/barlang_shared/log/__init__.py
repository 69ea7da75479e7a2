"""Reading the log: its lines from any position, its rounds, and the picture that watchers see.

A class that follows the log handles each type of event, or says that it ignores it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from barlang_shared.errors import BadInput
from barlang_shared.messages.events import Event
from barlang_shared.messages.log import TYPE_NAMES, Entry

Handler = Callable[[Any, Any], None]


def handlers_of(follower: type, ignored: Iterable[type[Event]]) -> dict[type[Event], Handler]:
    """The class's `_on_<type>` methods. Call it on import, so that a mistake stops the program."""
    methods = {name[4:]: found for name, found in vars(follower).items() if name.startswith("_on_")}
    listed = Counter([*methods, *(TYPE_NAMES[kind] for kind in ignored)])
    known = Counter(TYPE_NAMES.values())
    faults = [f"{name} is neither handled nor ignored" for name in known - listed] + [
        f"{name} is listed twice" if name in known else f"{name} is not a type of event"
        for name in listed - known
    ]
    if faults:
        raise TypeError(f"{follower.__name__}: {'; '.join(faults)}")
    return {kind: methods[name] for kind, name in TYPE_NAMES.items() if name in methods}


def out_of_place(entry: Entry) -> BadInput:
    """For an entry on which a handler raised KeyError or ValueError."""
    return BadInput(
        f"event {entry.seq} does not follow from those before it: the log is damaged, "
        "and `barlang audit` can tell more"
    )
