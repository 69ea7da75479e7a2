import os
import pty
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from barlang import run_study
from tests.study.studies import FILES, SHORT
from tests.support.waiting import wait_until

STUDY = [sys.executable, "-m", "barlang", "study", *FILES]

# Each process that plays leaves a file named by its id.
TELLTALE = """
import os, pathlib
from barlang import Strategy, register

@register("telltale")
class Telltale(Strategy):
    def sits(self, seat):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        return True
"""


@pytest.fixture
def endless_study():
    Path("telltale.py").write_text(TELLTALE)
    flags = ["--days=1000000", "--jobs=2", "--strategy-file=telltale.py", "--strategy=telltale"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*STUDY, *flags], start_new_session=True, text=True, **pipes) as process:
        try:
            wait_until(lambda: len(list(Path().glob("*.pid"))) == 2, "both children")
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -signal.SIGKILL)],
)
def test_no_child_outlives_a_study(endless_study, send, number, status):
    send(endless_study.pid, number)
    # The children hold the pipes too, so these end only when all are gone.
    assert endless_study.communicate(timeout=60) == ("", "")
    assert endless_study.returncode == status


def test_ctrl_c_never_lands_inside_the_pool(monkeypatch):
    submit, submitted = ProcessPoolExecutor.submit, []

    def interrupted(*args):
        signal.raise_signal(signal.SIGINT)
        submitted.append(submit(*args))
        return submitted[-1]

    monkeypatch.setattr(ProcessPoolExecutor, "submit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run_study(*FILES, days=100, jobs=2)
    assert len(submitted) == 1


def test_a_study_may_be_run_from_a_thread():
    with ThreadPoolExecutor() as threads:
        study = threads.submit(run_study, *FILES, days=8, seed=1, jobs=2).result()
    assert study.results == run_study(*FILES, days=8, seed=1, jobs=1).results


def test_a_killed_child_ends_the_study_with_a_message(endless_study):
    os.kill(int(next(Path().glob("*.pid")).stem), signal.SIGKILL)
    _, said = endless_study.communicate(timeout=60)
    assert endless_study.returncode == 1
    assert "was killed" in said and "Traceback" not in said


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    subprocess.run(
        [*STUDY, *SHORT],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    assert b"Playing days" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
