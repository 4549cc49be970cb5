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

__all__ = [
    "Coinage",
    "Sentence",
    "SentenceModel",
    "UnembedError",
    "WordModel",
    "coin",
    "evaluate",
    "load",
    "train",
    "train_words",
]

# These are imported on first use, because PyTorch takes a second to load.
_HOMES = {
    "Coinage": "words.model",
    "Sentence": "sentences.drawing",
    "SentenceModel": "sentences.model",
    "WordModel": "words.model",
    "evaluate": "metrics.evaluate",
}


def __getattr__(name: str) -> Any:
    if name == "coin":
        return __getattr__("WordModel").bundled().coin
    if name not in _HOMES:
        raise AttributeError(f"module 'unembed' has no attribute {name!r}")
    return getattr(import_module(f"unembed.{_HOMES[name]}"), name)
