"""Teach a character decoder to spell each word from its vector."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from unembed.decoders.dial import blur, training_noise
from unembed.decoders.gru import DecoderShape, GRUDecoder
from unembed.encoders.vector_files import read_word_vectors
from unembed.errors import check_choice, check_range
from unembed.layers.basic import initialise
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype, gaussian
from unembed.runtime.loop import Run
from unembed.runtime.optimiser import Learning
from unembed.runtime.tasks import Fitting, split
from unembed.words.model import WordModel
from unembed.words.storage import restore, store
from unembed.words.vocabulary import FEWEST_WORDS, Vocabulary, choose_vocabulary

MOST_ROWS = 1_000_000  # read from a vector file, whose later rows are rare words


@dataclass(frozen=True)
class WordRecipe:
    shape: DecoderShape
    rate: float
    dropout: float = 0.0
    weight_decay: float = 0.0
    noise: float = 0.0  # the standard deviation of noise added to each entry of a vector, whose own is 1


PRESETS = {
    "default": WordRecipe(DecoderShape(64, 512), rate=3e-3, dropout=0.15, weight_decay=0.1),
    "blog": WordRecipe(DecoderShape(64, 1500, through_gates=False, tied=False, dial=False), rate=1.5e-3),
}


def word_recipe(
    preset: str, hidden: int | None, dropout: float | None, weight_decay: float | None, noise: float | None
) -> WordRecipe:
    """Return a preset with the given options in place of its own."""
    check_choice("preset", preset, PRESETS)
    check_range("--hidden", hidden, 8, 4096)
    check_range("--dropout", dropout, 0, 0.9)
    check_range("--weight-decay", weight_decay, 0, 10)
    check_range("--training-noise", noise, 0, 10)
    recipe = PRESETS[preset]
    return replace(
        recipe,
        shape=replace(recipe.shape, hidden=hidden or recipe.shape.hidden),
        dropout=recipe.dropout if dropout is None else dropout,
        weight_decay=recipe.weight_decay if weight_decay is None else weight_decay,
        noise=recipe.noise if noise is None else noise,
    )


def fit_model(vectors: str | Path, recipe: WordRecipe, run: Run, *, max_words: int, language: str | None) -> WordModel:
    check_range("--max-words", max_words, FEWEST_WORDS, MOST_ROWS)
    vocabulary = choose_vocabulary(read_word_vectors(vectors, limit=MOST_ROWS), 2 * max_words, language)
    saved = store(vocabulary.first(max_words), fit_decoder(vocabulary, recipe, run), {})
    return WordModel(*restore(run.finish(saved)))


def fit_decoder(vocabulary: Vocabulary, recipe: WordRecipe, run: Run) -> GRUDecoder:
    table, dtype = vocabulary.table, compute_dtype(run.device)
    rows = np.flatnonzero(vocabulary.ordinary)
    words = [table.words[row] for row in rows.tolist()]
    run.begin([repr(recipe), repr(table.centre.tolist()), *words])
    run.reporter.say(f"Learning to spell {len(words):,} words from vectors of width {table.width}.")
    spellings = Sequences(map(vocabulary.alphabet.encode, words))
    decoder = GRUDecoder(recipe.shape, len(vocabulary.alphabet), table.width).to(run.device)
    initialise(decoder, run.rng)

    def loss(indices: np.ndarray, rng: torch.Generator) -> Tensor:
        vectors = table.vectors(rows[indices]).to(run.device)
        if recipe.noise and decoder.training:
            vectors += recipe.noise * gaussian(rng, *vectors.shape)
        noise = training_noise(len(indices), exact=0.35, blind=0.15, rng=rng) if recipe.shape.dial else 0.0
        batch, blurred = spellings.batch(indices, run.device), blur(vectors, noise, rng).to(dtype)
        return decoder.loss(batch, blurred, noise, dropout_rate=recipe.dropout * decoder.training, rng=rng)

    learning = Learning(recipe.rate, recipe.weight_decay)
    batch_size = min(max(len(words) // 50, 16), 256)
    run.fit("decoder", Fitting(decoder, loss, split(len(words), run.options.seed), batch_size, learning))
    return decoder.cpu()
