from dataclasses import replace

import numpy as np
import pytest
import torch

import unembed
from unembed import UnembedError
from unembed.decoders.gru import GRUDecoder
from unembed.encoders.expansion import expand
from unembed.encoders.gru import CombineSkip, EncoderShape
from unembed.encoders.vector_files import WordVectors
from unembed.layers.basic import initialise
from unembed.runtime.device import seeded
from unembed.sentences.recipes import PRESETS
from unembed.sentences.skip_thought import middles
from unembed.text.corpus import read_corpus
from unembed.text.tokenisers import UNKNOWN, learn_words

ANIMALS = ["cat", "dog", "owl", "fox"]


@pytest.fixture(scope="module")
def story():
    """Each sentence is about the animal after the one before it."""
    rng = np.random.default_rng(0)
    verbs, places = ["runs", "sits", "eats", "naps", "digs"], ["here", "there", "outside", "alone", "today"]
    return [f"The {ANIMALS[i % 4]} {rng.choice(verbs)} {rng.choice(places)}." for i in range(600)]


@pytest.fixture(scope="module")
def folder(story, tmp_path_factory):
    small = PRESETS["paper-small"]
    tiny = replace(
        small,
        encoder=EncoderShape("combine-skip", 16, 32, 64),
        decoder=replace(small.decoder, embedding=16, hidden=48),
        gan=replace(
            small.gan, shape=replace(small.gan.shape, hidden=32), rate=1e-3, generator_steps=1, discriminator_steps=2
        ),
        batch_size=32,
        learning=replace(small.learning, rate=1e-2),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PRESETS, "paper-small", tiny)
        patch.setattr("unembed.runtime.loop.MOST_CHECKS", 6)
        folder = tmp_path_factory.mktemp("paper")
        unembed.train(story, folder, preset="paper-small")
        patch.setattr("unembed.generators.gan.Adversarial.steps_per_check", 5)
        yield folder


def test_the_preset_has_the_papers_sizes():
    paper = PRESETS["paper"]
    with torch.device("meta"):
        encoder, decoder = CombineSkip(paper.encoder, 100), GRUDecoder(paper.decoder, 100, paper.encoder.width)
    assert [tuple(gru.u.shape) for gru in (*encoder.uni.grus, *encoder.bi.grus)] == [(2400, 2400), *[(1200, 1200)] * 2]
    assert encoder.uni.embedding.table.shape == decoder.embedding.table.shape == (100, 620)
    assert decoder.to_gates.weight.shape == (3 * 1600, 4800)
    assert decoder.to_state is None
    assert (paper.batch_size, paper.learning.muon) == (16, False)
    assert (paper.gan.generator_steps, paper.gan.discriminator_steps) == (2, 1)


def test_neighbours_cross_no_document_end_and_no_long_sentence():
    lines = ["a", "b", "c", "", "d", "e", "", "f", "g", "word " * 30, "h", "i", "j", "k"]
    corpus = read_corpus(lines)
    assert [corpus.sentences[row] for row in middles(corpus)] == ["b", "i", "j"]


def test_samples_follow_the_sentence_given(folder):
    model = unembed.load(folder)
    hits = []
    for animal, following in zip(ANIMALS, [*ANIMALS[1:], ANIMALS[0]], strict=True):
        samples = model.sample(50, after=f"The {animal} naps here.", allow_copies=True, seed=0)
        hits += [following in text for text in samples]
    assert np.mean(hits) > 0.45  # By chance it would be 0.25.


def test_no_unknown_token_is_written(folder):
    model = unembed.load(folder)
    assert not any("<unk>" in text for text in model.sample(300, temperature=5, allow_copies=True, seed=0))
    with pytest.raises(UnembedError, match="lacks"):
        model.sample(prefix="The zebra")


def test_an_encoder_is_reused_unchanged(folder, sentences):
    reused = unembed.train(sentences, encoder=folder, preset="paper-small")
    np.testing.assert_array_equal(reused.encode("The owl naps."), unembed.load(folder).encode("The owl naps."))


def test_unordered_text_cannot_train_skip_thoughts(sentences):
    with pytest.raises(UnembedError, match="needs running text"):
        unembed.train([line for text in sentences for line in (text, "")], preset="paper-small")


def test_expansion_recovers_a_linear_map():
    known = [f"w{i}" for i in range(40)]
    tokeniser = learn_words(known * 3, 100, exact=False)
    network = CombineSkip(EncoderShape("combine-skip", 6, 8, 16), len(tokeniser))
    initialise(network, seeded(0))
    rng = np.random.default_rng(0)
    vectors, matrix = rng.normal(size=(42, 10)).astype("f"), rng.normal(size=(10, 6)).astype("f")
    embeddings = torch.from_numpy(vectors @ matrix + 0.5)
    network.uni.embedding.table.data[[tokens[0] for tokens in tokeniser.encode(known)]] = embeddings[:40]

    source = WordVectors([*known, "Zebra", "unused"], vectors)
    wider, expanded = expand(tokeniser, network, source, ["w1 zebra quagga"])
    zebra, quagga, unused = next(wider.encode(["ZEBRA quagga unused"]))
    assert quagga == unused == UNKNOWN
    torch.testing.assert_close(expanded.uni.embedding.table[zebra], embeddings[40], atol=1e-4, rtol=0)
    assert len(expanded.bi.embedding.table) == len(wider) == len(network.bi.embedding.table) + 1
