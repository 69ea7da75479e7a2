"""The real process, on a pseudo-terminal and on pipes."""

import os
import signal
import subprocess

import pytest

from barlang.audit import audit
from tests.play.answers import SMALL
from tests.play.keyboard import PATIENCE, PLAY, Pty

COMMAND = [*PLAY, "--seed", "1", *SMALL]


@pytest.fixture
def at_a_turn():
    """Starts the game, and plays up to the first turn."""
    started = []

    def start(**variables):
        started.append(terminal := Pty(COMMAND, **variables))
        terminal.until("] >")
        for _ in range(2):
            terminal.type(b"\n")
            terminal.until("] >")
        assert b"Your turn" in terminal.screen
        return terminal

    yield start
    for terminal in started:
        terminal.close()


def assert_whole_day():
    account = audit("logs/play")
    assert (account.days, account.in_progress) == (1, False) and account.rounds


@pytest.mark.parametrize("keys", [b"\x03", b"\x04", b"\xff\xfe\nq\n"], ids=["^C", "^D", "q"])
def test_leaving_in_the_middle_of_a_round(at_a_turn, keys):
    terminal = at_a_turn()
    terminal.type(keys)
    terminal.until("barlang replay")
    assert terminal.process.wait(PATIENCE) == 0
    assert b"played one round" in terminal.screen and b"\x1b[1m" in terminal.screen
    assert_whole_day()


def test_a_signal_while_the_rivals_play_and_no_colour(at_a_turn):
    terminal = at_a_turn(NO_COLOR="1")
    terminal.type(b"h\n")
    terminal.until("h\r\n")
    terminal.process.send_signal(signal.SIGTERM)
    terminal.until("barlang replay")
    assert terminal.process.wait(PATIENCE) == 0
    assert b"\x1b" not in terminal.screen
    assert_whole_day()


def test_keys_typed_before_the_first_question_spend_nothing():
    terminal = Pty(COMMAND)
    try:
        terminal.type(b"\n\nb\nb\n")
        terminal.until("] >")
        terminal.type(b"q\n")
        terminal.until("barlang replay")
    finally:
        terminal.close()
    assert b"played no round" in terminal.screen


def test_the_window_is_closed(at_a_turn):
    terminal = at_a_turn()
    os.close(terminal.keyboard)
    assert terminal.process.wait(PATIENCE) == 0
    assert_whole_day()


def test_piped_answers_from_a_windows_file():
    answers = b"\xef\xbb\xbf1\r\n" + b"x" * 5000 + b"\r\np\r\nh"
    done = subprocess.run(COMMAND, input=answers, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.count(b"not a choice") == 1 and b"] > h\n" in done.stdout
    assert_whole_day()


def test_a_reader_who_goes_away():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdin.write(b"\n\n")
        process.stdin.flush()
        assert any(b"Your turn" in line for line in process.stdout)
        process.stdout.close()
        assert process.communicate(b"\n" * 1000, PATIENCE)[1] == b""
    assert process.returncode == 0
    assert_whole_day()
