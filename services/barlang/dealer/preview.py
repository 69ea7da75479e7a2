"""Shows the persons at a table how far a round gets on their answers, and changes nothing.

`_view` alone decides what a seat is told, so it is the one place from which a secret could leak.
"""

from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from barlang.dealer.dealer import Dealer, Events
from barlang.dealer.tables import Tables
from barlang_shared.game.person import Person, Question, RoundChoices, Unanswered
from barlang_shared.game.player import Player
from barlang_shared.log.rounds import RoundRecord
from barlang_shared.messages import events as ev
from barlang_shared.messages.commands import PlayRound
from barlang_shared.messages.seats import SeenHand, SeenPlayer, TableView


class Preview(NamedTuple):
    question: Question | None
    """The next one. If there is none, `Tables.handle` plays the round with the same answers."""
    views: dict[str, TableView]
    """For each person at the table."""


def has_person(dealer: Dealer, command: PlayRound) -> bool:
    return any(isinstance(player, Person) for player in dealer.seats + command.newcomers)


def preview(dealer: Dealer, command: PlayRound, decided: RoundChoices) -> Preview:
    """Raises ValueError if one of the choices was not offered."""
    table, command = copy(dealer), replace(command, newcomers=list(map(copy, command.newcomers)))
    table.seats, table.stood, table.to_eject = list(map(copy, dealer.seats)), [], []
    players = (table.seats + command.newcomers)[: table.terms.seats]
    log: Events = []
    question = None
    try:
        Tables({table.name: table}).handle(command, log, decided)
    except Unanswered as stop:
        question = stop.question
    persons = [player.name for player in players if isinstance(player, Person)]
    views = {you: _view(you, table, players, command, log, question) for you in persons}
    return Preview(question, views)


def _view(
    you: str,
    dealer: Dealer,
    players: list[Player],
    command: PlayRound,
    log: Events,
    question: Question | None,
) -> TableView:
    played = RoundRecord(dealer.name, {})
    for event in log:
        if isinstance(event, ev.RoundStarted):
            played = RoundRecord.begin(event)
        played.follow(event)
    stood = {event.player: event.reason for event in log if isinstance(event, ev.PlayerStood)}

    def happened(kind: type[ev.Event], name: str) -> bool:
        return any(type(event) is kind and getattr(event, "player", "") == name for event in log)

    def seen_hand(name: str) -> SeenHand:
        hand = played.hands[name]
        is_turned_over = dealer.referee and hand.declared is not None
        return SeenHand(
            card_count=len(hand.cards),
            cards=hand.cards if name == you or is_turned_over else [],
            dealt=hand.dealt if name == you else [],
            stake=hand.stake,
            has_swapped=hand.swap is not None,
            found_deck_empty=happened(ev.DeckEmpty, name),
            has_played=happened(ev.PlayerStopped, name),
            declared=hand.declared,
            caught=hand.caught,
            prize=hand.prize,
            unpaid=hand.unpaid,
        )

    def seen(player: Player) -> SeenPlayer:
        return SeenPlayer(
            name=player.name,
            wallet=player.wallet,
            is_new=happened(ev.PlayerSat, player.name),
            sits_out=happened(ev.PlayerSatOut, player.name),
            hand=seen_hand(player.name) if player.name in played.hands else None,
            stood=stood.get(player.name),
        )

    return TableView(
        you=you,
        day=command.day,
        tick=command.tick,
        table=dealer.name,
        referee=dealer.referee,
        terms=replace(dealer.terms, cheat_rate=0.0),
        players=list(map(seen, players)),
        pot=played.pot,
        rake=played.rake,
        is_over=question is None,
        question=question if question and question.player == you else None,
    )
