import pytest

from barlang.report import logfile
from barlang.report.logfile import read_day
from barlang_shared.errors import BadInput
from barlang_shared.messages.log import decode_line
from tests.report.days import many_days, report_of

DAYS = 12


@pytest.fixture(scope="module")
def played():
    return many_days(DAYS)


@pytest.fixture
def log(played, tmp_path, monkeypatch):
    monkeypatch.setattr(logfile, "BLOCK_BYTES", 4000)
    path = tmp_path / "events.jsonl"
    path.write_bytes(played.log())
    return path


@pytest.mark.parametrize("day", [None, 1, 2, 7, DAYS])
def test_a_leap_finds_what_reading_it_all_finds(played, log, day):
    assert read_day(log, day) == report_of(played, day)


def test_the_street_carries_over(played, log):
    before = [e["type"] for e in played.events() if (e["day"], e["tick"]) <= (7, 0)]
    waiting = sum(map(before.count, ("player_arrived", "player_ejected")))
    assert read_day(log, 7).moments[0].street == waiting - before.count("player_admitted") > 15


@pytest.mark.parametrize("day", [None, 9])
def test_earlier_days_are_not_decoded(played, log, monkeypatch, day):
    decoded = []
    monkeypatch.setattr(logfile, "decode_line", lambda line: decoded.append(1) or decode_line(line))
    read_day(log, day)
    assert 0 < len(decoded) < len(played.events()) / 4


def test_a_line_still_being_written_is_left_out(log):
    log.write_bytes(log.read_bytes()[:-20])
    report = read_day(log)
    assert (report.day, report.ending) == (DAYS, None)


def test_a_damaged_line_is_given_its_number(log):
    lines = log.read_bytes().splitlines(keepends=True)
    lines[-5] = b"oops\n"
    log.write_bytes(b"".join(lines))
    with pytest.raises(BadInput, match=f"events.jsonl:{len(lines) - 4}: not a line"):
        read_day(log)


def test_a_day_beyond_the_log_names_the_last(log):
    with pytest.raises(BadInput, match=f"no day 99: its last is day {DAYS}"):
        read_day(log, 99)
