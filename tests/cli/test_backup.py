"""`barlang backup`, `restore`, and orders that must wait, on a real Redis."""

import errno
import random
from pathlib import Path
from unittest.mock import Mock
from zipfile import ZipFile

import pytest

from barlang.cli.main import main
from barlang_shared.bus.connection import Bus
from barlang_shared.messages.orders import Ban
from tests.support.dens import Played, crowd
from tests.support.in_process import InProcessDen
from tests.support.snapshots import dump

WHOLE_DAY = Played(crowd()).finish().log()


@pytest.fixture
def barlang(redis_server, capsys):
    def run(words, expect=0):
        status = main([*words.split(), "--redis-url", redis_server.url])
        output = "".join(capsys.readouterr())
        assert status == expect, output
        return output

    return run


@pytest.fixture
def den_in(redis_server):
    return lambda name, folder: InProcessDen(Bus.connect(redis_server.url, name), Path(folder))


@pytest.fixture
def den(den_in, barlang):
    """In mid-day, and backed up to den.zip."""
    den = den_in("barlang", "logs").feed(crowd()).run_to_tick(4)
    barlang("backup den.zip")
    yield den
    den.close()


def files_in(folder):
    return {file: file.is_dir() or file.read_bytes() for file in Path(folder).rglob("*")}


def test_a_backup_plays_on_under_another_name_and_leaves_its_neighbour_alone(den, den_in, barlang):
    logged = den.log()
    before = dump(den.settle().bus)
    barlang("restore den.zip --namespace copy --log-dir copy")
    assert before.items() <= dump(den.bus).items()
    copy = den_in("copy", "copy")
    assert copy.log() == logged
    assert copy.settle().log() == den.log() == WHOLE_DAY
    assert Path("copy/events.log").read_bytes() == Path("logs/events.log").read_bytes()


@pytest.mark.parametrize("elsewhere", ["--namespace copy", "--log-dir copy", ""])
def test_a_den_in_redis_or_in_the_folder_is_not_replaced_unasked(den, barlang, elsewhere):
    before = dump(den.bus), files_in("logs")
    assert "--force" in barlang(f"restore den.zip {elsewhere}", expect=2)
    assert (dump(den.bus), files_in("logs")) == before


def test_a_forced_restore_keeps_the_log_that_it_replaces(den, barlang):
    replaced = den.order(Ban("Vendég 1")).settle().log()
    den.close()
    barlang("restore den.zip --force")
    assert den.settle().log() == WHOLE_DAY != replaced
    assert Path("logs/earlier/1/events.jsonl").read_bytes() == replaced


def test_a_damaged_archive_is_refused_and_changes_nothing(den, barlang):
    den.close()
    sound, chance = Path("den.zip").read_bytes(), random.Random(1)
    spoiled = [b"", b"name,money\n", sound[: len(sound) // 2], sound[:-30], sound[30:]]
    for at in chance.sample(range(len(sound) - 400), 20):
        spoiled.append(
            sound[:at] + bytes(byte ^ 255 for byte in sound[at : at + 40]) + sound[at + 40 :]
        )
    before = dump(den.bus), files_in("logs")
    for archive in spoiled:
        Path("bad.zip").write_bytes(archive)
        assert "not a sound backup" in barlang("restore bad.zip --force", expect=2)
    assert (dump(den.bus), files_in("logs")) == before


def test_a_backup_has_the_queued_orders_and_needs_no_redis(den, den_in, barlang, redis_server):
    assert "only in Redis" not in barlang("ban Valaki")
    redis_server.kill()
    barlang("backup den.zip")
    redis_server.start()
    barlang("restore den.zip --namespace copy --log-dir copy")
    assert b'"player_banned","player":"Valaki"' in den_in("copy", "copy").settle().log()


def test_a_backup_replaces_no_other_file_and_takes_no_other_den(den, barlang):
    Path("notes.txt").write_text("mine")
    assert "--force" in barlang("backup notes.txt", expect=2)
    barlang("backup logs/checkpoint --force", expect=2)
    assert "no checkpoint of the den 'other'" in barlang("backup a.zip --namespace other", expect=2)
    assert Path("notes.txt").read_text() == "mine"


def test_only_a_dens_own_files_are_taken_from_an_archive(den, den_in, barlang):
    strays = ["../day-1.html", "/day-2.html", "checkpoint/day-3.html", "queued/../../den.reset"]
    with ZipFile("den.zip", "a") as archive:
        for name in [*strays, "queued/1.jsonl/x", "den.id/day-4.html", ".env"]:
            archive.writestr(name, "stray")
    barlang("restore den.zip --namespace copy --log-dir inner/copy")
    assert b"stray" not in files_in(".").values()
    assert den_in("copy", "inner/copy").settle().log() == WHOLE_DAY


def test_other_users_can_read_neither_a_backup_nor_what_is_restored(den, barlang):
    barlang("restore den.zip --namespace copy --log-dir copy")
    for path in (Path("den.zip"), Path("copy"), *files_in("copy")):
        assert not path.stat().st_mode & 0o007, path


def test_an_order_that_a_full_disk_cannot_keep_is_still_said_to_be_queued(
    den, barlang, monkeypatch
):
    """After an error the operator would repeat it, and it would count twice."""
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    assert "repeat the command with `--id" in barlang("ban Valaki")


def test_an_interrupted_order_gives_the_id_under_which_it_counts_once(den, barlang, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("barlang_shared.bus.orders.living", Mock(side_effect=KeyboardInterrupt))
        same_id = barlang("ban Valaki", expect=130).split("`")[1]
    barlang("unban Valaki")
    barlang(f"ban Valaki {same_id}")
    assert den.settle().log().count(b'"player_banned","player":"Valaki"') == 1
