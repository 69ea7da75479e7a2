import io
import json
import os
import tracemalloc
from codecs import BOM_UTF8
from itertools import islice

import pytest

from barlang_shared.errors import BadInput
from barlang_shared.log import reader
from barlang_shared.log.reader import JSON_LOG, Filter, Log, open_log
from barlang_shared.messages.log import decode_line, number, to_record
from barlang_shared.messages.orders import feed_of
from tests.support.dens import Played, crowd, honest, rules

DAYS = 6
IMPOSTOR = 'X","type":"joke_told","player":"Vendég 1'


@pytest.fixture(scope="module")
def played():
    played = Played([honest(IMPOSTOR), *crowd(20)], day_rules=rules(ticks=5)).finish()
    for day in range(2, DAYS + 1):
        played.order(*feed_of(crowd(9, f"Nap {day}")))
        played.finish()
    return played


@pytest.fixture(scope="module")
def entries(played):
    return list(number(played.batches))


@pytest.fixture
def path(played, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_BYTES", 3000)
    (tmp_path / JSON_LOG).write_bytes(played.log())
    return tmp_path / JSON_LOG


@pytest.fixture(params=["file", "folder", "standard input"])
def log(request, path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    source = {"file": path, "folder": path.parent}.get(request.param, "-")
    with open_log(source) as log:
        yield log


def read(path, direction="entries", **position):
    with open_log(path) as log:
        return list(getattr(log, direction)(**position))


@pytest.mark.parametrize("day", [0, 1, 4, DAYS, DAYS + 1])
def test_it_starts_at_any_day(log, entries, day):
    assert list(log.entries(day=day)) == [entry for entry in entries if entry.day >= day]


def test_it_reads_between_any_two_seqs_in_both_directions(path, entries):
    last = len(entries)
    with open_log(path) as log:
        for seq in (*range(1, 60), *range(60, last, 97), *range(last - 9, last + 3)):
            assert list(log.entries(seq=seq, before=seq + 5)) == entries[seq - 1 : seq + 4]
            assert list(islice(log.backwards(before=seq), 5)) == entries[: seq - 1][::-1][:5]
        assert list(log.backwards()) == entries[::-1]


def test_it_seeks_without_decoding_what_lies_before(path, entries, monkeypatch):
    decoded = []
    monkeypatch.setattr(reader, "decode_line", lambda line: decoded.append(1) or decode_line(line))
    assert len(read(path, day=DAYS)) < len(decoded) < len(entries) / 3


@pytest.mark.parametrize(
    "only",
    [
        Filter(players=("VENDÉG  1",)),
        Filter(players=(IMPOSTOR, "vendég 2"), tables=("piroska", "gábor")),
        Filter(types=("joke_told", "round_started")),
        Filter(("Vendég 3",), ("Piroska", "Gábor"), ("card_dealt",)),
    ],
)
@pytest.mark.parametrize("rewritten", [False, True])
def test_a_filter_finds_what_decoding_every_line_finds(path, entries, only, rewritten):
    def passes(record):
        named = record.get("players", [record.get("player", "")])
        fields = (only.players, named), (only.tables, [record.get("table", "")])
        return (not only.types or record["type"] in only.types) and all(
            not wanted or {" ".join(w.lower().split()) for w in wanted} & set(map(str.lower, found))
            for wanted, found in fields
        )

    if rewritten:  # With spaces, escapes, Windows line ends and a byte order mark.
        text = "".join(json.dumps(to_record(entry)) + "\r\n" for entry in entries)
        path.write_bytes(BOM_UTF8 + text.encode())
    wanted = [entry for entry in entries if passes(to_record(entry))]
    assert wanted and read(path, only=only) == wanted == read(path, "backwards", only=only)[::-1]


def test_the_last_day_is_the_last_that_opened(path, played):
    arrival = {"seq": 9999, "day": DAYS + 1, "tick": 0, "type": "player_banned", "player": "A"}
    path.write_bytes(played.log() + json.dumps(arrival).encode() + b"\n")
    with open_log(path) as log:
        assert log.last_day() == DAYS


@pytest.mark.parametrize(("cut", "lost"), [(1, 0), (20, 1)])
def test_a_last_line_counts_once_it_is_whole(path, entries, cut, lost):
    path.write_bytes(path.read_bytes()[:-cut])
    whole = entries[: len(entries) - lost]
    assert read(path) == whole == read(path, "backwards")[::-1]
    assert read(path, seq=len(entries)) == whole[len(entries) - 1 :]


def test_blank_lines_are_skipped(path, entries):
    path.write_bytes(path.read_bytes().replace(b"\n", b"\n \n"))
    assert read(path, seq=500, before=600) == entries[499:599]
    assert read(path, "backwards", before=600) == entries[:599][::-1]


@pytest.mark.parametrize("position", [{}, {"day": DAYS}, {"direction": "backwards"}])
@pytest.mark.parametrize("damage", [b"oops\n", b"\0" * 200_000 + b"\n"], ids=["short", "long"])
def test_a_damaged_line_is_given_its_number(path, position, damage):
    lines = path.read_bytes().splitlines(keepends=True)
    lines[-5] = damage
    path.write_bytes(b"".join(lines))
    with pytest.raises(BadInput, match=f"events.jsonl:{len(lines) - 4}: not a line"):
        read(path, **position)


@pytest.mark.parametrize("only", [Filter(), Filter(types=("day_opened",))])
def test_an_endless_line_is_refused_in_little_memory(only):
    tracemalloc.start()
    with pytest.raises(BadInput, match=r"/dev/zero:1: .* longer than"):
        read("/dev/zero", day=2, only=only)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


def test_endless_blank_lines_are_refused():
    class Blanks:
        def read1(self, size):
            return b"\n" * size

    with pytest.raises(BadInput, match="blanks:1: not a line"):
        list(Log(Blanks(), "blanks").entries())


def test_a_pipe_gives_each_line_as_it_comes(played, entries):
    reading, writing = os.pipe()
    os.write(writing, played.log().splitlines(keepends=True)[0])
    with open_log(f"/dev/fd/{reading}") as log:
        assert (log.last_day(), next(log.entries())) == (0, entries[0])
    os.close(reading)
    os.close(writing)


def test_a_missing_log_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"events\.jsonl: No such file or directory: name an"):
        read(tmp_path)
