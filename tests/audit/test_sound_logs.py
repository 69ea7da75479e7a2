"""The audit and the den agree, however hard the den is pressed and wherever its log is cut."""

import ast
import subprocess
import sys
import tracemalloc
from collections import Counter
from fractions import Fraction
from pathlib import Path

import msgspec

import barlang.audit
from barlang.audit import audit
from barlang_shared.game.money import to_dollars
from barlang_shared.messages.events import EVENT_TYPES
from tests.audit.dens import hard_log, ordinary_log, records_of
from tests.audit.edits import kind_of

SEEDS = range(60)


def test_hard_times_are_sound_and_all_the_money_is_somewhere():
    for seed in SEEDS:
        account = audit(hard_log(seed))
        assert account.events == hard_log(seed).count(b"\n")
        assert account.reserve >= 0
        assert account.came_in == (
            account.reserve
            + account.on_tables
            + account.in_wallets
            + account.gone_home
            + account.wages
        )


def test_hard_times_bring_about_every_event_for_every_reason():
    records = [record for seed in SEEDS for record in records_of(hard_log(seed))]
    every = set()
    for name, kind in EVENT_TYPES.items():
        details = [f.type for f in msgspec.structs.fields(kind) if f.name in ("reason", "decision")]
        every |= {f"{name}:{detail}" for detail in details[0].__args__} if details else {name}
    # test_persons.py has these two.
    assert set(map(kind_of, records)) == every - {"player_left:choice", "player_left:gave_up"}
    assert any(record.get("unpaid", "0") != "0" for record in records)
    assert any(record.get("till", "").startswith("-") for record in records)


def test_persons_lie_and_leave_though_they_are_no_cheaters():
    done = set()
    for seed in SEEDS:
        persons = set()
        for record in records_of(hard_log(seed)):
            if record["type"] == "player_admitted":
                is_person = (record["strategy"], record["cheater"]) == ("person", False)
                (persons.add if is_person else persons.discard)(record["player"])
            elif record.get("player") in persons:
                done.add(kind_of(record))
    assert {"lie_told", "cheat_caught", "player_stood:choice", "player_stood:bored"} <= done


def test_an_event_that_is_not_checked_stops_the_import():
    code = "from barlang_shared.messages import events as e; e.EVENT_TYPES['tip_given'] = e.Event"
    run = subprocess.run(
        [sys.executable, "-c", f"{code}; import barlang.audit"], capture_output=True
    )
    assert b"the audit does not check tip_given" in run.stderr


def test_the_account_is_what_the_log_holds():
    records, account = records_of(ordinary_log()), audit(ordinary_log())
    lines = Counter(record["type"] for record in records)
    assert (account.days, account.in_progress, account.players) == (1, False, 30)
    assert (account.rounds, account.hands) == (lines["round_ended"], lines["hand_declared"])
    assert (account.lies, account.caught) == (lines["lie_told"], lines["cheat_caught"])
    assert account.lies > account.caught > 0
    assert to_dollars(account.reserve) == Fraction(records[-1]["reserve"])
    assert to_dollars(account.gone_home) == sum(
        Fraction(record["wallet"]) for record in records if record["type"] == "player_left"
    )


def test_a_log_may_be_cut_after_any_line_or_within_it():
    logs = [log for seed in SEEDS if b'"fault"' in (log := hard_log(seed))]
    lines = min(logs, key=len).splitlines(keepends=True)
    for whole, line in enumerate(lines):
        above = b"".join(lines[:whole])
        assert audit(above + line[: 1 + whole % (len(line) - 2)]).events == whole
        assert audit(above + line[:-1]).events == whole + 1
        assert audit(above + line).events == whole + 1


def test_a_log_may_be_cut_anywhere_around_a_fault_at_a_table():
    cuts = 0
    for seed in SEEDS:
        lines = hard_log(seed).splitlines(keepends=True)[:300]
        for at in [at for at, line in enumerate(lines) if b'"fault"' in line]:
            for whole in range(at - 4, at + 3):
                assert audit(b"".join(lines[:whole])).events == min(whole, len(lines))
                cuts += 1
    assert cuts


def test_memory_does_not_grow_with_the_log(tmp_path):
    def peak(ticks):
        (tmp_path / "events.jsonl").write_bytes(log := ordinary_log(ticks=ticks))
        audit(tmp_path)  # Fills the bounded caches of names and amounts.
        tracemalloc.start()
        try:
            audit(tmp_path)
            return len(log), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    (short, less), (long, more) = peak(5), peak(150)
    assert long > 10 * short
    assert more < 2 * less


def test_the_audit_borrows_no_rule_from_the_den():
    allowed = {"errors", "game.money", "game.names", "messages.events", "messages.log"}
    imported = {
        node.module + (f".{name.name}" if node.module.endswith("messages") else "")
        for path in Path(barlang.audit.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("barlang_shared")
        for name in node.names
    }
    assert imported == {f"barlang_shared.{module}" for module in allowed}
    code = "import sys, barlang.audit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    own = {name for name in loaded if name.startswith("barlang.") and ".audit" not in name}
    assert not own
