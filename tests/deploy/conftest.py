import pytest

from tests.support.served import ROOT, ServedDen
from tests.support.waiting import free_port


@pytest.fixture
def den(tmp_path):
    """A den at an address where nothing answers yet, in a folder that has the examples."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    den = ServedDen(f"redis://127.0.0.1:{free_port()}/0", tmp_path, lobby_port=0)
    del den.settings["dealers"]
    yield den
    # A kill would leave the children of a broker or a supervisor running.
    for process in den.processes:
        process.terminate()
    for process in den.processes:
        process.wait(timeout=20)
    den.stop()
