"""What the server refuses before Gradio or a route sees it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 100_000  # bytes
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
# Gradio also has routes that read, store or fetch files. The page needs none of them.
_NEEDED = re.compile(r"/gradio_api/(queue/(join|data)|run/\w+|heartbeat/\w+|info/?|app_id|cancel|startup-events)")
_OWN = re.compile(r"/(api/\w+|config/?|theme\.css|manifest\.json|favicon\.ico|(assets|static)(/[\w-][\w.-]*)+)?")
# The page may talk to this server alone, whatever fonts or scripts Gradio's template names.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host, length = headers.get("host", ""), headers.get("content-length", "0")
    if not _LOOPBACK.fullmatch(host) or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "Only this machine's own programs and this server's own page may call it."
    if "transfer-encoding" in headers or not length.isdecimal() or int(length) > LARGEST_BODY:
        return 413, f"Send a body of at most {LARGEST_BODY:,} bytes, with a Content-Length."
    if not (_OWN.fullmatch(scope["path"]) or _NEEDED.fullmatch(scope["path"])):
        return 404, "There is nothing here. POST to /api/coin, /api/sample, /api/vary or /api/walk."
    return None


def guarded(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = POLICY
            await send(message)

        if scope["type"] == "http" and (refusal := _refusal(scope)):
            await JSONResponse({"error": refusal[1]}, refusal[0])(scope, receive, send)
        else:
            await app(scope, receive, send_with_policy)

    return serve
