"""`unembed serve`."""

from typing import Annotated

from typer import Option

from unembed.extras import require


def serve(
    port: Annotated[int, Option(help="On 127.0.0.1; 0 takes any that is free.")] = 7860,
    model: Annotated[
        str | None, Option(metavar="DIR", help="A word or sentence model, in place of the bundled one.")
    ] = None,
) -> None:
    """Open a playground in the browser, with the same calls over HTTP.

    Example: unembed serve --model model
    """
    require("gradio", "web")
    from unembed.web.server import serve

    serve(port, model)
