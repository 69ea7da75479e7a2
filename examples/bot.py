"""A whole bot: give it an invitation's link as a line of input, and it plays that seat."""

import json
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

lobby, token = input().strip().split("/seat#")


def call(path, body=None):
    """Any request is safe to repeat, so this outlasts a restart of the den."""
    data = body and json.dumps(body).encode()
    request = Request(lobby + path, data, {"Authorization": f"Bearer {token}"})
    while True:
        try:
            with urlopen(request, timeout=40) as reply:
                return json.load(reply)
        except HTTPError as error:
            if error.code == 409:  # The answer came too late.
                return None
            if error.code < 429:
                raise SystemExit(json.load(error)["error"]) from None
        except (OSError, HTTPException) as error:
            print(f"Trying again: {error}", file=sys.stderr)
        time.sleep(1)


def choose(question):
    if question["kind"] == "move":
        return "buy" if question["total"] < 17 and "buy" in question["choices"] else "hold"
    return "play" if question["kind"] == "join" else "truth"


seat = call("/api/seat")
while seat["place"] not in ("home", "banned"):
    if question := seat["question"]:
        call("/api/seat/answer", {"id": question["id"], "choice": choose(question)})
    seat = call(f"/api/seat?after={seat['version']}")
print(f"{seat['name']} is {seat['place']}, with ${seat['wallet']:.2f}.")
