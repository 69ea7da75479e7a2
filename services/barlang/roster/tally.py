"""Holds a file's own count and totals against the rows that were read."""

from barlang.roster.amounts import Amounts, is_number
from barlang.roster.notes import Notes, quoted
from barlang_shared.game.money import Money, exact


class Tally:
    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self.rows = 0
        self._money = self._at_last_total = self._like_a_total = 0
        self._wrong_total: tuple[int, str] | None = None

    def add(self, line: int, money: Money) -> None:
        if self._wrong_total:
            above, doubt = self._wrong_total
            remedy = "delete it, or give it a yes or no if it is a player"
            self._notes.error(above, f"{doubt}, and more rows follow: {remedy}")
            self._wrong_total = None
        self._like_a_total = line if money and money == self._money and self.rows > 2 else 0
        self.rows += 1
        self._money += money

    def is_sum(self, text: str) -> bool:
        """True if the text is the sum of all rows so far, or of those since the last total."""
        try:
            money = Amounts().read(text, 0)
        except ValueError:
            return False
        return money in (self._money, self._money - self._at_last_total)

    def total(self, line: int, label: str, text: str) -> None:
        right = self.is_sum(text) or text == str(self.rows)
        if is_number(text) and not right and not self._notes.failed:
            doubt = f"{quoted(label)} says {quoted(text)}, but the rows above make"
            self._wrong_total = line, f"{doubt} {exact(self._money)}"
        self._at_last_total = self._money

    def close(self, count: tuple[int, int] | None) -> None:
        if self._wrong_total:
            line, doubt = self._wrong_total
            self._notes.warn(line, f"{doubt}; it is left out as a totals row")
        if self._like_a_total:
            doubt = "this player has the sum of all the others: if it is a totals row, delete it"
            self._notes.warn(self._like_a_total, doubt)
        if count and count[1] != self.rows and not self._notes.failed:
            cause = f"this line announces {count[1]:,} rows, but there are {self.rows:,}"
            self._notes.error(count[0], f"{cause}: correct it, or start it with #")
