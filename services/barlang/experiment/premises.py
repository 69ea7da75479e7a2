"""What a study or a season took for granted, in sentences."""

from collections import Counter

from barlang.experiment import Experiment
from barlang_shared.game.rules import Hire
from barlang_shared.settings import GAME_SETTINGS, OPTIONAL_RULES, Settings
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.settings import setting_name, settings_phrase


def assuming(experiment: Experiment, clause: str, lang: Lang) -> str:
    """Every answer hangs on how the players decide, so it begins with that."""
    say = Words("experiment", lang)
    own = Counter(player.strategy for player in experiment.players)
    defaults = [each.rules.strategy for each in experiment.scenarios] if own.pop("", 0) else []
    theirs = ", ".join(f"{n} {say('quoted', name=name)}" for name, n in own.most_common())
    if not defaults:
        return say("if.own", theirs=theirs, clause=clause)
    quoted = ", ".join(say("quoted", name=name) for name in dict.fromkeys(defaults))
    names = f" {say('or')} ".join(quoted.rsplit(", ", 1))
    return say("if.but" if own else "if", names=names, theirs=theirs, clause=clause)


def warnings(experiment: Experiment, lang: Lang) -> list[str]:
    """What is varied, but does not reach everybody."""
    say, said = Words("experiment", lang), []
    for name in experiment.scenarios[0].varied:
        own, _, among = _with_their_own(experiment, name)
        if own:
            said.append(say(f"unreached.{among}", own, name=setting_name(name, lang)))
    return said


def changing_referees(experiment: Experiment, lang: Lang) -> list[str]:
    """Warns if the number of referees changes with the staff's size, and may be the true cause."""
    counts = {sum(hire.referee for hire in staff) for staff in _staffs(experiment)}
    if len(counts) == 1 or "referees" in experiment.scenarios[0].varied:
        return []
    return [Words("experiment", lang)("referees.differ", low=min(counts), high=max(counts))]


def people(experiment: Experiment, lang: Lang) -> str:
    say, staffs = Words("experiment", lang), _staffs(experiment)
    sizes = "–".join(map(say.count, sorted({min(map(len, staffs)), max(map(len, staffs))})))
    players = say.count(len(experiment.players))
    return say("people", players=players, staff=sizes, seed=experiment.seed)


def people_and_wages(experiment: Experiment, lang: Lang) -> str:
    say, staffs = Words("experiment", lang), _staffs(experiment)
    rules = [scenario.rules for scenario in experiment.scenarios]
    (dealer, referee), *other_rates = {
        tuple(each.payroll([Hire("", referee)]) for referee in (False, True)) for each in rules
    }
    if other_rates:
        payrolls = [each.payroll(staff) for each, staff in zip(rules, staffs, strict=True)]
        wages = say("paid.varied", low=say.money(min(payrolls)), high=say.money(max(payrolls)))
    else:
        key = "paid" if dealer or referee else "paid.none"
        wages = say(key, dealer=say.money(dealer), referee=say.money(referee))
    return f"{people(experiment, lang)} {wages}"


def assumptions(experiment: Experiment, files: tuple[str, str], lang: Lang) -> list[str]:
    say, (players, dealers) = Words("experiment", lang), files
    return [
        say("assumed.files", players=players, dealers=dealers),
        say("assumed.fixed", settings="; ".join(_held_fixed(experiment, say))),
        *(say("assumed.note", warning=each) for each in warnings(experiment, lang)),
        say("assumed.chance"),
    ]


def _held_fixed(experiment: Experiment, say: Words) -> list[str]:
    scenario, said = experiment.scenarios[0], []
    for name in GAME_SETTINGS:
        value = scenario.settings[name]
        is_off = name in OPTIONAL_RULES and value == Settings.model_fields[name].default
        if is_off or name in scenario.varied or (name == "strategy" and experiment.contestants):
            continue
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        phrase = settings_phrase({name: value}, say.lang)
        own, everyone, among = _with_their_own(experiment, name)
        key = f"fixed.own.{among}" if own == everyone else f"fixed.but.{among}"
        named = setting_name(name, say.lang)
        said.append(say(key, own, name=named, setting=phrase) if own else phrase)
    return said or [say("nothing")]


def _with_their_own(experiment: Experiment, name: str) -> tuple[int, int, str]:
    """How many have a value of their own in their file, of how many, and who they are."""
    if name == "strategy":
        players = experiment.players
        return sum(bool(player.strategy) for player in players), len(players), "players"
    staff = max(_staffs(experiment), key=len)
    return sum(getattr(hire, name, None) is not None for hire in staff), len(staff), "dealers"


def _staffs(experiment: Experiment) -> list[list[Hire]]:
    return [experiment.staff_of(scenario) for scenario in experiment.scenarios]
