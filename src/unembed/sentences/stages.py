"""The stages of training a sentence model, other than skip-thought."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from unembed.decoders.dial import blur, training_noise
from unembed.decoders.gru import GRUDecoder
from unembed.encoders.gru import AutoEncoder
from unembed.generators.gan import Adversarial
from unembed.generators.variants import Variant
from unembed.layers.basic import initialise
from unembed.layers.ragged import Ragged, Sequences
from unembed.runtime.device import compute_dtype, seeded
from unembed.runtime.loop import Run
from unembed.runtime.tasks import Fitting, split
from unembed.sentences.coders import Search, TextDecoder, TextEncoder
from unembed.sentences.recipes import Recipe
from unembed.text.tokenisers import learn_subwords, learn_words

TOKENS_A_BATCH = 3072  # at most, on average; it keeps steps short and memory small where sentences are long
PAPER_MAX_WORDS = 100


def _fit_teacher_forced(
    name: str,
    module: nn.Module,
    decoder: GRUDecoder,
    vectors_of: Callable[[np.ndarray, Ragged], Tensor],
    sequences: Sequences,
    recipe: Recipe,
    run: Run,
    share: float,
) -> None:
    initialise(module.to(run.device), run.rng)

    def loss(indices: np.ndarray, rng: torch.Generator) -> Tensor:
        batch = sequences.batch(indices, run.device)
        noise = training_noise(len(indices), exact=0.3, blind=0.1, rng=rng) if decoder.shape.dial else 0.0
        vectors = blur(vectors_of(indices, batch), noise, rng)
        return decoder.loss(batch, vectors, noise, recipe.dropout if module.training else 0.0, rng)

    batch_size = min(recipe.batch_size, max(int(TOKENS_A_BATCH / sequences.lengths.mean()), 8))
    run.fit(
        name,
        Fitting(module, loss, split(len(sequences), run.options.seed), batch_size, recipe.learning),
        share,
    )


def fit_autoencoder(texts: Sequence[str], recipe: Recipe, run: Run, share: float) -> tuple[TextEncoder, TextDecoder]:
    """Train an encoder and a decoder together to reproduce each text."""
    tokeniser = learn_subwords(texts, recipe.vocabulary)
    sequences, dtype = Sequences(tokeniser.encode(texts)), compute_dtype(run.device)
    encoder = AutoEncoder(recipe.encoder, len(tokeniser))
    decoder = GRUDecoder(recipe.decoder, len(tokeniser), recipe.encoder.width)
    encoder.embedding = decoder.embedding
    both = nn.ModuleList([encoder, decoder])
    _fit_teacher_forced(
        "autoencoder", both, decoder, lambda _, batch: encoder(batch, dtype), sequences, recipe, run, share
    )
    return TextEncoder(tokeniser, encoder), TextDecoder(tokeniser, decoder, int(sequences.lengths.max()))


def fit_decoder(texts: Sequence[str], vectors: Tensor, recipe: Recipe, run: Run, share: float) -> TextDecoder:
    """Train a decoder to write each text from a vector that is already fixed."""
    if recipe.decoder.dial:
        tokeniser = learn_subwords(texts, recipe.vocabulary)
    else:
        tokeniser = learn_words(texts, recipe.vocabulary, exact=True)
    sequences = Sequences(tokeniser.encode(texts))
    decoder = GRUDecoder(recipe.decoder, len(tokeniser), vectors.shape[1])
    _fit_teacher_forced("decoder", decoder, decoder, lambda rows, _: vectors[rows], sequences, recipe, run, share)
    return TextDecoder(tokeniser, decoder, int(sequences.lengths.max()) if recipe.decoder.dial else PAPER_MAX_WORDS)


def fit_gan(
    vectors: Tensor, before: np.ndarray, decoder: TextDecoder, variant: Variant, recipe: Recipe, run: Run
) -> Adversarial:
    """Train a GAN over the vectors in all the time left. It is conditional if any row has one `before` it."""

    def describe(generated: Tensor) -> list[str]:
        rng = seeded(0, run.device)
        return decoder.decode(blur(generated, recipe.noise, rng), Search(recipe.temperature, noise=recipe.noise), rng)

    gan = replace(recipe.gan, shape=replace(recipe.gan.shape, conditional=bool((before >= 0).any())))
    examples = split(len(vectors), run.options.seed)
    task = Adversarial(gan, variant, vectors, torch.as_tensor(before, device=run.device), examples, describe, run.rng)
    run.fit("generator", task)
    return task
