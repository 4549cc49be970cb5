"""Any sentence-transformers model, as a function from texts to vectors."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor

from unembed.encoders.bert import Bert, is_plain_bert
from unembed.extras import require
from unembed.runtime.hub import Base

OWNER = "sentence-transformers"
MINILM = f"{OWNER}/all-MiniLM-L6-v2"


@lru_cache(maxsize=2)
def load_encoder(base: Base, device: torch.device) -> Callable[[Sequence[str]], Tensor]:
    """The function gives what the library's own `encode` would, as float32."""
    with base.opened() as folder:
        if is_plain_bert(folder):
            return Bert(folder, device)
        _check_modules(folder)
        library = require("sentence_transformers", "pretrained")
        model = library.SentenceTransformer(str(folder), device=str(device), model_kwargs={"use_safetensors": True})
    return lambda texts: torch.from_numpy(model.encode(list(texts), show_progress_bar=False)).float().to(device)


def _check_modules(folder: Path) -> None:
    """The library would import any class that a folder names, and read any path."""
    listing = folder / "modules.json"
    for module in json.loads(listing.read_bytes()) if listing.is_file() else ():
        path = Path(module["path"])
        if not module["type"].startswith("sentence_transformers.") or path.is_absolute() or ".." in path.parts:
            raise ValueError(f"its module {module['type']} is not one of sentence-transformers' own")
