"""Tables and sentences for a terminal. No name is cut, wrapped or read as markup."""

from barlang.output.sheet import Sheet, aligned
from barlang_shared.game.names import printable
from barlang_shared.stdout import wants_colour


def print_heading(text: str) -> None:
    print(f"\x1b[1m{printable(text)}\x1b[0m" if wants_colour() else printable(text))


def print_lines(*lines: str) -> None:
    print("\n".join(map(printable, lines)))


def print_sheet(sheet: Sheet) -> None:
    """With an empty line above it. A sheet without rows is left out."""
    if not sheet.rows:
        return
    rows = [[printable(cell) for cell in row] for row in (sheet.columns, *sheet.rows)]
    print()
    print_heading(sheet.title)
    print("\n".join(f"  {line}" for line in aligned(rows, range(sheet.labels, len(sheet.columns)))))
