"""Who wins a round, and what the bank pays."""

from barlang_shared.game.hand import LOSING, NATURAL
from barlang_shared.game.money import Money
from barlang_shared.game.player import AnyPlayer
from barlang_shared.messages.events import Event, HouseWon, LossReported, PrizePaid


def pay_out(
    table: str,
    winners: list[AnyPlayer],
    best: int,
    pot: Money,
    till: Money,
    credit: Money,
    log: list[Event],
) -> Money:
    """Give the pot to those with the best hand, in seat order, and return the new till."""
    if best == LOSING:
        log.append(HouseWon(table, pot))
        return till + pot
    if best != NATURAL or len(winners) == 1:
        share = pot // len(winners)
        for winner in winners:
            winner.collect(share)
            log.append(PrizePaid(table, winner.name, share, 0))
        return till

    # Every natural wins the whole pot: the first takes it, and the bank matches it for the rest.
    shortfall = pot * (len(winners) - 1) - till
    till += pot
    for winner in winners:
        paid = min(pot, till + credit)
        till -= paid
        winner.collect(paid)
        log.append(PrizePaid(table, winner.name, paid, pot - paid))
    if shortfall > 0:
        log.append(LossReported(table, shortfall))
    return till
