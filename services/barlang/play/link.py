"""A seat in a served den, played through its lobby. docs/seats.md has the protocol."""

import json
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import msgspec

from barlang.play.guest import TerminalGuest
from barlang.play.terminal import DIM, RED, YELLOW, Terminal, TimeLimit
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.game.money import DOLLAR, Money
from barlang_shared.game.person import Question
from barlang_shared.messages.seats import HomeReason, Place, TableView, table_from
from barlang_shared.wording import Words

_LINK = re.compile(r"(?P<lobby>https?://[^\s?#@]+)/seat(\?[^#]*)?#(?P<token>[\w-]+)", re.ASCII)
_LONGEST_LINK, _LONGEST_REPLY = 2000, 1 << 20
# After a poll this long with no news, the person is told that the table waits for another.
_POLL_SECONDS = 2
_REPLY_SECONDS, _RETRY_SECONDS = 10, 1
# How long a lobby that does not answer is tried again.
_PATIENCE_SECONDS, _PATIENCE_WHEN_LEAVING = 120, 5

_T = TypeVar("_T")


class _Asked(Question, frozen=True, kw_only=True):
    id: str
    deadline: float
    """By `time.monotonic`."""


class _Seat(msgspec.Struct):
    version: int
    name: str
    wallet: Money
    place: Place
    leaving: HomeReason | None
    question: _Asked | None
    views: list[TableView]
    """The last finished round and then the table as it is now, as far as there are any."""


class _Offline(BarlangError):
    """The request may be repeated."""


class _Lobby:
    """No message here quotes the link, whose token is a password."""

    def __init__(self, link: str) -> None:
        if not (parts := _LINK.fullmatch(link.strip())):
            raise BadInput("--link should look like http://HOST:PORT/seat#TOKEN: give all of it")
        self._address, self._token = parts["lobby"], parts["token"]

    def seat(self, after: int = 0) -> _Seat:
        """Once its version is above `after`, or the wait is over."""
        body = self._call(f"?after={after}&wait={_POLL_SECONDS}")
        try:
            return _read_seat(body or b"")
        except (ValueError, KeyError, TypeError, OverflowError):
            raise BadInput(f"{self._address} does not answer as a den's lobby does") from None

    def answer(self, question_id: str, choice: str) -> bool:
        """False if that question is no longer open."""
        return self._call("/answer", {"id": question_id, "choice": choice}) is not None

    def leave(self) -> None:
        self._call("/leave", {})

    def _call(self, path: str, body: object = None) -> bytes | None:
        data = None if body is None else json.dumps(body).encode()
        try:
            request = Request(f"{self._address}/api/seat{path}", data)
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with urlopen(request, timeout=_REPLY_SECONDS) as reply:
                return bytes(reply.read(_LONGEST_REPLY))
        except HTTPError as refusal:
            refusal.close()
            if refusal.code == 409:
                return None
            if refusal.code == 401:
                raise BadInput("this link is not valid: ask for a new invitation") from None
            if refusal.code != 429 and refusal.code < 500:
                raise BadInput(f"{self._address} is no lobby: it says {refusal.code}") from None
            cause: object = f"it says {refusal.code}"
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
        raise _Offline(f"{self._address} does not answer ({cause}): try the same link later")


def _read_seat(body: bytes) -> _Seat:
    reply = msgspec.json.decode(body, type=dict[str, Any])
    if asked := reply["question"]:
        asked |= {"player": reply["name"], "deadline": time.monotonic() + asked["seconds_left"]}
    seat = msgspec.convert(reply | {"wallet": round(reply["wallet"] * DOLLAR), "views": []}, _Seat)
    seat.views = [table_from(table) for table in (reply["last_round"], reply["table"]) if table]
    return seat


def play_at_link(link: str, say: Words, shows_advice: bool) -> None:
    """A link of `-` is read from the first line of input."""
    with Terminal() as terminal:
        if link == "-":
            if terminal.is_live:
                terminal.tell(say("link.paste"))
            link = terminal.wait_for(_first_line) or ""
        lobby = None if terminal.has_left else _Lobby(link)
        if lobby and (seat := terminal.wait_for(lobby.seat)):
            _LinkedVisit(lobby, seat, terminal, say, shows_advice).play()


