"""Those who went home on a day, so that they can be fed again."""

from barlang_shared.game.player import Cheater, Player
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
                # One who played by the den's default will follow the next den's too.
                own = "" if came.strategy == self._default_strategy else came.strategy
                kind = Cheater if came.cheater else Player
                self.players[event.player] = kind(event.player, event.wallet, own)
