"""The page's two servers as processes, and a client without a browser."""

import json
import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from tests.support.served import ServedDen
from tests.support.waiting import wait_until


@contextmanager
def without_broker(folder):
    den = ServedDen(f"unix://{folder}/no-redis.sock", folder)
    try:
        yield den
    finally:
        den.stop()


def serve_web(den, **settings):
    """`barlang serve web` on any free port, unless one is given. The process gets `.address`."""
    return _with_address(den.spawn("serve", "web", **{"port": 0} | settings))


def replay(den, *words, **settings):
    return _with_address(den.spawn("replay", *words, **{"port": 0} | settings))


def _with_address(process):
    def printed():
        assert process.poll() is None, process.output()
        return re.search(r"The floor is at (http://\S+:(\d+)/)\n", process.output())

    found = wait_until(printed, "the page's address")
    process.address, process.port = found[1], int(found[2])
    return process


def forgive_lost_requests(page):
    """The browser itself reports each request that failed, or that a new server refused."""
    page.errors[:] = [error for error in page.errors if not re.search("net::ERR_|410", error)]


def get(server, path, host=None):
    """The response, with its `.text`."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET", path, headers={"Host": host} if host else {})
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


def messages(server):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET", "/events")
        for line in connection.getresponse():
            if line.startswith(b"data: "):
                yield json.loads(line.removeprefix(b"data: "))
