"""An output replaces nothing but an earlier output of its own kind."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path

import openpyxl
import pytest

from barlang.cli.main import COMMANDS, main
from barlang.output.delivery import Delivery
from barlang.output.targets import check_targets, csv_target, page_target, workbook_target
from barlang_shared.errors import BadInput, BarlangError
from tests.output.documents import document
from tests.support.served import DEALERS, PLAYERS

FLAGS = ["--html", "--csv", "--xlsx", "--hands", "--players"]
LOG = Path("logs", "run", "events.jsonl")
# What version 0.1 wrote, in both languages.
RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def report(capsys, no_outside_settings):
    assert main(["run", str(PLAYERS), str(DEALERS), "--seed=1", "--hours=0.1", "--quiet"]) == 0

    def status_and_error(*flags, log=LOG):
        capsys.readouterr()
        return main(["report", str(log), *map(str, flags)]), capsys.readouterr().err

    return status_and_error


def refusal(report, flag, target, *more):
    before = Path(target).read_bytes()
    status, error = report(flag, target, *more)
    assert status == 2 and Path(target).read_bytes() == before
    return error


@pytest.mark.parametrize("flag", FLAGS)
def test_somebody_elses_file_is_replaced_only_by_force_and_keeps_its_mode(report, flag):
    mine = Path(shutil.copy(PLAYERS, "mine"))
    mine.chmod(0o640)
    assert "add --force" in refusal(report, flag, mine)
    assert report(flag, mine, "--force")[0] == 0
    assert mine.read_bytes() != PLAYERS.read_bytes() and mine.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("earlier", FLAGS)
def test_an_output_replaces_only_its_own_kind_and_a_player_file_never(report, earlier):
    assert report(earlier, "out", "--lang=hu")[0] == 0
    for flag in FLAGS:
        if flag != earlier or flag == "--players":
            assert "add --force" in refusal(report, flag, "out")
        else:
            assert report(flag, "out", "--all-days")[0] == 0


def test_every_commands_spreadsheets_replace_its_own_and_no_others(report, capsys):
    people = [str(PLAYERS), str(DEALERS), "--days=2", "--hours=0.1", "--jobs=1"]
    commands = {
        "report": [str(LOG)],
        "study": people,
        "season": [*people, "--runs=2"],
        "rank": [*people, "--against=sensible,threshold"],
    }

    def offers_csv(command):
        with suppress(SystemExit):
            main([command, "--help"])
        return "--csv FILE" in capsys.readouterr().out

    def status(command, file):
        return main([command, *commands[command], f"--{file.partition('.')[2]}={file}"])

    assert set(commands) == set(filter(offers_csv, COMMANDS))
    for earlier, suffix in product(commands, ["csv", "xlsx"]):
        assert status(earlier, file := f"{earlier}.{suffix}") == 0
        assert {command: status(command, file) for command in commands} == {
            command: 0 if command == earlier else 2 for command in commands
        }


def test_a_workbook_that_was_saved_since_is_the_users(report):
    report("--xlsx", "day.xlsx")
    book = openpyxl.load_workbook("day.xlsx")
    book.create_sheet("My sums")
    book.save("day.xlsx")
    assert "add --force" in refusal(report, "--xlsx", "day.xlsx")


@pytest.mark.parametrize("name", ["events.jsonl", "events.log", "den.id"])
def test_a_log_is_never_replaced_under_any_name(report, name):
    earlier = shutil.copytree(LOG.parent, Path("earlier")) / name
    Path("link").symlink_to(earlier)
    Path("hard").hardlink_to(earlier)
    shutil.copy(earlier, "copy")
    for target in (LOG.with_name(name), earlier, "link", "hard", "copy"):
        assert "choose another name" in refusal(report, "--html", target, "--force")


@pytest.mark.parametrize("name", ["checkpoint", "queued", "den.reset"])
def test_a_name_that_the_den_may_need_is_not_taken(report, name):
    assert report("--csv", LOG.with_name(name), "--force")[0] == 2
    assert not LOG.with_name(name).exists()


def test_a_hungarian_text_log_is_known_too(report):
    flags = ["--hours=0.1", "--quiet", "--lang=hu", "--log-dir=hu"]
    assert main(["run", str(PLAYERS), str(DEALERS), *flags]) == 0
    assert "never replaced" in refusal(
        report, "--csv", shutil.copy("hu/events.log", "c"), "--force"
    )


def test_an_input_is_never_replaced_even_through_a_link():
    mine = Path(shutil.copy(PLAYERS, "mine"))
    Path("link").symlink_to(mine)
    Path("hard").hardlink_to(mine)
    for name in ("mine", "link", "hard"):
        with pytest.raises(BadInput, match="is an input"):
            check_targets([csv_target(Path(name), "study")], [mine], force=True)


@pytest.mark.parametrize("flag", FLAGS)
def test_the_settings_file_is_an_input(report, flag):
    Path(".env").write_text("BARLANG_LANG=hu\n")
    assert "is an input" in refusal(report, flag, ".env", "--force")


@pytest.mark.parametrize("heading", ["My notes", "megjegyzés", ""])
def test_a_csv_with_a_column_added_is_the_users(report, heading):
    report("--csv", "day.csv")
    Path("day.csv").write_bytes(
        Path("day.csv").read_bytes().replace(b"\r\n", f",{heading}\r\n".encode())
    )
    assert "add --force" in refusal(report, "--csv", "day.csv")


def test_a_dash_names_no_file(report):
    assert report("--csv", "-")[0] == 2 and not Path("-").exists()


def test_standard_input_is_an_input():
    mine = Path(shutil.copy(PLAYERS, "mine"))
    with mine.open("rb") as file:
        words = [sys.executable, "-m", "barlang", "report", "-", "--csv=mine", "--force"]
        ran = subprocess.run(words, stdin=file, capture_output=True, text=True)
    assert ran.returncode == 2 and "is an input" in ran.stderr


def test_a_file_that_is_appended_to_is_not_replaced(report):
    report("--csv=all.csv")
    with Path("all.csv").open("ab") as file:
        words = [sys.executable, "-m", "barlang", "report", LOG, "--csv=/dev/stdout"]
        ran = subprocess.run(words, stdout=file, stderr=subprocess.PIPE, text=True)
    assert ran.returncode == 2 and "being appended" in ran.stderr


@pytest.mark.parametrize("flag", FLAGS)
def test_an_empty_name_is_refused(report, flag):
    assert report(flag, "")[0] == 2


def test_a_refusal_comes_before_anything_is_written(report):
    Path("notes").write_text("mine")
    assert report("--hands=h.csv", "--csv=d.csv", "--html=notes")[0] == 2
    assert "two outputs" in report("--csv=d.csv", "--hands=./d.csv")[1]
    assert not list(Path().glob("*.csv"))


def test_a_link_stays_a_link_and_a_device_a_device(report):
    Path("empty").touch()
    Path("link").symlink_to("empty")
    assert report("--csv=link", "--html", os.devnull)[0] == 0
    assert Path("link").is_symlink() and Path("empty").stat().st_size
    assert Path(os.devnull).is_char_device()


def test_a_link_to_itself_is_refused(report):
    Path("loop").symlink_to("loop")
    assert report("--csv=loop")[0] == 2 and Path("loop").is_symlink()


def test_a_file_that_came_during_the_work_is_kept_and_the_result_still_printed(capsys):
    delivery = Delivery.checked("report", Delivery("", csv=Path("late")), [])
    Path("late").write_text("mine")
    with pytest.raises(BadInput, match="already there"):
        delivery.deliver(document())
    assert Path("late").read_text() == "mine" and "The house makes" in capsys.readouterr().out


def test_a_full_disk_costs_neither_the_old_file_nor_the_result(capsys, monkeypatch):
    delivery = Delivery("report", csv=Path("day.csv"), as_json=True)
    delivery.write(document())
    before = Path("day.csv").read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BarlangError, match="No space left"):
        delivery.deliver(document("hu"))
    assert Path("day.csv").read_bytes() == before and not list(Path().glob(".*.draft"))
    assert capsys.readouterr().out == '{\n  "name": "Örs"\n}\n'


@pytest.mark.parametrize("path", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_what_the_last_release_wrote_is_known_for_its_kind_and_no_other(path):
    target, kinds = {
        ".html": (page_target, ["report", "study", "season", "solve", "plan"]),
        ".csv": (csv_target, ["report", "study", "season", "hands"]),
        ".xlsx": (workbook_target, ["report", "study", "season"]),
    }[path.suffix]
    known = [kind for kind in kinds if target(path, kind).is_earlier_output(path)]
    assert known == [path.stem.partition("-")[0]]
