"""The stages of training a sentence model, other than skip-thought."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from unembed.decoders.dial import blur, training_noise
from unembed.decoders.gru import NO_LABEL, GRUDecoder
from unembed.encoders.gru import AutoEncoder
from unembed.generators.gan import Adversarial
from unembed.generators.variants import Variant
from unembed.layers.basic import initialise
from unembed.layers.ragged import Ragged, Sequences
from unembed.runtime.device import compute_dtype, seeded, uniform
from unembed.runtime.loop import Run
from unembed.runtime.tasks import Fitting, split
from unembed.sentences.coders import Cues, Search, TextDecoder, TextEncoder
from unembed.sentences.examples import Examples
from unembed.sentences.recipes import Recipe
from unembed.sentences.warm_start import warm_start
from unembed.text.tokenisers import Tokeniser, learn_subwords, learn_words

TOKENS_A_BATCH = 3072  # at most, on average; it keeps steps short and memory small where sentences are long
PAPER_MAX_WORDS = 100


class _Teaching:
    """A new decoder, and its training by teacher forcing."""

    def __init__(self, examples: Examples, width: int, recipe: Recipe, run: Run) -> None:
        self.examples, self.recipe, self.run = examples, recipe, run
        self.tokeniser: Tokeniser = (
            learn_subwords(examples.texts, recipe.vocabulary)
            if recipe.decoder.dial
            else learn_words(examples.texts, recipe.vocabulary, exact=True)
        )
        shape = replace(recipe.decoder, labels=len(examples.label_counts))
        self.decoder = GRUDecoder(shape, len(self.tokeniser), width).to(run.device)

    def fit(
        self, name: str, module: nn.Module, vectors_of: Callable[[np.ndarray, Ragged], Tensor], share: float
    ) -> TextDecoder:
        recipe, run, decoder = self.recipe, self.run, self.decoder
        sequences = Sequences(self.tokeniser.encode(self.examples.texts))
        labels = torch.as_tensor(self.examples.labels, device=run.device)

        def loss(rows: np.ndarray, rng: torch.Generator) -> Tensor:
            batch, learning = sequences.batch(rows, run.device), module.training
            # Validation is at the noise that sampling uses, which is where a decoder overfits first.
            dialled = learning and decoder.shape.dial
            noise = training_noise(len(rows), exact=0.2, blind=0.1, rng=rng) if dialled else recipe.noise
            vectors = blur(vectors_of(rows, batch), noise, rng)
            # `decode` and `walk` know no label, so it is often hidden, most of all where the vector is clean.
            hidden = uniform(rng, len(rows), 1) < (0.7 - 0.6 * noise) * learning
            told = labels[rows].masked_fill(hidden[:, 0], NO_LABEL)
            return decoder.loss(batch, vectors, noise, told, recipe.dropout * learning, rng)

        batch_size = min(recipe.batch_size, max(int(TOKENS_A_BATCH / sequences.lengths.mean()), 8))
        run.fit(
            name, Fitting(module, loss, split(len(sequences), run.options.seed), batch_size, recipe.learning), share
        )
        return TextDecoder(
            self.tokeniser, decoder, int(sequences.lengths.max()) if decoder.shape.dial else PAPER_MAX_WORDS
        )


def fit_autoencoder(examples: Examples, recipe: Recipe, run: Run, share: float) -> tuple[TextEncoder, TextDecoder]:
    """Train an encoder and a decoder together to reproduce each text."""
    teaching, dtype = _Teaching(examples, recipe.encoder.width, recipe, run), compute_dtype(run.device)
    encoder = AutoEncoder(recipe.encoder, len(teaching.tokeniser)).to(run.device)
    encoder.embedding = teaching.decoder.embedding
    both = nn.ModuleList([encoder, teaching.decoder])
    initialise(both, run.rng)
    if recipe.warm:
        run.reporter.say("Starting from the bundled English weights.")
        warm_start(encoder, teaching.decoder, teaching.tokeniser)
    decoder = teaching.fit("autoencoder", both, lambda _, batch: encoder(batch, dtype), share)
    return TextEncoder(teaching.tokeniser, encoder), decoder


def fit_decoder(examples: Examples, vectors: Tensor, recipe: Recipe, run: Run, share: float) -> TextDecoder:
    """Train a decoder to write each text from a vector that is already fixed."""
    teaching = _Teaching(examples, vectors.shape[1], recipe, run)
    initialise(teaching.decoder, run.rng)
    return teaching.fit("decoder", teaching.decoder, lambda rows, _: vectors[rows], share)


def fit_gan(
    vectors: Tensor, before: np.ndarray, decoder: TextDecoder, variant: Variant, recipe: Recipe, run: Run
) -> Adversarial:
    """Train a GAN over the vectors in all the time left. It is conditional if any row has one `before` it."""

    def describe(generated: Tensor) -> list[str]:
        rng = seeded(0, run.device)
        cues = Cues(blur(generated, recipe.noise, rng), recipe.noise, np.full(len(generated), NO_LABEL))
        return decoder.decode(cues, Search(recipe.temperature), rng)

    gan = replace(recipe.gan, shape=replace(recipe.gan.shape, conditional=bool((before >= 0).any())))
    examples = split(len(vectors), run.options.seed)
    task = Adversarial(gan, variant, vectors, torch.as_tensor(before, device=run.device), examples, describe, run.rng)
    run.fit("generator", task)
    return task
