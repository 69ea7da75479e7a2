"""`barlang broker`."""

from barlang.broker.server import serve_broker
from barlang.request import Request
from barlang_shared.logger import log_to_stderr
from barlang_shared.signals import StopSignal


class BrokerRequest(Request):
    SETTINGS = ("redis_url", "data_dir", "bind")


def broker(request: BrokerRequest) -> None:
    log_to_stderr("broker")
    serve_broker(request.settings, StopSignal())
