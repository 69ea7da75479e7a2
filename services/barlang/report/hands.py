"""A log as a table with a row for each hand."""

from typing import Any

from barlang.output.records import to_csv
from barlang_shared.game.hand import NATURAL, strength
from barlang_shared.game.money import DOLLAR
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry

Row = dict[str, Any]

COLUMNS = (
    *("round", "day", "tick", "table", "referee", "players", "seat", "player", "cheater"),
    *("strategy", "first_card", "second_card", "bought", "swapped_out", "swapped_in", "cards"),
    *("total", "natural", "declared", "lied", "caught", "won"),
    *("stake", "prize", "unpaid", "profit", "pot"),
)
_MONEY = ("stake", "prize", "unpaid", "profit", "pot")
_UNTIL_KNOWN = {"lied": False, "caught": False, "won": False, "prize": 0, "unpaid": 0}


class HandRows:
    """Only finished rounds count, as in the report. A round's id is its first line's `seq`."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._referees: dict[str, bool] = {}
        self._players: dict[str, ev.PlayerAdmitted] = {}
        self._rounds: dict[str, dict[str, Row]] = {}

    def follow(self, entry: Entry) -> None:
        """Raises KeyError or ValueError for an event that is out of place."""
        match event := entry.event:
            case ev.CardDealt():
                self._rounds[event.table][event.player]["cards"].append(event.card)
            case ev.CardSwapped():
                self._note(event, swapped_out=event.old, swapped_in=event.new)
            case ev.PlayerStopped():
                self._note(event, total=event.total, stake=event.stake)
            case ev.HandDeclared():
                self._note(event, declared=event.total)
            case ev.LieTold():
                self._note(event, lied=True)
            case ev.CheatCaught():
                self._note(event, caught=True)
            case ev.PrizePaid():
                self._note(event, won=True, prize=event.amount, unpaid=event.unpaid)
            case ev.RoundStarted():
                self._rounds[event.table] = self._begin(entry, event)
            case ev.RoundEnded():
                self.rows += [_finish(row, event) for row in self._rounds.pop(event.table).values()]
            case ev.TableOpened():
                self._referees[event.table] = event.referee
            case ev.PlayerAdmitted():
                self._players[event.player] = event

    def _note(self, event: Any, **facts: object) -> None:
        self._rounds[event.table][event.player].update(facts)

    def _begin(self, entry: Entry, event: ev.RoundStarted) -> dict[str, Row]:
        shared = {"round": entry.seq, "day": entry.day, "tick": entry.tick, "table": event.table}
        shared |= {"referee": self._referees[event.table], "players": len(event.players)}
        return {
            name: {
                **dict.fromkeys(COLUMNS),
                **_UNTIL_KNOWN,
                **shared,
                "seat": seat,
                "player": name,
                "cheater": self._players[name].cheater,
                "strategy": self._players[name].strategy,
                "cards": [],
            }
            for seat, name in enumerate(event.players, 1)
        }


def _finish(row: Row, ended: ev.RoundEnded) -> Row:
    cards = row["cards"]
    row["first_card"], row["second_card"], *bought = cards
    if row["swapped_out"]:
        cards.remove(row["swapped_out"])
        cards.append(row["swapped_in"])
    if row["stake"] is None:
        raise KeyError(row["player"])
    row |= {
        "bought": len(bought),
        "cards": " ".join(map(str, cards)),
        "natural": strength(row["total"], len(cards)) == NATURAL,
        "profit": row["prize"] - row["stake"],
        "pot": ended.pot,
    }
    return row | {column: row[column] / DOLLAR for column in _MONEY}


def hands_csv(rows: list[Row]) -> str:
    """For a program rather than Excel: with no byte order mark, and with True and False."""
    spelt = [{key: str(v) if type(v) is bool else v for key, v in row.items()} for row in rows]
    return to_csv(spelt).removeprefix("\ufeff") if rows else ",".join(COLUMNS) + "\r\n"