def _first_line() -> str:
    return "" if sys.stdin is None else sys.stdin.readline(_LONGEST_LINK)


class _LinkedVisit:
    def __init__(
        self, lobby: _Lobby, seat: _Seat, terminal: Terminal, say: Words, shows_advice: bool
    ) -> None:
        self._lobby, self._seat, self._terminal, self._say = lobby, seat, terminal, say
        self._seat_words, self._status = Words("seat", say.lang), ""
        # The link may have been used before. This visit counts from the round in progress.
        self._first_unfinished, brought = (0, 0), seat.wallet
        for view in seat.views:
            self._first_unfinished = view.day, view.tick + view.is_over
            if not view.is_over and view.me.hand:
                brought += view.me.hand.stake
        self._guest = TerminalGuest(brought, terminal, say, shows_advice)
        self._has_told_house_rules = self._is_stalled = False

    def play(self) -> None:
        lobby, terminal, guest = self._lobby, self._terminal, self._guest
        guest.welcome(self._seat.name)
        terminal.tell(self._say("link.welcome"), DIM)
        while True:
            self._show_seat()
            if self._seat.place in ("home", "banned"):
                break
            if self._seat.question:
                self._answer(self._seat.question)
            if (is_leaving := terminal.has_left) and not self._seat.leaving:
                self._keep_trying(lobby.leave)
            if seat := self._keep_trying(partial(lobby.seat, self._seat.version)):
                self._seat, self._is_stalled = seat, seat.version == self._seat.version
            elif is_leaving:  # A second signal does not wait for the round to end.
                return
        # The lobby keeps only the last round, so one may have been missed while it was away.
        guest.score.result = self._seat.wallet - guest.score.brought
        guest.tell_result()

    def _show_seat(self) -> None:
        seat, say = self._seat, self._seat_words
        for view in seat.views:
            if (view.day, view.tick) >= self._first_unfinished:
                if not self._has_told_house_rules:
                    self._has_told_house_rules = True
                    self._guest.tell_house_rules(view.terms)
                self._first_unfinished = view.day, view.tick + view.is_over
                self._guest.see(view)
        if seat.place == "home":
            self._set_status(say(f"home.{seat.leaving}", wallet=say.dollars(seat.wallet)), YELLOW)
        elif seat.place == "banned":
            self._set_status(say("banned"), RED)
        elif seat.leaving:
            self._set_status(say("leaving"))
        elif seat.place != "table":
            self._set_status(say(seat.place))
        else:
            is_waiting = self._is_stalled and not seat.views[-1].is_over
            self._set_status(say("waiting") if is_waiting else "")

    def _set_status(self, status: str, style: str = DIM) -> None:
        if status and status != self._status:
            self._terminal.tell(status, style)
        self._status = status

    def _answer(self, question: _Asked) -> None:
        terminal = self._terminal
        terminal.time_limit = TimeLimit(question.deadline, partial(self._is_open, question))
        choice = self._guest.answer(self._seat.views[-1], question)
        send = partial(self._lobby.answer, question.id, choice)
        if not terminal.has_left and self._keep_trying(send) is False:
            terminal.tell(self._say("link.too_late"), YELLOW)

    def _is_open(self, question: _Asked) -> bool:
        """The deadline cannot tell: the den may renew it, or another window may answer."""
        try:
            asked = self._lobby.seat().question
        except _Offline:
            return True
        return asked is not None and asked.id == question.id

    def _keep_trying(self, call: Callable[[], _T]) -> _T | None:
        """None if a signal ends the wait."""

        def until_it_answers() -> _T:
            offline_since = None
            while True:
                try:
                    return call()
                except _Offline:
                    offline_since = offline_since or time.monotonic()
                    if time.monotonic() - offline_since >= patience:
                        raise
                    self._set_status(self._seat_words("offline"), YELLOW)
                    time.sleep(_RETRY_SECONDS)

        patience = _PATIENCE_WHEN_LEAVING if self._terminal.has_left else _PATIENCE_SECONDS
        return self._terminal.wait_for(until_it_answers)
