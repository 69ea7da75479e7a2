"""An entry of the public `street` stream: one player, or one whole file."""

from typing import cast, get_args

from barlang.roster import Roster, parse_players, players_from_records
from barlang.roster.cells import quoted
from barlang_shared.errors import BadInput
from barlang_shared.game.player import Player
from barlang_shared.messages.orders import Lang, Order, feed_of

_OF_A_PLAYER = ("name", "money", "cheater", "strategy")
_OF_A_FILE = ("file", "encoding")
_FORMS = "give name and money (and cheater, strategy, lang), or file (and encoding, lang)"


def feed_in(fields: list[tuple[bytes, bytes]], encoding: str | None = None) -> list[Order]:
    """The parts of the entry's feed. `encoding` is for a file that names none. Raises BadInput."""
    given: dict[str, bytes] = {}
    for raw_name, value in fields:
        if (name := raw_name.decode(errors="backslashreplace")) in given:
            raise BadInput(f"the field {quoted(name)} is given twice: send one player an entry")
        given[name] = value
    lang = _text("lang", given.pop("lang", b"en"))
    if lang not in get_args(Lang):
        raise BadInput(f"lang is {quoted(lang)}: give {' or '.join(get_args(Lang))}")
    # A misspelt `cheater` would otherwise make an honest player.
    known = _OF_A_FILE if "file" in given else _OF_A_PLAYER
    if unknown := [name for name in given if name not in known]:
        raise BadInput(f"the field {quoted(unknown[0])} does not belong here: {_FORMS}")

    try:
        if "file" in given:
            encoding = _text("encoding", given.get("encoding", b"")) or encoding
            roster = parse_players(given["file"], "file", encoding)
        else:
            roster = _one_player({name: _text(name, value) for name, value in given.items()})
    except BadInput as error:
        raise BadInput(*map(_for_a_sender, error.lines)) from None
    parts = feed_of(roster.entries, list(map(_for_a_sender, roster.warnings)))
    for part in parts:
        part.lang = cast(Lang, lang)
    return parts


def _one_player(record: dict[str, str]) -> Roster[Player]:
    if missing := [name for name in ("name", "money") if not record.get(name)]:
        raise BadInput(f"the {missing[0]} is missing: {_FORMS}")
    return players_from_records([record | {"cheater": record.get("cheater") or "no"}])


def _for_a_sender(note: str) -> str:
    """The readers word their notes for a command, which has flags and more than one record."""
    return note.replace("players:1: ", "").replace("--encoding", "the field encoding")


def _text(name: str, value: bytes) -> str:
    try:
        return value.decode().strip()
    except UnicodeDecodeError:
        raise BadInput(f"the {name} is not UTF-8 text") from None
