from fractions import Fraction

import pytest

from barlang.report.reading import read_day, read_days
from barlang_shared.errors import BadInput
from barlang_shared.log import reader
from barlang_shared.log.reader import open_log
from barlang_shared.messages.log import decode_line
from tests.report.days import lines_of, many_days, report_of, stream_of

DAYS = 12


@pytest.fixture(scope="module")
def played():
    return many_days(DAYS)


@pytest.fixture
def log(played, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_BYTES", 4000)
    (tmp_path / "events.jsonl").write_bytes(played.log())
    with open_log(tmp_path) as opened:
        yield opened


@pytest.mark.parametrize("day", [None, 1, 2, 7, DAYS])
def test_a_file_gives_what_a_stream_gives(played, log, day):
    assert read_day(log, day, count_street=True) == report_of(played, day)


def test_the_street_carries_over(played, log):
    before = [e["type"] for e in played.events() if (e["day"], e["tick"]) <= (7, 0)]
    waiting = sum(map(before.count, ("player_arrived", "player_ejected")))
    street = read_day(log, 7, count_street=True).moments[1].street
    assert street == waiting - before.count("player_admitted") > 15


@pytest.mark.parametrize("day", [None, 9])
def test_earlier_days_are_not_decoded(played, log, monkeypatch, day):
    decoded = []
    monkeypatch.setattr(reader, "decode_line", lambda line: decoded.append(1) or decode_line(line))
    read_day(log, day, count_street=True)
    assert 0 < len(decoded) < len(played.events()) / 3


def test_a_line_still_being_written_is_left_out(played):
    report = read_day(stream_of(played.log()[:-20]), None)
    assert (report.day, report.in_progress) == (DAYS, True)


@pytest.mark.parametrize("first", [3, 99])
def test_a_day_beyond_the_log_names_the_last(played, log, first):
    for source in (log, stream_of(played.log())):
        with pytest.raises(BadInput, match=f"no day 99: its last is day {DAYS}"):
            list(read_days(source, first, 99))


def test_a_day_that_was_cut_off_the_top_is_not_taken_for_another(played):
    later = lines_of(event for event in played.events() if event["day"] > 4)
    with pytest.raises(BadInput, match="no day 2: it goes on with day 5"):
        read_day(stream_of(later), 2)
    assert [day.day for day in read_days(stream_of(later), 1, None)] == [*range(5, DAYS + 1)]


@pytest.mark.parametrize(
    "is_lost", [lambda e: e["day"] == 3, lambda e: (e["day"], e["type"]) == (3, "day_closed")]
)
def test_days_that_do_not_follow_one_another_are_a_damaged_log(played, is_lost):
    holed = lines_of(event for event in played.events() if not is_lost(event))
    with pytest.raises(BadInput, match="the log is damaged"):
        list(read_days(stream_of(holed), 1, None))


def test_a_reserve_that_changes_overnight_unbalances_the_books(played):
    events = played.events()
    for event in events:
        if event["day"] == DAYS and "reserve" in event:
            event["reserve"] = str(Fraction(event["reserve"]) + 1)
    days = read_days(stream_of(lines_of(events)), 1, None)
    assert [day.day for day in days if not day.balanced] == [DAYS]
