"""`barlang audit`, as a user meets it."""

import io
import re

import pytest

from barlang.cli.main import main
from tests.audit.dens import log_of, ordinary_log, records_of


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, argument="events.jsonl", file="events.jsonl"):
        (tmp_path / file).write_bytes(content)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        return main(["audit", argument]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("argument", ["events.jsonl", ".", "-"])
def test_a_sound_log_gets_an_account(run, argument):
    log = ordinary_log()
    status, out, err = run(log, argument)
    assert (status, err) == (0, "")
    assert out.startswith(f"No fault in {len(log.splitlines()):,} events: 1 whole day.\n")
    assert "Followed 30 players" in out
    assert "$2,905 came in" in out


def test_a_day_in_progress_is_said_to_be(run):
    status, out, _ = run(ordinary_log()[:50_000])
    assert status == 0
    assert "0 whole days, and day 1 as far as it is written" in out


def test_windows_line_ends_change_nothing(run):
    assert run(ordinary_log().replace(b"\n", b"\r\n")) == run(ordinary_log())


def test_a_fault_is_one_plain_line_whatever_the_log_holds(run):
    records = records_of(ordinary_log())
    record = next(record for record in records if record["type"] == "ante_paid")
    record["player"] = "\x1b[2J\x9b\n" * 500
    status, out, err = run(log_of(records))
    assert (status, out) == (1, "")
    seq = record["seq"]
    assert re.fullmatch(rf"barlang: events.jsonl:{seq}: seq {seq}: ante_paid [ -~]+\n", err)
    assert len(err) < 2000


def test_a_log_without_its_beginning_says_so(run):
    status, _, err = run(b"\n".join(ordinary_log().splitlines()[100:]))
    assert status == 1
    assert "events.jsonl:1: seq 101: seq 1 is due here: the audit needs the log's beginning" in err


@pytest.mark.parametrize(
    ("content", "file", "argument", "message"),
    [
        (b"", "other", "gone.jsonl", "gone.jsonl: No such file or directory: give an events.jsonl"),
        (b"", "other", ".", "events.jsonl: No such file or directory"),
        (b"", "events.jsonl", ".", "is empty"),
        (b"The den is founded.\nIt opens.\n", "events.log", "events.log", "events.jsonl beside it"),
        (b"name,money\nAda,5\n", "players.csv", "players.csv", "is not an event log"),
        (b'{"format":"csv"}\n{"a":2}\n', "other", "-", "is not an event log"),
        (b"", "other", "/dev/zero", "is not an event log"),
    ],
    ids=["missing", "no log", "empty", "sentences", "players", "other JSON", "endless"],
)
def test_what_is_no_log_is_bad_input(run, content, file, argument, message):
    status, out, err = run(content, argument, file)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("kind", [b"den_founded", b"day_opened"])
def test_an_unknown_format_is_bad_input(run, kind):
    status, _, err = run(ordinary_log().replace(kind + b'","format":1', kind + b'","format":2'))
    assert status == 2
    assert "log format 2 is unknown: upgrade barlang" in err
