"""The server: the page at /, and each call at /api/NAME."""

import os
import socket
import sys
from pathlib import Path

import gradio
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp

from unembed.api import load
from unembed.errors import UnembedError, check_range
from unembed.sentences.model import SentenceModel
from unembed.web.calls import Calls
from unembed.web.guard import guarded
from unembed.web.page import STYLE, THEME, build_page, message
from unembed.words.model import WordModel

HOST = "127.0.0.1"


def application(model: str | Path | None = None) -> ASGIApp:
    """A given model takes the place of the bundled one of its kind."""
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    given = load(model) if model else None
    calls = Calls(
        given if isinstance(given, WordModel) else WordModel.bundled(),
        given if isinstance(given, SentenceModel) else SentenceModel.bundled(),
    )
    app = FastAPI(openapi_url=None)
    for call in (calls.coin, calls.sample, calls.vary, calls.walk):
        app.post(f"/api/{call.__name__}")(call)

    @app.exception_handler(UnembedError)
    @app.exception_handler(RequestValidationError)
    def refuse(_: Request, error: UnembedError | RequestValidationError) -> JSONResponse:
        return JSONResponse({"error": message(error)}, 400)

    page = build_page(calls)
    return guarded(gradio.mount_gradio_app(app, page, "/", theme=THEME, css=STYLE, footer_links=[], ssr_mode=False))


def serve(port: int, model: str | Path | None) -> None:
    check_range("--port", port, 0, 65535)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UnembedError(f"Cannot listen on port {port} ({error.strerror}). Choose another with --port.") from error
    with listener:
        config = uvicorn.Config(application(model), log_level="warning", ws="none", timeout_graceful_shutdown=1)
        print(f"Open http://{HOST}:{listener.getsockname()[1]} in a browser. Ctrl-C stops it.", file=sys.stderr)
        uvicorn.Server(config).run([listener])
