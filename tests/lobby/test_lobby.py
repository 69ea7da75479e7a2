"""The lobby as a process, with a real Redis."""

import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from barlang.lobby.routes import MOST_REQUESTS_A_SECOND, MOST_WAITING
from tests.lobby.seats import Seat, start_with_lobby
from tests.support.served import ROOT, environment
from tests.support.waiting import wait_until


def test_the_protocol(served):
    start_with_lobby(served)
    anna, bela = Seat(served, "Bodza Emőke"), Seat(served, "Béla")
    assert anna.link == f"http://127.0.0.1:{served.settings['lobby_port']}/seat#{anna.token}"
    assert len(anna.token) * 6 >= 128

    question = anna.question()
    assert (question["kind"], question["choices"]) == ("join", ["play", "pass"])
    assert 0 < question["seconds_left"] <= 600
    assert "Waiting: for Bodza Emőke to choose" in wait_until(
        lambda: (text := served.command("status").stdout).count("to choose") and text
    )
    served.command("status", "--check")

    assert anna.request("/api/seat", token="nonsense")[0] == 401
    assert bela.answer(question, "play") == 409
    assert anna.answer({"id": "other"}, "play") == 409
    assert anna.answer(question, "buy") == 422
    for body, status in ((b"{", 400), (b"\xff", 400), ({"id": 1}, 400), (b" " * 1025, 413)):
        assert anna.request("/api/seat/answer", body)[0] == status
    for query in ("after=x", "after=1&wait=nan", "after=1&wait=-1", "page=de"):
        assert anna.request(f"/api/seat?{query}")[0] == 400
    for path in ("/", "/events", "/metrics", "/static/page.js", "/static/../routes.py"):
        assert anna.request(path)[0] == 404
    assert anna.request("/healthz") == (200, "ok\n")
    assert anna.question()["id"] == question["id"]

    assert [anna.answer(question, choice) for choice in ("play", "play", "pass")] == [200, 200, 409]
    assert bela.answer(bela.question(), "play") == 200
    move = anna.question()
    assert move["choices"] == ["hold", "buy", "swap 1", "swap 2"]
    assert (move["total"], move["pot"]) == (sum(move["cards"]), 10)
    assert anna.answer(question, "play") == 200

    assert anna.request("/api/seat/leave", b"")[0] == 200
    served.command("uninvite", "béla")
    assert anna.wait_for(lambda seat: seat["place"] == "home")["leaving"] == "choice"
    assert bela.request("/api/seat")[0] == 401
    served.wait_for_closing()
    served.command("audit", served.log)

    stored = [path.read_bytes() for path in served.folder.rglob("*") if path.is_file()]
    assert any(b"token_hash" in data for data in stored)
    assert not any(seat.token.encode() in data for seat in (anna, bela) for data in stored)


def test_a_seat_has_limits_that_do_not_touch_the_others(served):
    start_with_lobby(served)
    served.command("ban", "Béla")  # So that no day opens.
    anna, bela = Seat(served, "Anna"), Seat(served, "Béla")
    with ThreadPoolExecutor(MOST_WAITING + 1) as pool:
        polls = [pool.submit(anna.request, "/api/seat?after=1") for _ in range(MOST_WAITING + 1)]
        assert next(as_completed(polls)).result()[0] == 429
        assert bela.request("/api/seat")[0] == 200
        served.command("ban", "Anna")
        assert [poll.result()[1].get("place") for poll in polls].count("banned") == MOST_WAITING

    burst = f"GET /api/seat HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {anna.token}\r\n"
    burst = f"{burst}\r\n" * 10 * MOST_REQUESTS_A_SECOND + f"{burst}Connection: close\r\n\r\n"
    with socket.create_connection(("127.0.0.1", served.settings["lobby_port"])) as connection:
        connection.sendall(burst.encode())
        statuses = re.findall(rb"HTTP/1.1 (\d+)", connection.makefile("rb").read())
    assert set(statuses) == {b"200", b"429"}


def test_a_taken_port_stops_nothing_and_a_default_seed_is_large(served):
    del served.settings["seed"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        served.settings["lobby_port"] = taken.getsockname()[1]
        served.start()
        [lobby] = served.serve("lobby")
        wait_until(lambda: "is taken" in lobby.output())
        invited = served.command("invite", "Anna")
        assert "No lobby is listening" in invited.stderr
        assert "seed" not in invited.stderr
        served.command("status", "--check")
    wait_until(lambda: "the seats are at" in lobby.output())
    assert served.events("den_founded")[0]["seed"] >= 2**62


def test_kills_in_mid_hand_ask_nobody_twice_and_change_no_card(served, redis_server):
    processes = start_with_lobby(served)
    anna, bela = Seat(served, "Anna"), Seat(served, "Béla")
    for seat in (anna, bela):
        assert seat.answer(seat.question(), "play") == 200
    assert anna.answer(answered := anna.question(), "buy") == 200
    question = anna.question()

    for process in (*processes.values(), redis_server):
        process.kill()
    shutil.rmtree(served.folder / "redis")
    (served.folder / "redis").mkdir()
    redis_server.start()
    served.serve(*processes)

    again = anna.question()
    assert (again["id"], again["cards"]) == (question["id"], question["cards"])
    assert len(again["cards"]) == 3
    assert wait_until(lambda: (status := anna.answer(answered, "buy")) != 503 and status) == 200
    assert wait_until(lambda: (status := anna.answer(again, "hold")) != 503 and status) == 200
    assert bela.question()["kind"] == "move"


def test_the_example_bot_and_the_manuals_curl_play_a_day(served):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("curl or jq is not installed")
    start_with_lobby(served, hours="0.2")
    manual = (ROOT / "docs" / "seats.md").read_text(encoding="utf-8")
    script = re.search(r"## The protocol.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    script = script.replace("5021", str(served.settings["lobby_port"]))
    env = environment(**served.settings)
    with subprocess.Popen(["bash", "-ec", script], env=env, stdout=subprocess.DEVNULL) as curl:
        try:
            bot = subprocess.run(
                [sys.executable, ROOT / "examples" / "bot.py"],
                input=Seat(served, "Bot").link,
                capture_output=True,
                text=True,
                timeout=120,
            )
            assert curl.wait(120) == 0
        finally:
            curl.kill()
    served.wait_for_closing()
    assert re.fullmatch(r"Bot is home, with \$[\d.]+\.\n", bot.stdout), bot.stderr
    assert len(served.events("round_ended")) == 6
    served.command("audit", served.log)
