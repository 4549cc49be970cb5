"""Skip-thought training: a sentence's vector learns to predict the sentences before and after it."""

import numpy as np
import torch
from torch import Tensor, nn

from unembed.decoders.gru import DecoderShape, GRUDecoder
from unembed.encoders.gru import CombineSkip, SkipEncoder
from unembed.errors import UnembedError
from unembed.layers.basic import initialise
from unembed.layers.ragged import Ragged, Sequences
from unembed.runtime.device import compute_dtype
from unembed.runtime.loop import Run
from unembed.runtime.tasks import Fitting, split
from unembed.sentences.encoding import TextEncoder
from unembed.sentences.recipes import Recipe
from unembed.text.corpus import Corpus
from unembed.text.tokenisers import learn_words

WORD_LIMIT = 30  # Sentences have fewer words than this.
FEWEST_TRIPLES = 20


def middles(corpus: Corpus) -> np.ndarray:
    """Return the sentences that have a neighbour on each side in their document, all three within the limit."""
    short = np.array([sentence.count(" ") + 1 < WORD_LIMIT for sentence in corpus.sentences])
    linked = np.array(corpus.follows[1:], bool) & short[1:] & short[:-1]  # sentence i to sentence i + 1
    return np.flatnonzero(linked[1:] & linked[:-1]) + 1


class Neighbours(nn.Module):
    """An encoder and its two decoders, which share its word embeddings and one output layer."""

    def __init__(self, encoder: SkipEncoder, width: int) -> None:
        super().__init__()
        vocabulary, embedding = encoder.embedding.table.shape
        shape = DecoderShape(embedding, width, through_state=False, tied=False, dial=False)
        self.encoder = encoder
        self.previous, self.next = (GRUDecoder(shape, vocabulary, width) for _ in range(2))
        self.previous.embedding = self.next.embedding = encoder.embedding
        self.next.output, self.next.output_bias = self.previous.output, self.previous.output_bias

    def forward(self, previous: Ragged, middle: Ragged, following: Ragged, dtype: torch.dtype) -> Tensor:
        vectors = self.encoder(middle, dtype)
        return (self.previous.loss(previous, vectors) + self.next.loss(following, vectors)) / 2


def fit_skip_thoughts(corpus: Corpus, recipe: Recipe, run: Run, share: float) -> TextEncoder:
    """Train the uni-skip and the bi-skip encoder, one after the other, in `share` of the time left."""
    centres = middles(corpus)
    if len(centres) < FEWEST_TRIPLES:
        raise UnembedError(
            f"Skip-thought training needs running text, and this corpus has {len(centres)} runs of three sentences "
            f"under {WORD_LIMIT} words. Train on prose first, then give that model with --encoder."
        )
    tokeniser = learn_words(corpus.sentences, recipe.vocabulary, exact=False)
    sequences = Sequences(tokeniser.encode(corpus.sentences))
    network = CombineSkip(recipe.encoder, len(tokeniser)).to(run.device)
    examples, dtype = split(len(centres), run.options.seed), compute_dtype(run.device)

    def fit(name: str, encoder: SkipEncoder, share: float) -> None:
        module = Neighbours(encoder, recipe.encoder.hidden).to(run.device)
        initialise(module, run.rng)

        def loss(indices: np.ndarray, rng: torch.Generator) -> Tensor:
            return module(*(sequences.batch(centres[indices] + step, run.device) for step in (-1, 0, 1)), dtype)

        run.fit(name, Fitting(module, loss, examples, recipe.batch_size, recipe.learning), share)

    fit("uni-skip", network.uni, share / 2)
    fit("bi-skip", network.bi, share / (2 - share))
    encoder = TextEncoder(tokeniser, network)
    network.standardise(encoder.encode([corpus.sentences[row] for row in centres[examples[0][:2000]]]))
    return encoder
