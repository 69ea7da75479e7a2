"""The verdict on a round, from the hands alone."""

from dataclasses import dataclass

from barlang.audit.street import AuditedPlayer
from barlang_shared.game.money import Money


@dataclass(slots=True)
class AuditedHand:
    guest: AuditedPlayer
    cards: list[int]
    stake: Money
    declared: int = 0

    def is_natural(self) -> bool:
        return len(self.cards) == 2 and self.declared in (21, 22)

    def lies(self) -> tuple[int, ...]:
        """What a cheater may declare in place of the truth: nothing, if that is as good."""
        best = (21, 22) if len(self.cards) == 2 else (21,)
        return () if sum(self.cards) in best else best


def prizes(
    hands: list[AuditedHand], pot: Money, cap: Money | None
) -> list[tuple[AuditedPlayer, Money]]:
    """What each winner is owed, in seat order."""
    if naturals := [(hand.guest, pot) for hand in hands if hand.is_natural()]:
        matched = pot if cap is None else min(pot, cap)
        return naturals[:1] + [(guest, matched) for guest, _ in naturals[1:]]
    highest = max((hand.declared for hand in hands if 17 <= hand.declared <= 21), default=None)
    winners = [hand.guest for hand in hands if hand.declared == highest]
    return [(winner, pot // len(winners)) for winner in winners]
