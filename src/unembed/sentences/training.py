"""From a corpus to a sentence model: encoder, decoder, then generator."""

from pathlib import Path

import numpy as np

from unembed.encoders.expansion import expand
from unembed.encoders.gru import CombineSkip
from unembed.encoders.vector_files import read_word_vectors
from unembed.errors import UnembedError, check_choice
from unembed.generators.diagnostics import COLLAPSED_BELOW
from unembed.generators.variants import Variant
from unembed.runtime.device import compute_dtype
from unembed.runtime.loop import Run
from unembed.sentences.coders import TextEncoder
from unembed.sentences.model import SentenceModel
from unembed.sentences.recipes import PRESETS, default_recipe
from unembed.sentences.skip_thought import fit_skip_thoughts
from unembed.sentences.stages import fit_autoencoder, fit_decoder, fit_gan
from unembed.sentences.storage import Parts
from unembed.text.copies import fingerprints
from unembed.text.corpus import Corpus

FEWEST_SENTENCES = 50
MOST_GAN_VECTORS = 60_000
EXPANSION_WORDS = 200_000  # rows read from a word-vector file


def fit_model(
    corpus: Corpus,
    run: Run,
    *,
    preset: str | None,
    generator: str,
    encoder_folder: Path | None,
    word_vectors: str | Path | None,
) -> SentenceModel:
    variant = Variant.named(generator)
    rows = {text: row for row, text in enumerate(dict.fromkeys(corpus.sentences))}
    texts = list(rows)
    if len(texts) < FEWEST_SENTENCES:
        raise UnembedError(
            f"The corpus has {len(texts)} distinct sentences, too few to learn from. "
            f"Give at least {FEWEST_SENTENCES}, and 2,000 or more for good text."
        )
    if preset:
        check_choice("preset", preset, PRESETS)
    recipe = PRESETS[preset] if preset else default_recipe(len(texts))
    encoder = SentenceModel.load(encoder_folder, device=run.options.device).parts.encoder if encoder_folder else None
    skip_thought = isinstance(encoder.network, CombineSkip) if encoder else bool(preset)
    if word_vectors and not skip_thought:
        raise UnembedError(
            "--word-vectors expands a skip-thought encoder. Use it with a paper preset, or leave it out."
        )
    expansion = read_word_vectors(word_vectors, limit=EXPANSION_WORDS) if word_vectors else None
    run.begin([repr((recipe, variant, encoder_folder, word_vectors)), *corpus.sentences])
    run.reporter.say(corpus.summary())

    dtype, before = compute_dtype(run.device), np.full(len(texts), -1)
    if encoder is None and not skip_thought:
        encoder, decoder = fit_autoencoder(texts, recipe, run, share=0.9)
        before = before[:MOST_GAN_VECTORS]
        chosen = np.linspace(0, len(texts) - 1, len(before)).astype(int)
        vectors = encoder.encode([texts[row] for row in chosen], dtype)
    else:
        encoder = encoder or fit_skip_thoughts(corpus, recipe, run, share=0.45)
        if expansion and isinstance(encoder.network, CombineSkip):
            encoder = TextEncoder(*expand(encoder.tokeniser, encoder.network, expansion, texts))
        vectors = encoder.encode(texts, dtype)
        decoder = fit_decoder(texts, vectors, recipe, run, share=0.7)
        if preset:
            before = preceding(corpus, rows)
    gan = fit_gan(vectors, before, decoder, variant, recipe, run)
    if (spread := gan.spread()) < COLLAPSED_BELOW:
        run.reporter.say(f"The generator has collapsed (spread {spread:.2f}). Train longer, or use wgan-gp.")
    seen = np.unique(fingerprints(texts))
    saved = Parts(encoder, decoder, gan.generator, seen, recipe.temperature, recipe.noise).store()
    run.finish(saved)
    return SentenceModel(Parts.restore(saved, run.device))  # so that it behaves exactly as it will when loaded


def preceding(corpus: Corpus, rows: dict[str, int]) -> np.ndarray:
    """For each distinct sentence, return the row of one that comes directly before it, or -1."""
    before = np.full(len(rows), -1)
    for place in np.flatnonzero(corpus.follows):
        before[rows[corpus.sentences[place]]] = rows[corpus.sentences[place - 1]]
    return before
