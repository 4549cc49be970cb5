"""Vocabulary expansion (Kiros et al. 2015): read words that the encoder never saw, through their word vectors."""

import copy
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import nn

from unembed.encoders.gru import CombineSkip
from unembed.encoders.vector_files import WordVectors
from unembed.errors import UnembedError
from unembed.text.tokenisers import Tokeniser, with_words

FEWEST_SHARED = 20


def expand(
    tokeniser: Tokeniser, network: CombineSkip, source: WordVectors, texts: Sequence[str]
) -> tuple[Tokeniser, CombineSkip]:
    """Return a copy of an encoder that also knows each word of `texts` that `source` has.

    A linear map from word vectors to the encoder's embeddings is fitted by least squares to the words in both.
    """
    rows = {word.lower(): row for row, word in reversed(list(enumerate(source.words)))}
    known = tokeniser.backend.get_vocab()
    shared = sorted(known.keys() & rows.keys())
    if len(shared) < FEWEST_SHARED:
        raise UnembedError(
            f"The word vectors share only {len(shared)} words with the encoder. Give vectors of its language."
        )
    new = sorted(tokeniser.pieces(texts) & rows.keys() - known.keys())

    def features(words: list[str]) -> torch.Tensor:
        vectors = torch.from_numpy(source.vectors[[rows[word] for word in words]])
        return F.pad(vectors.double(), (0, 1), value=1)  # The last column fits an intercept.

    inverse, wanted = torch.linalg.pinv(features(shared)), features(new)
    network = copy.deepcopy(network)
    for half in (network.uni, network.bi):
        table = half.embedding.table.detach()
        added = wanted.to(table) @ (inverse.to(table) @ table[[known[word] for word in shared]])
        half.embedding.table = nn.Parameter(torch.cat([table, added]))
    return with_words(tokeniser, new), network
