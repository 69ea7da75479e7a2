"""What the page asks of a replay. The browser keeps the position, so viewers are independent."""

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from barlang.web.replay_index import ReplayIndex
from barlang.web.views.log import Filter, log_view
from barlang.web.views.room import room_view
from barlang_shared.wording.catalogue import Lang, say


def replay_routes(index: ReplayIndex, lang: Lang) -> list[Route]:
    def days(request: Request) -> Response:
        return JSONResponse(
            [
                {"day": day, "name": say("web", "day", lang, day=day), "last": len(frames) - 1}
                for day, frames in index.days.items()
            ]
        )

    def scene(request: Request) -> Response:
        day, only = request.path_params["day"], Filter.from_query(request.query_params)
        try:
            frame = index.days[day][request.path_params["tick"]]
        except LookupError:
            return PlainTextResponse("The log has no such tick.\n", 404)
        parts = {
            "room": room_view(index.floor(frame), lang),
            "log": log_view(index.blocks(frame), only, day, lang),
        }
        return Response(msgspec.json.encode(parts), media_type="application/json")

    return [Route("/days", days), Route("/days/{day:int}/{tick:int}", scene)]
