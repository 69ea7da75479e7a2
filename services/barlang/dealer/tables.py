"""The coordinator's commands, carried out on the tables in hand."""

from typing import ClassVar

from barlang.dealer.dealer import Dealer, Events, Referee
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.person import RoundChoices
from barlang_shared.messages import commands
from barlang_shared.messages.events import TableOpened


class Tables(dict[str, Dealer]):
    """Open tables by name: all of a `LocalDen`'s, or the one that a worker has a command for."""

    logs_details: ClassVar[bool] = True

    def handle(
        self, command: commands.TableCommand, log: Events, decided: RoundChoices | None = None
    ) -> commands.TableAnswer:
        """A round with persons needs all their choices, which `preview` helps to gather."""
        if isinstance(command, commands.PlayRound):
            dealer = self[command.table]
            for player in command.newcomers:
                if not dealer.seat(player, log):
                    dealer.stood.append(player)
            if decided is not None:
                decided.give_to(dealer.seats)
            chance = derive_chance(dealer.seed, command.day, command.tick, "table " + dealer.name)
            dealer.play_round(chance, command.credit, log, self.logs_details)
        elif isinstance(command, commands.OpenTable):
            dealer = self[command.table] = _open(command, log)
        elif isinstance(command, commands.Unseat):
            dealer = self[command.table]
            seated = {player.name: player for player in dealer.seats}
            dealer.unseat(seated[command.player], command.reason, log)
        else:
            dealer = self.pop(command.table)
            dealer.close(command.reason, log)
        stood, to_eject = dealer.stood, dealer.to_eject
        dealer.stood, dealer.to_eject = [], []
        closed = dealer.name not in self
        return commands.TableAnswer(command.slot, dealer.name, dealer.till, stood, to_eject, closed)

    def abandon(self, command: commands.TableCommand, log: Events) -> commands.TableAnswer:
        """Close a table on which this command raised. Both must be as they were before it."""
        answer = self.handle(commands.CloseTable(command.table, "fault", slot=command.slot), log)
        if isinstance(command, commands.PlayRound):
            answer.stood += command.newcomers
        return answer


class TablesWithoutDetails(Tables):
    """Faster, for a study. `Dealer.play_round` says which events they leave out of the log."""

    logs_details: ClassVar[bool] = False


def _open(command: commands.OpenTable, log: Events) -> Dealer:
    name, till, terms = command.table, command.till, command.terms
    log.append(
        TableOpened(name, command.referee, till, terms.ante, terms.card_price, terms.swap_price)
    )
    return (Referee if command.referee else Dealer)(name, till, terms, command.seed)
