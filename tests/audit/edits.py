"""Every way to spoil one line of a log, and which of them the audit lets pass."""

from collections import defaultdict
from fractions import Fraction
from random import Random

import msgspec

from barlang.audit import Fault, audit
from barlang_shared.errors import BadInput
from barlang_shared.messages.events import EVENT_TYPES
from barlang_shared.messages.log import MONEY_FIELDS
from tests.audit.dens import log_of, records_of


def whole_days(log):
    """Cut after the last closing: a day in progress has yet to show some of its faults."""
    return records_of(log[: log.find(b"\n", log.rfind(b'"type":"day_closed"')) + 1])


def kind_of(record):
    detail = record.get("reason") or record.get("decision")
    return f"{record['type']}:{detail}" if detail else record["type"]


def edits(records, at, random):
    """Pairs of a name for the edit, and the lines that stand in place of `records[at]`."""
    record = records[at]
    yield "dropped", []
    yield "doubled", [record, record]
    for field in list(record)[1:]:
        for value in _other_values(records, record, field, random):
            yield field, [record | {field: value}]


def sweep(logs, lines_of_a_kind, seed=0):
    """For each kind of line: the edits that were tried, and those that passed at least once."""
    random, places = Random(seed), defaultdict(list)
    for records in map(whole_days, logs):
        for at, record in enumerate(records[:-1]):
            places[kind_of(record)].append((records, at))
    tried, unseen = defaultdict(list), defaultdict(list)
    for kind, lines in places.items():
        for records, at in random.sample(lines, min(len(lines), lines_of_a_kind)):
            for edit, new in edits(records, at, random):
                tried[kind].append(edit)
                try:
                    audit(log_of([*records[:at], *new, *records[at + 1 :]]))
                    unseen[kind].append(edit)
                except Fault as fault:
                    # A table's fault at a ban is explained only by the line below it.
                    earliest = at if records[at - 1].get("reason") == "fault" else at + 1
                    assert fault.line >= earliest, f"{fault}, but line {at + 1} was edited: {edit}"
                except BadInput:
                    assert edit == "format"
    return tried, unseen


def _other_values(records, record, field, random):
    value, kind = record[field], EVENT_TYPES[record["type"]]
    if field == "type":
        fields = set(kind.__struct_fields__)
        alike = {name for name, k in EVENT_TYPES.items() if set(k.__struct_fields__) <= fields}
        return sorted(alike - {value})
    if field in MONEY_FIELDS[kind]:
        return [str(Fraction(value) + step) for step in (Fraction(1, 100), -1)]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value - 1, value + 1]
    if isinstance(value, float):
        return [value / 2 + 0.1]
    if isinstance(value, list):
        return [value[::-1], value[1:]]
    annotation = {f.name: f.type for f in msgspec.structs.fields(kind)}[field]
    if field in ("reason", "decision"):
        return [other for other in annotation.__args__ if other != value]
    others = sorted({r[field] for r in records if r.get(field)} - {value})
    return ["Nobody", *random.sample(others, min(2, len(others)))]
