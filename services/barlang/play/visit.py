"""One visit: the den opens with the person first in the queue, and closes when they leave."""

import shlex
from pathlib import Path

from barlang.embedded.direct import opening_orders
from barlang.play.farewell import tell_result
from barlang.play.logbook import Logbook
from barlang.play.person import Person, Visitor
from barlang.play.score import Score
from barlang.play.terminal import DIM, YELLOW, Terminal
from barlang.play.watched_den import WatchedDen
from barlang_shared.errors import BadInput
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.game.strategy import PERSON, STRATEGIES
from barlang_shared.messages.orders import CloseDay
from barlang_shared.wording.figures import dollars
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.words import Words


def visit(
    guest: Player,
    others: list[Player],
    charter: Charter,
    rules: Rules,
    log_dir: Path,
    say: Words,
    shows_advice: bool,
) -> None:
    """Raises BadInput, before the log folder is touched, if the guest could not play."""
    if PERSON in STRATEGIES:
        raise BadInput(f"the strategy name {PERSON!r} stands for you: give yours another")
    den = WatchedDen(charter, rules)
    opening = den.open(opening_orders([Visitor(guest.name, guest.wallet, PERSON), *others]))
    if guest.wallet < (ante := min(table.ante for table in den.state.tables.values())):
        raise BadInput(
            f"{dollars(guest.wallet)} does not pay the lowest ante, {dollars(ante)}: "
            "bring more with --money"
        )
    score = Score(guest.name, guest.wallet)
    with Terminal() as terminal, Logbook(log_dir, guest.name, say.lang) as logbook:
        logbook.write(opening)
        _welcome(guest.name, rules, terminal, say)
        _play_day(den, Person(den, score, terminal, say, shows_advice), logbook)
        tell_result(score, terminal, say)
        terminal.tell()
        terminal.tell(say("log", seed=charter.seed), DIM)
        terminal.line(f"  barlang replay {shlex.quote(str(logbook.path))}")


def _welcome(name: str, rules: Rules, terminal: Terminal, say: Words) -> None:
    terminal.heading("Kártyabarlang")
    terminal.tell(say("welcome", name=name))
    if in_force := house_rules(rules, say.lang):
        terminal.tell(in_force, YELLOW)
    if not rules.cheat_rate:
        terminal.tell(say("no_lies"), YELLOW)
    terminal.tell(say("welcome.keys"), DIM)


def _play_day(den: WatchedDen, person: Person, logbook: Logbook) -> None:
    STRATEGIES[PERSON] = person
    try:
        while den.state.is_open:
            if not person.has_left:
                person.look_for_a_table()
            logbook.write(den.watch(den.take(CloseDay()) if person.has_left else den.play_tick()))
    finally:
        del STRATEGIES[PERSON]
