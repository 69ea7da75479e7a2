"""`barlang serve web`: the den as it plays, in server-sent events."""

import asyncio
import time
from collections.abc import AsyncIterator

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from barlang.web.live_feed import LOOK_SECONDS, LiveFeed
from barlang.web.monitoring import monitoring_routes
from barlang.web.server import listen, serve_page
from barlang.web.views.log import Filter, log_view
from barlang_shared.bus.connection import Bus
from barlang_shared.errors import BarlangError
from barlang_shared.logger import logger
from barlang_shared.settings import Settings
from barlang_shared.signals import StopSignal
from barlang_shared.wording.catalogue import Lang

# The page takes a long silence for a frozen server. And only a write finds a browser gone.
QUIET_SECONDS = 2


def serve_live(bus: Bus, settings: Settings, feed_command: str, stop: StopSignal) -> None:
    feed = LiveFeed(bus, settings.lang, feed_command)

    async def events(request: Request) -> Response:
        viewer = Viewer(feed, Filter.from_query(request.query_params), settings.lang)
        headers = {"X-Accel-Buffering": "no"}  # nginx would hold the events back.
        return StreamingResponse(viewer.stream(), headers=headers, media_type="text/event-stream")

    port, trouble = settings.page_port, ""
    while not stop.wait(1 if trouble else 0):
        try:
            listener = listen(settings.host, port)
        except BarlangError as error:  # An exit would make honcho stop the den.
            if str(error) != trouble:
                logger.warning("%s; trying again", error)
            trouble = str(error)
        else:
            routes = [Route("/events", events), *monitoring_routes(bus)]
            serve_page("live", routes, listener, settings, stop)


class Viewer:
    """One browser. Nothing is queued for it: when it can take more, it gets the latest."""

    def __init__(self, feed: LiveFeed, only: Filter, lang: Lang) -> None:
        self._feed, self._only, self._lang = feed, only, lang
        self._sent: dict[str, int] = {}
        self._edition: int | None = None

    async def stream(self) -> AsyncIterator[bytes]:
        quiet_until = 0.0
        while True:
            news = await run_in_threadpool(self.news)
            if news or time.monotonic() >= quiet_until:
                yield b"data: %b\n\n" % msgspec.json.encode(news)
                quiet_until = time.monotonic() + QUIET_SECONDS
            await asyncio.sleep(LOOK_SECONDS)

    def news(self) -> dict[str, msgspec.Raw]:
        """The parts of the page that have changed, each of them whole."""
        snapshot = self._feed.look()
        parts = {"room": snapshot.room, "crew": snapshot.health}
        if snapshot.edition != self._edition:
            self._edition = snapshot.edition
            log = log_view(snapshot.blocks, self._only, snapshot.floor, self._lang)
            parts["log"] = msgspec.json.encode(log)
        news = {name: part for name, part in parts.items() if hash(part) != self._sent.get(name)}
        self._sent |= {name: hash(part) for name, part in news.items()}
        return {name: msgspec.Raw(part) for name, part in news.items()}
