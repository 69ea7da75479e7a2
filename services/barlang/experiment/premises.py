"""What a study or a season took for granted, and what went wrong in it, in sentences."""

from collections import Counter
from collections.abc import Sequence

from barlang.experiment.combinations import label
from barlang.experiment.design import Design
from barlang.experiment.faults import failure_warning
from barlang.experiment.plan import Plan
from barlang.experiment.tally import Tally
from barlang.experiment.verdict import listed
from barlang_shared.game.rules import FIRST_SETTINGS, Hire
from barlang_shared.settings import GAME_SETTINGS, Settings
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


def assuming(plan: Plan, clause: str, lang: Lang) -> str:
    """Every answer hangs on how the players decide, so it begins with that."""
    say = Words("study", lang)
    own = Counter(player.strategy for player in plan.players)
    defaults = [setup.rules.strategy for setup in plan.setups] if own.pop("", 0) else []
    theirs = ", ".join(f"{n} {say('quoted', name=name)}" for name, n in own.most_common())
    if not defaults:
        return say("if.own", theirs=theirs, clause=clause)
    quoted = ", ".join(say("quoted", name=name) for name in dict.fromkeys(defaults))
    names = f" {say('or')} ".join(quoted.rsplit(", ", 1))
    return say("if.but" if own else "if", names=names, theirs=theirs, clause=clause)


def no_round(plan: Plan, lang: Lang) -> list[str]:
    say = Words("study", lang)
    return [assuming(plan, say("idle"), lang), say("idle.advice")]


def strategy_warnings(tallies: Sequence[Tally], lang: Lang) -> list[str]:
    say = Words("study", lang)
    said = [
        say("unsteady", name=say("quoted", name=name))
        for name in sorted(set().union(*(tally.unsteady for tally in tallies)))
    ]
    if firsts := [tally.first_failure for tally in tallies if tally.first_failure]:
        failures = sum(tally.strategy_failures for tally in tallies)
        said.insert(0, failure_warning(failures, firsts[0], say))
    return said


def setup_remarks(design: Design, tallies: Sequence[Tally], lang: Lang) -> list[str]:
    """Where a combination is not what it seems."""
    say, said = Words("study", lang), []
    pairs = zip(design.combinations, tallies, strict=True)
    idle = [combination.varied for combination, tally in pairs if not tally.rounds]
    if 0 < len(idle) < len(tallies):
        said.append(say("idle.some", combinations=listed(idle, lang)))
    referees = {sum(hire.referee for hire in staff) for staff in _staffs(design.plan)}
    if len(referees) > 1 and "referees" not in design.combinations[0].varied:
        said.append(say("referees.differ", low=min(referees), high=max(referees)))
    return said


def people_and_wages(design: Design, lang: Lang) -> str:
    say, plan = Words("study", lang), design.plan
    sizes = sorted({len(staff) for staff in _staffs(plan)})
    staff = "–".join(map(say.count, sorted({sizes[0], sizes[-1]})))
    people = say("people", players=say.count(len(plan.players)), staff=staff, seed=plan.seed)
    (dealer, referee), *other_rates = {
        tuple(setup.rules.payroll([Hire("", referee)]) for referee in (False, True))
        for setup in plan.setups
    }
    if other_rates:
        payrolls = [design.payroll(setup) for setup in plan.setups]
        wages = say("paid.varied", low=say.money(min(payrolls)), high=say.money(max(payrolls)))
    else:
        key = "paid" if dealer or referee else "paid.none"
        wages = say(key, dealer=say.money(dealer), referee=say.money(referee))
    return f"{people} {wages}"


def assumptions(design: Design, lang: Lang) -> list[str]:
    say = Words("study", lang)
    return [
        say("assumed.files", players=design.files[0], dealers=design.files[1]),
        say("assumed.fixed", settings=", ".join(_held_fixed(design, say)) or say("nothing")),
        *(say("assumed.note", warning=warning) for warning in design.warnings(lang)),
        say("assumed.chance"),
    ]


def _held_fixed(design: Design, say: Words) -> list[str]:
    varied, settings, _ = design.combinations[0]
    said = []
    for name in GAME_SETTINGS:
        value = getattr(settings, name)
        in_use = name in FIRST_SETTINGS or value != Settings.model_fields[name].default
        if in_use and name not in varied:
            own, everyone, among = design.own_terms(name)
            key = "fixed" if not own else "fixed.own" if own == everyone else "fixed.but"
            key += f".{among}" * bool(own)
            said.append(say(key, own, name=name, setting=label({name: value})))
    return said


def _staffs(plan: Plan) -> list[list[Hire]]:
    return [plan.staff_of(setup) for setup in plan.setups]
