"""Reading a log for the replay."""

import json
from contextlib import ExitStack

import pytest

from barlang.cli.main import main
from barlang.web.replay import ReplayIndex
from barlang_shared.log.reader import open_log
from barlang_shared.messages.orders import Ban
from tests.web.logs import floor_at, two_days, written
from tests.web.servers import get, replay

PLAYED = two_days()
LINES = PLAYED.log().splitlines(keepends=True)


@pytest.fixture
def index_of(tmp_path):
    def index_of(log, day=None):
        file = files.enter_context(open_log(written(log, tmp_path)))
        return ReplayIndex(file, files.enter_context((tmp_path / "spool").open("w+b")), day)

    with ExitStack() as files:
        yield index_of


def test_every_frame_has_the_floor_of_its_tick(index_of):
    index = index_of(PLAYED.log())
    assert {day: len(frames) for day, frames in index.days.items()} == {1: 31, 2: 31}
    for day, frames in index.days.items():
        for tick, frame in enumerate(frames):
            assert index.floor(frame) == floor_at(PLAYED, day, tick)


def test_the_marks_of_a_very_long_day_are_thinned(index_of, monkeypatch):
    def lies():
        return [mark for mark in index_of(PLAYED.log()).marks[1] if mark[1] == "lie_told"]

    every = lies()
    monkeypatch.setattr("barlang.web.replay.MOST_MARKS", 5)
    thinned = lies()
    assert 3 <= len(thinned) <= 5 < len(every) and set(thinned) < set(every)


def test_one_day_is_read_no_further_than_its_end(index_of):
    end = PLAYED.events("day_closed")[0]["seq"]
    assert index_of(b"".join(LINES[:end]) + b"rubbish\n", day=1).days == {1: range(31)}
    index = index_of(PLAYED.log(), day=2)
    assert index.days == {2: range(31)}
    assert index.floor(4) == floor_at(PLAYED, 2, 4)


def test_a_log_that_is_still_being_written_is_shown_as_far_as_it_goes(index_of):
    index = index_of(b"".join(LINES[:500]) + LINES[500][:30])
    last = index.days[1][-1]
    assert index.floor(last).seq == 500


def test_a_day_that_never_opened_is_not_offered(index_of):
    played = two_days()
    played.order(Ban("Anna"))
    assert list(index_of(played.log()).days) == [1, 2]


@pytest.mark.parametrize(
    ("log", "words", "cause"),
    [
        (b"", [], "no day has opened"),
        (b"day 1 0:00  The den is founded.\n", [], "events.jsonl:1: not a line"),
        (b"".join(LINES[200:]), [], "lacks its beginning"),
        (b"".join(LINES[:499] + LINES[500:]), [], "line 500 holds event 501"),
        (PLAYED.log() * 2, [], f"line {len(LINES) + 1} holds event 1:"),
        (PLAYED.log().replace(b'"table_opened"', b'"joke_told"'), [], "does not follow"),
        (PLAYED.log(), ["--day", "3"], "no day 3: its last is day 2"),
        (None, [], "is not a file"),
    ],
    ids=["empty", "sentences", "headless", "gap", "twice", "senseless", "no such day", "missing"],
)
def test_what_cannot_be_replayed_is_refused_with_its_cause(log, words, cause, tmp_path, capsys):
    if log is not None:
        written(log, tmp_path)
    assert main(["replay", str(tmp_path), "--port", "0", *words]) == 2
    assert cause in capsys.readouterr().err


def test_the_command_serves_a_day_of_a_folder_until_it_is_interrupted(brokerless, tmp_path):
    written(PLAYED.log(), tmp_path)
    server = replay(brokerless, ".", "--day", "1")
    (day,) = json.loads(get(server, "/days").text)
    assert (day["day"], day["name"], day["last"]) == (1, "Day 1", 30)
    paths = ("/days/1/30", "/days/1/31", "/days/2/0", "/days/1/-1", "/events")
    assert [get(server, path).status for path in paths] == [200, 404, 404, 404, 404]
    server.terminate()
    assert server.wait() == 0
