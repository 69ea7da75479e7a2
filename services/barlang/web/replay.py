"""What the page asks of a replay. The browser keeps the position, so viewers are independent."""

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from barlang.web.replay_index import ReplayIndex
from barlang.web.views.log import Filter, log_view
from barlang.web.views.room import room_view
from barlang.web.views.table import View
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import clock
from barlang_shared.wording.words import Words


def replay_routes(index: ReplayIndex, lang: Lang) -> list[Route]:
    say = Words("web", lang)
    listed = [_day_view(index, day, say) for day in index.days]

    def scene(request: Request) -> Response:
        day, only = request.path_params["day"], Filter.from_query(request.query_params)
        try:
            frames = index.days[day]
            frame = frames[request.path_params["tick"]]
        except LookupError:
            return PlainTextResponse("The log has no such tick.\n", 404)
        floor, last = index.floor(frame), index.floor(frames[-1])
        room = room_view(floor, lang)
        for tile in room["incidents"]:
            if latest := last.incidents.get(tile["kind"]):
                tile["of"] = say("of_the_day", latest.number)
        if last.is_open:
            room["unfinished"] = say("unfinished", day=day, clock=clock(last.tick))
        parts = {"room": room, "log": log_view(index.blocks(frame), only, floor, lang)}
        return Response(msgspec.json.encode(parts), media_type="application/json")

    return [
        Route("/days", lambda _: JSONResponse(listed)),
        Route("/days/{day:int}/{tick:int}", scene),
    ]


def _day_view(index: ReplayIndex, day: int, say: Words) -> View:
    last = len(index.days[day]) - 1
    return {"day": day, "name": say("day", day=day), "last": last, "marks": index.marks[day]}
