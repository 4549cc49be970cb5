"""From a corpus to a sentence model: encoder, decoder, then generator."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor

from unembed.encoders.expansion import expand
from unembed.encoders.gru import CombineSkip
from unembed.encoders.vector_files import read_word_vectors
from unembed.errors import UnembedError, check_choice
from unembed.generators.diagnostics import COLLAPSED_BELOW
from unembed.generators.variants import Variant
from unembed.layers.ragged import Sequences
from unembed.runtime.device import compute_dtype
from unembed.runtime.loop import Run
from unembed.runtime.tasks import split
from unembed.sentences.coders import TextDecoder, TextEncoder
from unembed.sentences.examples import Examples
from unembed.sentences.labels import Labels
from unembed.sentences.model import SentenceModel
from unembed.sentences.recipes import PRESETS, Recipe, default_recipe
from unembed.sentences.skip_thought import fit_skip_thoughts
from unembed.sentences.stages import fit_autoencoder, fit_decoder, fit_gan
from unembed.sentences.storage import Parts
from unembed.sentences.summary import summary
from unembed.sentences.warm_start import is_english
from unembed.text.copies import Memory
from unembed.text.corpus import Corpus

MOST_GAN_VECTORS = 60_000
EXPANSION_WORDS = 200_000  # rows read from a word-vector file


@dataclass(frozen=True)
class Choices:
    """The options of `unembed.train` that shape the model."""

    preset: str | None
    generator: str
    encoder: Path | None
    word_vectors: str | Path | None
    pretrained: bool


def fit_model(corpus: Corpus, choices: Choices, run: Run) -> SentenceModel:
    variant, examples = Variant.named(choices.generator), Examples.of(corpus, labelled=not choices.preset)
    if choices.preset:
        check_choice("preset", choices.preset, PRESETS)
        recipe = PRESETS[choices.preset]
    else:
        warm = choices.pretrained and not choices.encoder and is_english(examples.texts)
        recipe = default_recipe(len(examples.texts), warm)
    run.begin([repr((recipe, choices)), *examples.corpus.sentences, *(corpus.labels or ())])
    run.reporter.say(corpus.summary())
    if examples.disguised:
        run.reporter.say(f"Swapped addresses, long numbers or keys for random ones in {examples.disguised:,} of them.")
    memory = Memory.of(examples.texts)

    encoder, decoder, rows, vectors = _fit_coders(examples, recipe, choices, run)
    tokens = Sequences(decoder.tokeniser.encode(examples.texts[row] for row in rows))
    labels = Labels.fit(examples.label_counts, examples.labels[rows], vectors, tokens, len(decoder.tokeniser))
    if labels.counts:  # One GAN learns what is left of the vectors when each label's own place is taken out.
        vectors -= labels.offsets[examples.labels[rows]].to(vectors)
    before = examples.before if choices.preset else np.full(len(rows), -1)
    gan = fit_gan(vectors, before, decoder, variant, recipe, run)
    if (spread := gan.spread()) < COLLAPSED_BELOW:
        run.reporter.say(f"The generator has collapsed (spread {spread:.2f}). Train longer, or use wgan-gp.")

    saved = Parts(encoder, decoder, gan.generator, labels, memory, recipe.temperature, recipe.noise).store()
    run.finish(saved)
    model = SentenceModel(Parts.restore(saved, run.device))  # so that it behaves exactly as it will when loaded
    if run.options.progress:
        held_out = split(len(examples.texts), run.options.seed)[1]
        run.reporter.say("\n".join(summary(model, [examples.texts[row] for row in held_out])))
    return model


def _fit_coders(
    examples: Examples, recipe: Recipe, choices: Choices, run: Run
) -> tuple[TextEncoder, TextDecoder, np.ndarray, Tensor]:
    """Return the encoder, the decoder, some rows of the examples, and their vectors."""
    texts, dtype = examples.texts, compute_dtype(run.device)
    reused = choices.encoder and SentenceModel.load(choices.encoder, device=run.options.device).parts.encoder
    if choices.word_vectors and not (isinstance(reused.network, CombineSkip) if reused else choices.preset):
        raise UnembedError("--word-vectors expands a skip-thought encoder. Add a paper preset, or leave it out.")
    if not (reused or choices.preset):
        encoder, decoder = fit_autoencoder(examples, recipe, run, share=0.93)
        rows = np.linspace(0, len(texts) - 1, min(len(texts), MOST_GAN_VECTORS)).round().astype(int)
        return encoder, decoder, rows, encoder.encode([texts[row] for row in rows], dtype)
    source = choices.word_vectors and read_word_vectors(choices.word_vectors, limit=EXPANSION_WORDS)
    encoder = reused or fit_skip_thoughts(examples.corpus, recipe, run, share=0.45)
    if source and isinstance(encoder.network, CombineSkip):
        encoder = TextEncoder(*expand(encoder.tokeniser, encoder.network, source, texts))
    vectors = encoder.encode(texts, dtype)
    return encoder, fit_decoder(examples, vectors, recipe, run, share=0.7), np.arange(len(texts)), vectors
