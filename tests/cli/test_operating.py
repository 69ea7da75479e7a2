"""The operator's commands, against a served den."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from barlang.audit import audit
from barlang.cli.main import main
from barlang_shared.bus.lines import LINES_KEPT
from tests.support.dens import crowd
from tests.support.in_process import InProcessDen
from tests.support.served import PLAYERS, environment, expected_log
from tests.support.waiting import free_port, wait_until


@pytest.fixture
def barlang(served, capsys):
    """Runs a command in this process, which is quicker than starting one."""

    def run(*words, expect=0):
        status = main([*map(str, words), "--redis-url", served.settings["redis_url"]])
        output = capsys.readouterr()
        assert status == expect, output.err
        return output

    return run


def test_orders_work_in_mid_day_and_show_in_the_log(served, barlang):
    served.settings |= {"tick_seconds": 0.2, "hours": 100}
    served.start()
    assert barlang("feed", PLAYERS).out == "40 players added to the street.\nDay 1 opens.\n"
    guest = next(iter(served.wait_for_tick(1).guests))
    Path("late.csv").write_text(f"Késő Kázmér,50,no\n{guest},5,no\n", encoding="utf-8")
    Path("staff.csv").write_text("Új Ubul,referee\n", encoding="utf-8")
    assert f"Already here, so not added: {guest}." in barlang("feed", "late.csv").out
    assert "is ejected and banned" in barlang("ban", *guest.split()).out
    assert "no longer banned" in barlang("unban", guest).out
    assert "not on the ban list" in barlang("unban", guest, expect=2).err
    assert "1 hired" in barlang("hire", "staff.csv").out
    assert "is dismissed" in barlang("dismiss", "új ubul").out
    assert "Day 1 is open, at" in barlang("status").out
    assert "Day 1 is closed" in barlang("close").out
    assert "Day 2 opens" in barlang("open").out
    barlang("close")
    assert "Day 3 opens" in barlang("feed", PLAYERS).out
    served.wait_for_floor(lambda floor: floor.day == 3 and floor.is_open)

    story = [(e["type"], e.get("player") or e.get("table")) for e in served.events()]
    ordered = [
        ("player_arrived", "Késő Kázmér"),
        ("player_ejected", guest),
        ("player_unbanned", guest),
        ("table_opened", "Új Ubul"),
        ("table_closed", "Új Ubul"),
        ("day_closed", None),
    ]
    assert sorted(ordered, key=story.index) == ordered
    audit(served.log)


def test_a_feed_is_queued_while_the_services_are_down(served, barlang):
    assert "is queued" in barlang("feed", PLAYERS).out
    status = json.loads(barlang("status", "--json").out)
    assert status["backlog"]["orders"] == 1
    assert "barlang serve coordinator" in status["waiting_for"][0]


def test_one_bad_file_stops_the_whole_feed(served, barlang):
    Path("bad.csv").write_text("A,5,no\nB,-5,no\n")
    assert "bad.csv:2" in barlang("feed", PLAYERS, "bad.csv", expect=2).err
    assert served.bus.redis.keys() == []


def test_reset_asks_first(served):
    served.command("feed", PLAYERS)
    assert "--yes" in served.command("reset", expect=1).stderr
    assert served.health().backlog.orders == 1


def test_tail_follows_filters_and_says_what_it_has_missed(served, barlang):
    served.settings["hours"] = 8
    follower = served.spawn("tail", "--type", "day_closed")
    wait_until(lambda: "empty so far" in follower.output(), "tail")
    served.start()
    barlang("feed", PLAYERS)
    wait_until(lambda: "The den closes" in follower.output(), "the last line")

    def tail(*flags):
        return barlang("tail", "--no-follow", *flags)

    log = expected_log(hours=8).decode().splitlines()
    text = served.log.with_suffix(".log").read_text(encoding="utf-8").splitlines()
    assert tail("-n", 3).out.splitlines() == text[-3:]
    assert tail("-n", 0) == ("", "")
    assert tail("--json", "-n", 10**6) == ("".join(f"{line}\n" for line in log), "")
    catches = tail("--json", "--type", "cheat_caught", "--log-dir", "unknown").out.splitlines()
    assert catches == [line for line in log if "cheat_caught" in line][-20:]
    served.log.with_name("den.id").write_text("another den")
    everything = tail("--json", "-n", 10**6)
    kept = everything.out.splitlines()
    assert LINES_KEPT <= len(kept) < len(log)
    assert kept == log[-len(kept) :]
    assert f"missed lines 1 to {len(log) - len(kept)}" in everything.err

    prize = served.events("prize_paid")[-1]
    same = {key: prize[key] for key in ("type", "player", "table")}
    found = tail("--json", "-n", 2, *(f"--{key}={value}" for key, value in same.items()))
    wanted = [event for event in served.events() if same.items() <= event.items()]
    assert list(map(json.loads, found.out.splitlines())) == wanted[-2:]
    assert "cheat_caught" in barlang("tail", "--type", "cheat", expect=2).err


def test_a_tail_that_falls_behind_fills_the_gap_from_the_file(served):
    served.settings["hours"] = 8
    follower = served.spawn("tail", "--json")
    wait_until(lambda: "empty so far" in follower.output(), "tail")
    follower.send_signal(signal.SIGSTOP)
    served.start()
    served.open_day()
    served.wait_for_closing()
    follower.send_signal(signal.SIGCONT)
    wait_until(lambda: "day_closed" in follower.output(), "the last line")
    assert follower.output().partition("\n")[2].encode() == expected_log(hours=8)


def test_junk_in_the_lines_stream_does_not_stop_tail(served, barlang, tmp_path):
    den = InProcessDen(served.bus, tmp_path).feed(crowd()).settle()
    for seq, lines in [("x", "{}"), (1, "not json"), (1, b"\xff"), ("1,", '{"seq":1,,')]:
        served.bus.redis.xadd("barlang:lines", {"den": "d", "seq": seq, "lines": lines})
    last = den.log().decode().splitlines(keepends=True)[-1]
    assert barlang("tail", "--no-follow", "--json", "-n", 1) == (last, "")
    lines = '{"seq":1,"type":"launch"}\n' + "[" * 10**5
    served.bus.redis.xadd("barlang:lines", {"den": "d", "seq": 1, "lines": lines})
    assert "'launch' is not a type of event" in barlang("tail", "--no-follow").err


def test_a_screen_that_nobody_reads_does_not_halt_the_game(served):
    served.settings["hours"] = 8
    served.start(("coordinator", "security", "dealer"))
    words = [served.python, "-m", "barlang", "serve", "aggregator", "--no-quiet"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, env=environment(**served.settings), **pipes) as aggregator:
        try:
            served.open_day()
            served.wait_for_tick(50)
            served.log.with_suffix(".log").unlink()  # Of which it has something to say.
            served.wait_for_closing()
            aggregator.terminate()
            assert aggregator.wait(timeout=5) == 0
        finally:
            aggregator.kill()
    assert served.log.read_bytes() == expected_log(hours=8)


@pytest.mark.parametrize("command", ["status", "tail", "open", "reset"])
def test_no_broker_is_explained_without_the_password(command, capsys):
    port = free_port()
    assert main([command, "--redis-url", f"redis://:t1tok@127.0.0.1:{port}/0"]) == 1
    error = capsys.readouterr().err
    assert f"no broker answers at redis://127.0.0.1:{port}/0" in error
    assert "t1tok" not in error


@pytest.mark.parametrize(
    "url",
    [
        "http://:t1tok@127.0.0.1:1",
        "redis://:t1tok/x@127.0.0.1:1",
        "redis://localhost:1#t1tok@127.0.0.1:1",
        "redis://127.0.0.1:1?t1tok=1",
    ],
)
def test_a_bad_url_is_refused_without_being_shown(url, capsys, monkeypatch):
    monkeypatch.setenv("REDIS_URL", url)
    assert main(["status"]) == 2
    error = capsys.readouterr().err
    assert "REDIS_URL" in error
    assert "t1tok" not in error


@pytest.mark.parametrize(
    "url", ["redis://:t1tok@127.0.0.1:1", "rediss://localhost:1?password=t1tok"]
)
@pytest.mark.parametrize("words", ["--redis-url {} status", "audit log --redis-url={}"])
def test_a_misplaced_url_is_not_echoed_with_its_password(words, url, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.format(url).split())
    assert "t1tok" not in capsys.readouterr().err
