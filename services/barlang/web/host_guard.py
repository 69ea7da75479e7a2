"""Who may ask for the page, and what the page may do."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from barlang_shared.settings import label

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

_REFUSAL = f"The page is not served under this name: add the name to {label('allowed_hosts')}.\n"


class HostGuard:
    """A foreign site can point its own name at this machine, so unknown names are refused."""

    def __init__(self, app: ASGIApp, names: list[str], any_address: bool) -> None:
        self._app, self._any_address = app, any_address
        self._names = {_name_in(name.strip()) for name in ("localhost", *names)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        allowed = self.allows(Headers(scope=scope).get("host", ""))
        app = self._app if allowed else PlainTextResponse(_REFUSAL, 400)
        await app(scope, receive, send_guarded)

    def allows(self, host: str) -> bool:
        name = _name_in(host)
        if name in self._names or "*" in self._names:
            return True
        try:
            return ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False


def _name_in(host: str) -> str:
    """Without a port, brackets or capitals. People also write a whole URL in the setting."""
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""
