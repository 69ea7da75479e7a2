"""docs/log.md keeps up with the events."""

import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import msgspec

from barlang_shared.messages.events import EVENT_TYPES

PAGE = (Path(__file__).parents[2] / "docs" / "log.md").read_text(encoding="utf-8")
SECTION = PAGE.partition("\n## Event types\n")[2].partition("\n## ")[0]
ROWS = re.findall(r"^\| `(\w+)` \| (.*?) \| (.+) \|$", SECTION, re.MULTILINE)


def test_every_type_is_listed_once_with_its_fields():
    listed = [(name, sorted(re.findall(r"`(\w+)`", fields))) for name, fields, _ in ROWS]
    assert sorted(listed) == sorted(
        (n, sorted(kind.__struct_fields__)) for n, kind in EVENT_TYPES.items()
    )


def test_every_reason_and_decision_is_named():
    for name, _, meaning in ROWS:
        for field in msgspec.structs.fields(EVENT_TYPES[name]):
            if get_origin(field.type) is Literal:
                assert set(get_args(field.type)) <= set(re.findall(r"`(\w+)`", meaning)), name
