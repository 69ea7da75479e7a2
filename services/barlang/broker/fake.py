"""fakeredis over TCP, for a machine that has only Python, mended where it differs from Redis."""

import select
import socket
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from fakeredis import FakeServer
from fakeredis._clients._tcp_server import TCPFakeRequestHandler, TcpFakeServer


class _Socket(socket.socket):
    def sendall(self, data: Any, flags: int = 0, /) -> None:
        """fakeredis makes its sockets non-blocking, and would cut off a large reply."""
        rest = memoryview(data)
        while rest:
            select.select([], [self], [])
            rest = rest[self.send(rest, flags) :]


class _Handler(TCPFakeRequestHandler):
    """Ends a blocking read whose client has gone. Otherwise BLPOP would pop a value for nobody."""

    def setup(self) -> None:
        super().setup()
        client: Any = self.current_client.get_socket()
        block = client._blocking
        client._blocking = lambda timeout, read, *rest, **options: block(
            timeout, partial(self._read_if_connected, read), *rest, **options
        )

    def _read_if_connected(self, read: Callable[[bool], Any], is_first_try: bool) -> Any:
        readable = select.select([self.connection], [], [], 0)[0]
        if readable and not is_first_try and not self.connection.recv(1, socket.MSG_PEEK):
            raise ConnectionError
        return read(is_first_try)


class _Server(TcpFakeServer):
    request_queue_size = socket.SOMAXCONN

    def __init__(self, host: str, port: int, data: FakeServer) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port))
        self.fake_server, self.RequestHandlerClass, self.daemon_threads = data, _Handler, True

    def get_request(self) -> tuple[socket.socket, Any]:
        accepted, client = super().get_request()
        connection = _Socket(fileno=accepted.detach())
        # Without this, each reply waits for a delayed acknowledgement.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection, client


def start_fake_server(hosts: Iterable[str], port: int) -> None:
    data = FakeServer(version=(7, 0))
    for host in hosts:
        threading.Thread(target=_Server(host, port, data).serve_forever, daemon=True).start()
