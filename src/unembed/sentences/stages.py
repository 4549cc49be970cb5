"""The stages of training a sentence model, other than skip-thought."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from unembed.decoders.dial import blur, training_noise
from unembed.decoders.gru import DecoderShape, GRUDecoder
from unembed.decoders.language_model import AdaptedDecoder, AdapterShape, load_language_model
from unembed.decoders.protocol import NO_LABEL
from unembed.encoders.gru import AutoEncoder
from unembed.generators.gan import Adversarial
from unembed.generators.variants import Variant
from unembed.layers.basic import initialise
from unembed.layers.ragged import Ragged, Sequences
from unembed.runtime.device import compute_dtype, seeded, uniform
from unembed.runtime.hub import Base
from unembed.runtime.loop import Run
from unembed.runtime.tasks import Fitting, split
from unembed.sentences.decoding import Cues, Search, TextDecoder
from unembed.sentences.encoding import OutsideEncoder, TextEncoder
from unembed.sentences.examples import Examples
from unembed.sentences.recipes import Recipe
from unembed.sentences.warm_start import start_from_meanings, warm_start
from unembed.text.tokenisers import Tokeniser, learn_subwords, learn_words

TOKENS_A_ROW = 16  # Where sentences are longer a batch has fewer, which keeps steps short and memory small.
PAPER_MAX_WORDS = 100


def _learn_tokens(examples: Examples, recipe: Recipe) -> Tokeniser:
    if recipe.decoder.dial:
        return learn_subwords(examples.texts, recipe.vocabulary)
    return learn_words(examples.texts, recipe.vocabulary, exact=True)


def _new_gru(examples: Examples, recipe: Recipe, tokeniser: Tokeniser, width: int, run: Run) -> GRUDecoder:
    assert isinstance(recipe.decoder, DecoderShape)
    return GRUDecoder(replace(recipe.decoder, labels=len(examples.label_counts)), len(tokeniser), width).to(run.device)


@dataclass
class _Teaching:
    """A decoder's training by teacher forcing."""

    examples: Examples
    tokeniser: Tokeniser
    decoder: GRUDecoder | AdaptedDecoder
    recipe: Recipe
    run: Run

    def fit(
        self, name: str, module: nn.Module, vectors_of: Callable[[np.ndarray, Ragged], Tensor], share: float
    ) -> TextDecoder:
        recipe, run, decoder = self.recipe, self.run, self.decoder
        sequences = Sequences(self.tokeniser.encode(self.examples.texts))
        labels = torch.as_tensor(self.examples.labels, device=run.device)

        def loss(rows: np.ndarray, rng: torch.Generator) -> Tensor:
            batch = sequences.batch(rows, run.device)
            noise = (
                training_noise(len(rows), recipe.exact, recipe.blind, rng, recipe.skew) if decoder.shape.dial else 0.0
            )
            vectors = blur(vectors_of(rows, batch), noise, rng)
            # `decode` and `walk` know no label, so it is often hidden, most of all where the vector is clean.
            hidden = uniform(rng, len(rows), 1) < 0.7 - 0.6 * noise
            told = labels[rows].masked_fill(hidden[:, 0], NO_LABEL)
            return decoder.loss(batch, vectors, noise, told, recipe.dropout * module.training, rng)

        most = max(int(TOKENS_A_ROW * max(recipe.batch_size, 192) / sequences.lengths.mean()), 8)
        examples = split(len(sequences), run.options.seed)
        if isinstance(decoder, AdaptedDecoder):  # It reads a few hundred tokens a second, so a check must be small.
            most, examples = max(most // 8, 2), (examples[0], examples[1][:192])
        run.fit(name, Fitting(module, loss, examples, min(recipe.batch_size, most), recipe.learning), share)
        longest = int(sequences.lengths.max()) if decoder.shape.dial else PAPER_MAX_WORDS
        return TextDecoder(self.tokeniser, decoder, longest)


def fit_autoencoder(examples: Examples, recipe: Recipe, run: Run, share: float) -> tuple[TextEncoder, TextDecoder]:
    """Train an encoder and a decoder together to reproduce each text."""
    tokeniser, dtype = _learn_tokens(examples, recipe), compute_dtype(run.device)
    decoder = _new_gru(examples, recipe, tokeniser, recipe.encoder.width, run)
    encoder = AutoEncoder(recipe.encoder, len(tokeniser)).to(run.device)
    encoder.embedding = decoder.embedding
    both = nn.ModuleList([encoder, decoder])
    initialise(both, run.rng)
    if recipe.warm:
        run.reporter.say("Starting from the bundled English weights.")
        warm_start(encoder, decoder, tokeniser)
    teaching = _Teaching(examples, tokeniser, decoder, recipe, run)
    return TextEncoder(tokeniser, encoder), teaching.fit("autoencoder", both, lambda _, b: encoder(b, dtype), share)


def fit_decoder(
    examples: Examples, vectors: Tensor, recipe: Recipe, run: Run, share: float, outside: OutsideEncoder | None = None
) -> TextDecoder:
    """Train a GRU to write each text from a vector that is already fixed."""
    tokeniser = _learn_tokens(examples, recipe)
    decoder = _new_gru(examples, recipe, tokeniser, vectors.shape[1], run)
    initialise(decoder, run.rng)
    if outside and outside.at_hand:
        start_from_meanings(decoder, outside.standardise(outside.encode([*map(str.strip, tokeniser.spellings)])))
    teaching = _Teaching(examples, tokeniser, decoder, recipe, run)
    return teaching.fit("decoder", decoder, lambda rows, _: vectors[rows], share)


def fit_adapter(examples: Examples, vectors: Tensor, base: Base, recipe: Recipe, run: Run, share: float) -> TextDecoder:
    """Adapt a pretrained language model to write each text from its vector."""
    assert isinstance(recipe.decoder, AdapterShape)
    model, tokeniser = load_language_model(base, run.device)
    shape = replace(recipe.decoder, labels=len(examples.label_counts))
    decoder = AdaptedDecoder(shape, model, len(tokeniser), vectors.shape[1])
    decoder.initialise(Sequences(tokeniser.encode(examples.texts)), vectors, run.rng)
    teaching = _Teaching(examples, tokeniser, decoder, recipe, run)
    return replace(teaching.fit("decoder", decoder, lambda rows, _: vectors[rows], share), base=base)


def fit_gan(
    vectors: Tensor,
    before: np.ndarray,
    decoder: TextDecoder,
    variant: Variant,
    recipe: Recipe,
    run: Run,
    share: float = 1.0,
) -> Adversarial:
    """Train a GAN over the vectors in `share` of the time left. It is conditional if any row has one `before` it."""

    def describe(generated: Tensor) -> list[str]:
        rng = seeded(0, run.device)
        cues = Cues(blur(generated, recipe.noise, rng), recipe.noise, np.full(len(generated), NO_LABEL))
        return decoder.decode(cues, Search(recipe.temperature), rng)

    gan = replace(recipe.gan, shape=replace(recipe.gan.shape, conditional=bool((before >= 0).any())))
    examples = split(len(vectors), run.options.seed)
    task = Adversarial(gan, variant, vectors, torch.as_tensor(before, device=run.device), examples, describe, run.rng)
    run.fit("generator", task, share)
    return task
