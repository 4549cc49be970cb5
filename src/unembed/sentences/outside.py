"""The training vectors of a model that reads another encoder: computed with that encoder, or given."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import ArrayLike
from torch import Tensor

from unembed.encoders.given import as_vectors, read_vectors
from unembed.encoders.pretrained import load_encoder
from unembed.encoders.space import Space
from unembed.errors import UnembedError
from unembed.runtime.device import compute_dtype
from unembed.runtime.hub import Base
from unembed.runtime.loop import Run
from unembed.sentences.encoding import OutsideEncoder
from unembed.sentences.examples import Examples

TEXTS_AT_ONCE = 4096
AGREEMENT = 0.99  # the median cosine of given vectors with the named encoder's own


def given_vectors(given: ArrayLike | str | Path, examples: Examples) -> Tensor:
    """Return the vector of each example, from one for each text that the corpus's files hold."""
    vectors, kept = as_vectors(read_vectors(given) if isinstance(given, str | Path) else given), examples.corpus.kept
    if len(vectors) != len(kept):
        raise UnembedError(
            f"There are {len(vectors):,} vectors for {len(kept):,} texts. Give one for each line or row that has "
            "text, in the same order. Prose is split into sentences, so put long texts in a table."
        )
    return vectors[np.flatnonzero(kept)[examples.places]]


def fit_space(
    texts: list[str], base: Base | None, given: Tensor | None, sample: np.ndarray, run: Run
) -> tuple[OutsideEncoder, Tensor]:
    """Return the encoder, with its space fitted to the rows `sample`, and every text's standardised vector."""
    vectors = _encoded(texts, base, run) if given is None else given
    if given is not None and base:
        own = load_encoder(base, run.device)(texts[:50]).cpu()
        if own.shape[1] != given.shape[1] or F.cosine_similarity(own, given[:50]).median() < AGREEMENT:
            raise UnembedError(f"The vectors are not what {base.name} gives for these texts. Leave out one of the two.")
    space, dtype = Space.fit(vectors[sample]), compute_dtype(run.device)
    standardised = vectors if vectors.dtype == dtype else torch.empty(vectors.shape, dtype=dtype)
    for source, target in zip(vectors.split(TEXTS_AT_ONCE), standardised.split(TEXTS_AT_ONCE), strict=True):
        target.copy_(space.standardise(source))
    return OutsideEncoder(space, base, run.device), standardised.to(run.device)


def _encoded(texts: list[str], base: Base | None, run: Run) -> Tensor:
    if base is None:
        raise UnembedError("That model was trained on given vectors, so it has no encoder to reuse. Give --vectors.")
    encode, batches = load_encoder(base, run.device), []
    with run.reporter.bar("encoding") as show:
        for first in range(0, len(texts), TEXTS_AT_ONCE):
            show(first / len(texts), f"{first:,} of {len(texts):,}")
            batches.append(F.normalize(encode(texts[first : first + TEXTS_AT_ONCE])).half().cpu())
    return torch.cat(batches)
