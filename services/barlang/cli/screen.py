"""The log's lines on a terminal. Plain escapes, since Rich is too slow for a day's worth."""

from barlang_shared.console import discard_output, wants_colour
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry

_BOLD, _DIM, _RED, _GREEN = "1", "2", "1;31", "32"
_YELLOW, _BLUE, _MAGENTA, _CYAN = "33", "34", "35", "36"

_GROUPS: dict[str, tuple[type[ev.Event], ...]] = {
    _BOLD: (ev.DenFounded, ev.DayOpened, ev.DayClosed, ev.OpeningRefused),
    _DIM: (ev.AntePaid, ev.PlayerStopped, ev.RoundEnded, ev.SeatOffered, ev.PlayerSatOut),
    _RED: (ev.CheatCaught, ev.PlayerEjected, ev.PlayerBanned, ev.PlayerRefused, ev.LossReported),
    _GREEN: (ev.PrizePaid,),
    _YELLOW: (ev.HouseWon, ev.TableOpened, ev.TableClosed, ev.TableUnfunded, ev.StrategyFailed),
    _BLUE: (ev.RoundStarted, ev.JokeTold, ev.PlayerBored),
    _MAGENTA: (ev.LieTold, ev.CardSwapped),
    _CYAN: (ev.PlayerArrived, ev.PlayerAdmitted, ev.PlayerSat, ev.PlayerStood, ev.PlayerLeft),
}
_COLOURS = {kind: code for code, kinds in _GROUPS.items() for kind in kinds}


def on_screen(entries: list[Entry], lines: list[str]) -> str:
    if wants_colour():
        lines = [
            f"\x1b[{code}m{line}\x1b[0m" if (code := _COLOURS.get(type(entry.event))) else line
            for entry, line in zip(entries, lines, strict=True)
        ]
    return "\n".join([*lines, ""])


def show(entries: list[Entry], lines: list[str]) -> None:
    print(on_screen(entries, lines), end="", flush=True)


def show_while_read(entries: list[Entry], lines: list[str]) -> None:
    """For those who write the log: it must be finished, even if nobody reads the screen."""
    try:
        show(entries, lines)
    except OSError:
        discard_output()
