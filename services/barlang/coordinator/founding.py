"""The settings that count only when a den is founded, and what to say when they differ later."""

from collections.abc import Iterable

from barlang_shared.game.rules import Charter, Hire
from barlang_shared.wording.figures import dollars


def drift(founded: Charter, wanted: Charter, seed_is_set: bool, staff: Iterable[Hire]) -> list[str]:
    anew = "it counts only for a new den: see `barlang reset`"
    notes = []
    if seed_is_set and wanted.seed != founded.seed:
        notes.append(f"BARLANG_SEED is {wanted.seed}, but this den's is {founded.seed}; {anew}")
    if wanted.reserve != founded.reserve:
        notes.append(
            f"BARLANG_RESERVE is {dollars(wanted.reserve)}, "
            f"but this den was founded with {dollars(founded.reserve)}; {anew}"
        )
    if wanted.staff and wanted.staff != founded.staff and set(wanted.staff) != set(staff):
        notes.append(
            "the file in BARLANG_DEALERS differs from this den's staff: change the staff with "
            "`barlang hire` and `barlang dismiss`, or start over with `barlang reset`"
        )
    return notes
