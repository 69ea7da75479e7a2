"""fakeredis over TCP, for a machine that has only Python."""

import select
import socket
import threading
from typing import Any

from fakeredis import TcpFakeServer

from barlang.broker.config import BrokerConfig
from barlang_shared.errors import BadInput, BarlangError


class _PatientSocket(socket.socket):
    """fakeredis makes its sockets non-blocking, and would drop a reply too big for the buffer."""

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        rest = memoryview(data)
        while rest:
            select.select([], [self], [])
            rest = rest[self.send(rest, flags) :]


class _PatientServer(TcpFakeServer):
    def get_request(self) -> tuple[socket.socket, Any]:
        accepted, client = super().get_request()
        connection = _PatientSocket(fileno=accepted.detach())
        # Without this, each reply waits for a delayed acknowledgement.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection, client


def start_fake_server(config: BrokerConfig) -> None:
    if config.password:
        raise BadInput("a broker with a password needs a real server: install redis-server")
    try:
        server = _PatientServer((config.hosts[0], config.port), server_version=(7, 0))
    except OSError as error:
        raise BarlangError(
            f"port {config.port} cannot be served ({error.strerror}): change BARLANG_REDIS_URL"
        ) from None
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
