"""What the person learns on leaving."""

from rich.cells import cell_len

from barlang.play.advice import Option
from barlang.play.score import Score
from barlang.play.terminal import BOLD, DIM, PLAIN, Terminal
from barlang_shared.wording.words import Words


def tell_result(score: Score, terminal: Terminal, say: Words) -> None:
    terminal.heading(say("result"))
    brought, wallet = say.dollars(score.brought), say.dollars(score.wallet)
    if not score.rounds:
        terminal.tell(say("result.no_rounds", wallet=wallet))
        return
    terminal.tell(say("result.rounds", score.rounds, brought=brought, wallet=wallet))
    counts = {"departures": len(score.departures), "lying": score.lies}
    rows = {
        part: (say(f"split.{part}", counts.get(part, 0)), say.money(amount, signed=True))
        for part, amount in score.split()._asdict().items()
        if part != "lying" or score.lies
    }
    column, width = (max(map(cell_len, texts)) for texts in zip(*rows.values(), strict=True))
    for part, (label, figure) in rows.items():
        terminal.row(label, figure.rjust(width), column, BOLD if part == "result" else PLAIN, "  ")
    if worst := max(score.departures, key=lambda departure: departure.cost, default=None):
        terminal.tell(
            say(
                "result.costliest",
                cards=" + ".join(map(str, worst.cards)),
                chosen=_in_words(worst.chosen, say),
                advised=_in_words(worst.advised, say),
                cost=say.money(worst.cost),
            )
        )
    terminal.tell(say("result.about_luck"), DIM)


def _in_words(option: Option, say: Words) -> str:
    return say(f"move.{option.move.name.lower()}", card=option.card)
