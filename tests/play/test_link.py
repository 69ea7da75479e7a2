"""`barlang play --link`, at a den of real processes."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from barlang.cli.main import main
from barlang_shared.bus.orders import submit
from barlang_shared.messages.orders import feed_of
from tests.lobby.seats import Seat, start_with_lobby
from tests.play.keyboard import PATIENCE, PLAY, Pty
from tests.support.dens import honest
from tests.support.waiting import free_port, wait_until


def invited(served, **settings):
    """Two seats are solved in a moment."""
    processes = start_with_lobby(served, seats=2, **settings)
    seat = Seat(served, "Éva")
    return seat, processes


def open_the_day(served):
    submit(served.bus, feed_of([honest("Robi", 900, "threshold")]))


@pytest.fixture
def terminal_at():
    started = []

    def start(*words):
        started.append(Pty([*PLAY, "--link", *words], NO_COLOR="1"))
        return started[-1]

    yield start
    for terminal in started:
        terminal.close()


def take_all_advice(seat):
    lines = seat.link + "\n" * 200
    return subprocess.run(
        [*PLAY, "--link", "-"], input=lines, capture_output=True, encoding="utf-8", timeout=PATIENCE
    )


def test_a_whole_day_of_two_at_one_table_agrees_with_the_log(served):
    seat, _ = invited(served, hours=0.2, rake=0.05)
    with ThreadPoolExecutor() as pool:
        done, friend = pool.map(take_all_advice, [seat, Seat(served, "Feri")])
    assert (done.returncode, done.stderr) == (0, "") and seat.token not in done.stdout
    assert friend.stdout.count("Éva declares") == done.stdout.count("Feri declares") == 6
    served.wait_for_closing()
    served.command("audit", served.log)
    [wallet] = [e["wallet"] for e in served.events("player_left") if e["player"] == "Éva"]
    text = " ".join(done.stdout.split())
    assert text.count("That makes") == len(served.events("round_ended")) == 6
    [shown] = re.findall(r"came with \$100, played 6 rounds, and leave with ~?\$([\d.]*\d)", text)
    assert Fraction(shown) == round(Fraction(wallet), 2)
    assert text.count("You sit down with Gábor") == text.count("The den has closed") == 1
    assert "› " in text and "takes 5%" in text.partition("You sit down")[0]


def test_a_question_that_closes_is_withdrawn_and_its_keys_answer_no_other(served, terminal_at):
    seat, _ = invited(served)
    terminal = terminal_at("-")
    terminal.until("Paste")
    terminal.type(f"{seat.link}\n".encode())
    terminal.until("in the queue")
    terminal.type(b"\n\n\n")
    open_the_day(served)
    terminal.until("] >")
    join = seat.question()
    assert join["kind"] == "join" and re.search(rb"\(\d+ s\s+left\)", terminal.screen)

    terminal.type(b"b")
    assert seat.answer(join, "play") == 200
    terminal.until("Your turn")
    assert b"That question has closed" in terminal.screen
    terminal.type(b"q\n")
    terminal.until("Luck")
    assert terminal.process.wait(PATIENCE) == 0
    assert seat.wait_for(lambda now: now["place"] == "home")["leaving"] == "choice"
    served.wait_for_closing()
    assert [e["stake"] for e in served.events("player_stopped") if e["player"] == "Éva"] == ["5"]


def test_one_who_never_answers_is_told_so_and_sent_home(served, terminal_at):
    seat, _ = invited(served, move_seconds=1)
    terminal = terminal_at(seat.link, "--no-advice")
    terminal.until("in the queue")
    open_the_day(served)
    terminal.until("played no round")
    assert b"That question has closed" in terminal.screen and terminal.process.wait(PATIENCE) == 0
    assert seat.wait_for(lambda now: now["place"] == "home")["leaving"] == "missed"


def test_it_outlasts_the_lobby_and_a_second_start_resumes_in_mid_round(served, terminal_at):
    seat, processes = invited(served)
    open_the_day(served)
    first = terminal_at(seat.link)
    first.until("] >")
    processes["lobby"].kill()
    processes["lobby"].wait()
    first.type(b"p\n")
    first.until("Disconnected")
    served.serve("lobby")
    first.until("Your turn")
    first.close()

    second = terminal_at(seat.link, "--no-advice")
    second.until("Your turn")
    second.type(b"\x03")
    second.until("Luck")
    assert b"You came with $100, played one round" in second.screen


def test_ctrl_c_in_the_queue_gives_up_the_place(served, terminal_at):
    seat, _ = invited(served)
    terminal = terminal_at(seat.link)
    terminal.until("in the queue")
    terminal.type(b"\x03")
    terminal.until("played no round")
    assert terminal.process.wait(PATIENCE) == 0
    assert wait_until(lambda: served.events("player_left"), "the log")[0]["reason"] == "gave_up"
    assert main(["play", "--link", seat.link + "x"]) == 2


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("http://127.0.0.1:{port}/seat", 2, "should look like"),
        ("file:///seat#SECRET", 2, "should look like"),
        ("http://127.0.0.1:{port}/seat#SECRET --ante 7", 2, "leave out --ante"),
        ("http://127.0.0.1:{port}/seat#SECRET a.csv b.csv", 2, "leave out the files"),
        ("http://127.0.0.1:{port}/seat#SECRET", 1, "does not answer"),
    ],
)
def test_a_link_that_cannot_be_played_is_refused_and_not_repeated(capsys, words, status, cause):
    assert main(["play", "--link", *words.format(port=free_port()).split()]) == status
    said = capsys.readouterr()
    assert cause in said.err and "SECRET" not in said.out + said.err
