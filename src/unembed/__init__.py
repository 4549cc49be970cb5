"""Turn embedding vectors back into language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from unembed.api import load, train, train_words
from unembed.errors import UnembedError

if TYPE_CHECKING:
    from unembed.metrics.evaluate import evaluate
    from unembed.sentences.drawing import Sentence
    from unembed.sentences.model import SentenceModel
    from unembed.words.model import Coinage, WordModel

    coin = WordModel.bundled().coin
    decode, encode = SentenceModel.bundled().decode, SentenceModel.bundled().encode
    vary, vary_each = SentenceModel.bundled().vary, SentenceModel.bundled().vary_each
    walk = SentenceModel.bundled().walk

__all__ = [
    "Coinage",
    "Sentence",
    "SentenceModel",
    "UnembedError",
    "WordModel",
    "coin",
    "decode",
    "encode",
    "evaluate",
    "load",
    "train",
    "train_words",
    "vary",
    "vary_each",
    "walk",
]

# These are imported on first use, because PyTorch takes a second to load.
_HOMES = {
    "Coinage": "words.model",
    "Sentence": "sentences.drawing",
    "SentenceModel": "sentences.model",
    "WordModel": "words.model",
    "evaluate": "metrics.evaluate",
}
# These are the verbs of the bundled models.
_OWNERS = {"coin": "WordModel"} | dict.fromkeys(["decode", "encode", "vary", "vary_each", "walk"], "SentenceModel")


def __getattr__(name: str) -> Any:
    if name in _OWNERS:
        return getattr(__getattr__(_OWNERS[name]).bundled(), name)
    if name not in _HOMES:
        raise AttributeError(f"module 'unembed' has no attribute {name!r}")
    return getattr(import_module(f"unembed.{_HOMES[name]}"), name)
