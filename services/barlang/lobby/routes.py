"""The lobby's HTTP interface, which docs/seats.md describes."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import msgspec
import redis
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from barlang.lobby.page import page_view, seat_page
from barlang.lobby.service import LobbyService
from barlang.serving import COMMON_FILES
from barlang_shared.messages.commands import Choice
from barlang_shared.messages.seats import Invitee, hash_of, seat_json
from barlang_shared.wording import Lang

MOST_CONNECTIONS = 1000
MOST_BODY_BYTES = 1024
LONGEST_WAIT_SECONDS = 30
# Both are for each seat. Its requests count from zero when it changes, so play is never slowed.
MOST_WAITING = 8
MOST_REQUESTS_A_SECOND = 30

STORING_SECONDS = 5

T = TypeVar("T")


class Poll(msgspec.Struct):
    after: int | None = None
    wait: Annotated[float, msgspec.Meta(ge=0)] = 25
    page: Lang | None = None
    """The language in which the page wants its words."""


class PostedChoice(msgspec.Struct):
    id: str
    choice: str


def lobby_app(lobby: LobbyService, lang: Lang) -> Starlette:
    seats, pages = _Seats(lobby), {each: seat_page(each) for each in get_args(Lang)}

    async def page(request: Request) -> Response:
        return HTMLResponse(pages.get(request.query_params.get("lang"), pages[lang]))

    async def health(request: Request) -> Response:
        if lobby.seats is None:
            raise _unreachable()
        return PlainTextResponse("ok\n")

    routes = [
        Route("/seat", page),
        Route("/healthz", health),
        Route("/api/seat", seats.show),
        Route("/api/seat/answer", seats.answer, methods=["POST"]),
        Route("/api/seat/leave", seats.leave, methods=["POST"]),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        COMMON_FILES,
    ]
    failures = (HTTPException, redis.RedisError, ClientDisconnect)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _refuse))


class _Seats:
    def __init__(self, lobby: LobbyService) -> None:
        self._lobby = lobby
        self._requests: dict[str, tuple[object, int]] = {}

    async def show(self, request: Request) -> Response:
        seat = self._admit(request)
        poll = _checked(lambda: msgspec.convert(dict(request.query_params), Poll, strict=False))
        if poll.after is not None and seat.version <= poll.after:
            version, seconds = seat.version, min(poll.wait, LONGEST_WAIT_SECONDS)
            seat = await self._wait(request, seat, lambda now: now.version != version, seconds)
        shown = seat_json(seat, self._lobby.now)
        return _json(shown | {"page": page_view(seat, poll.page)} if poll.page else shown)

    async def answer(self, request: Request) -> Response:
        token_hash = self._admit(request).token_hash
        body = await _body_of(request)
        answer = _checked(lambda: msgspec.json.decode(body, type=PostedChoice))

        def is_settled(seat: Invitee) -> bool:
            return not seat.asked or seat.asked.id != answer.id

        seat = self._seat(token_hash)
        if seat.asked and not is_settled(seat):
            if answer.choice not in (choices := seat.asked.question.choices):
                raise HTTPException(422, f"that was not offered: choose from {', '.join(choices)}")
            send = partial(self._lobby.send_choice, Choice(token_hash, answer.id, answer.choice))
            seat = await self._wait(request, seat, is_settled, STORING_SECONDS, send)
        if (stored := seat.answered.get(answer.id)) != answer.choice:
            cause = f"has the answer {stored!r} already" if stored else "is not the open one"
            raise HTTPException(409, f"that question {cause}")
        return _json({"stored": True})

    async def leave(self, request: Request) -> Response:
        if not (seat := self._admit(request)).leaving:
            send = partial(self._lobby.send_home, seat.token_hash)
            await self._wait(request, seat, lambda now: bool(now.leaving), STORING_SECONDS, send)
        return _json({"stored": True})

    def _admit(self, request: Request) -> Invitee:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise _unknown()
        seat = self._seat(hash_of(token.strip()))
        period = int(time.monotonic()), seat.version
        counted_in, count = self._requests.get(seat.token_hash, (period, 0))
        count = count + 1 if counted_in == period else 1
        self._requests[seat.token_hash] = period, count
        if count > MOST_REQUESTS_A_SECOND:
            raise _too_many(f"{MOST_REQUESTS_A_SECOND} requests a second: poll with ?after=VERSION")
        return seat

    def _seat(self, token_hash: str) -> Invitee:
        if (seats := self._lobby.seats) is None:
            raise _unreachable()
        if token_hash not in seats:
            raise _unknown()
        return seats[token_hash]

    async def _wait(
        self,
        request: Request,
        seat: Invitee,
        is_done: Callable[[Invitee], bool],
        seconds: float,
        send: Callable[[], None] | None = None,
    ) -> Invitee:
        """The seat once it is done, or the time is up, or the client has gone.

        With `send`, only "done" will do. A seat comes from a checkpoint, so it is then on disk.
        """
        loop, changed = asyncio.get_running_loop(), asyncio.Event()
        listeners, until = self._lobby.listeners[seat.token_hash], loop.time() + seconds
        if len(listeners) >= MOST_WAITING:
            raise _too_many(f"{MOST_WAITING} requests waiting")
        listeners.add(wake := partial(loop.call_soon_threadsafe, changed.set))
        try:
            if send:
                await run_in_threadpool(send)
            while True:
                changed.clear()
                seat, left = self._seat(seat.token_hash), until - loop.time()
                if is_done(seat):
                    return seat
                if left <= 0 or await request.is_disconnected():
                    if send:
                        raise _unreachable()
                    return seat
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), min(left, 1))
        finally:
            listeners.remove(wake)


async def _body_of(request: Request) -> bytes:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > MOST_BODY_BYTES:
            raise HTTPException(413, f"a body may have {MOST_BODY_BYTES} bytes")
    return body


def _checked(read: Callable[[], T]) -> T:
    try:
        return read()
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"the request cannot be read: {error}") from None


def _json(value: Any, status: int = 200, headers: Any = None) -> Response:
    return JSONResponse(value, status, {"Cache-Control": "no-store", **(headers or {})})


def _refuse(request: Request, error: Exception) -> Response:
    refusal = error if isinstance(error, HTTPException) else _unreachable()
    return _json({"error": refusal.detail}, refusal.status_code, refusal.headers)


def _unknown() -> HTTPException:
    cause = "send the token of a valid invitation, as `Authorization: Bearer TOKEN`"
    return HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


def _too_many(limit: str) -> HTTPException:
    return HTTPException(429, f"a seat may have {limit}", {"Retry-After": "1"})


def _unreachable() -> HTTPException:
    return HTTPException(503, "the den does not answer: repeat the request", {"Retry-After": "1"})
