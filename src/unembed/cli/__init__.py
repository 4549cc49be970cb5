"""The command line: it parses, calls the library and shows the result."""

import atexit
import gc
import io
import sys

from typer import Typer

from unembed.cli import evaluate, sentences, serve, words
from unembed.errors import UnembedError

app = Typer(
    help="Turn embedding vectors back into language.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    words.coin,
    words.train_words,
    sentences.train,
    sentences.sample,
    sentences.vary,
    sentences.walk,
    sentences.encode,
    sentences.decode,
    evaluate.evaluate,
    serve.serve,
):
    app.command()(command)


def main() -> None:
    # PyTorch makes so many lasting objects that searching them for cycles, on import and on exit, takes 0.4 s.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except UnembedError as error:
        print(f"unembed: {error}", file=sys.stderr)
        sys.exit(1)
