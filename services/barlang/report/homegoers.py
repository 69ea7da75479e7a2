"""Those who went home on a day, so that they can be fed again."""

from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.strategy import PERSON, STRATEGIES
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry


class Homegoers:
    """Whoever has come back since is no longer at home."""

    def __init__(self) -> None:
        self.players: dict[str, Player] = {}
        self._inside: dict[str, ev.PlayerAdmitted] = {}
        self._default_strategy = ""

    def follow(self, entry: Entry) -> None:
        """Raises KeyError for an event that is out of place."""
        match event := entry.event:
            case ev.DayOpened():
                self._default_strategy = event.strategy
            case ev.PlayerAdmitted():
                self._inside[event.player] = event
                self.players.pop(event.player, None)
            case ev.PlayerLeft():
                came = self._inside.pop(event.player)
                kind = Cheater if came.cheater else Player
                self.players[event.player] = kind(event.player, event.wallet, self._own(came))

    def _own(self, came: ev.PlayerAdmitted) -> str:
        """One who played by the den's default, or by hand, will follow the next den's default."""
        by_hand = came.strategy == PERSON and PERSON not in STRATEGIES
        return "" if by_hand or came.strategy == self._default_strategy else came.strategy
