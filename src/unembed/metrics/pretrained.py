"""The pretrained models that act as judges. The last of each kind stays in memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import numpy as np

from unembed.errors import UnembedError
from unembed.extras import require

EXTRA = "pretrained"


@lru_cache(maxsize=1)
def load_encoder(name: str) -> Callable[[list[str]], np.ndarray]:
    """A sentence encoder, as a function from texts to vectors."""
    library = require("sentence_transformers", EXTRA)
    with _loading(name):
        return partial(library.SentenceTransformer(name).encode, batch_size=128, show_progress_bar=False)


@lru_cache(maxsize=1)
def load_language_model(name: str) -> tuple[Any, Any]:
    """A causal language model and its tokeniser."""
    library = require("transformers", EXTRA)
    with _loading(name):
        return library.AutoModelForCausalLM.from_pretrained(name), library.AutoTokenizer.from_pretrained(name)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise UnembedError(f"Cannot load {name!r} ({cause}); check the name and the connection.") from error
