import pytest

from barlang_shared.log import handlers_of
from barlang_shared.messages import events as ev

OTHERS = [kind for kind in ev.EVENT_TYPES.values() if kind is not ev.JokeTold]


class Listener:
    def _on_joke_told(self, event):
        pass


class Misspeller(Listener):
    def _on_joke_tolled(self, event):
        pass


def test_an_ignored_event_has_no_handler():
    assert handlers_of(Listener, OTHERS) == {ev.JokeTold: Listener._on_joke_told}


@pytest.mark.parametrize(
    ("follower", "ignored", "fault"),
    [
        (Listener, OTHERS[1:], "den_founded is neither handled nor ignored"),
        (Listener, [*OTHERS, ev.JokeTold], "joke_told is listed twice"),
        (Listener, [*OTHERS, ev.HouseWon], "house_won is listed twice"),
        (Misspeller, [*OTHERS, ev.JokeTold], "joke_tolled is not a type of event"),
    ],
)
def test_a_forgotten_doubled_or_misspelt_event_is_named(follower, ignored, fault):
    with pytest.raises(TypeError, match=f"^{follower.__name__}: {fault}$"):
        handlers_of(follower, ignored)
