"""The decoder for all-MiniLM-L6-v2 that comes with the package."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import unembed
from unembed.runtime.device import seeded
from unembed.sentences.attuning import attuned
from unembed.sentences.model import BUNDLED
from unembed.text.copies import identity

TEXTS = ["How do I change my password?", "The children are feeding a horse.", "My parcel was delivered late."]


def test_it_fits_its_allowance():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 25_000_000


def test_vectors_are_read_back_even_rounded_to_a_byte():
    vectors = unembed.encode(TEXTS)
    found = unembed.decode((vectors * 127 / abs(vectors).max()).round())
    assert [*map(identity, found)] == [*map(identity, TEXTS)]
    assert min(text.cosine for text in found) > 0.999


def test_vectors_from_elsewhere_are_refused():
    with pytest.raises(unembed.UnembedError, match="do not come from sentence-transformers/all-MiniLM-L6-v2"):
        unembed.decode(np.roll(unembed.encode(TEXTS), 1, axis=1))


def test_rewordings_keep_their_labels_and_stray_with_distance():
    labels, vectors = ["account", "animals", "post"], unembed.encode(TEXTS)
    near, far = (unembed.vary_each(TEXTS, 3, labels=labels, distance=distance, seed=0) for distance in (0, 1))
    assert len({identity(text) for texts in [*near, TEXTS] for text in texts}) == 12
    for number, texts in enumerate(near):
        assert {text.label for text in texts} == {labels[number]}
        assert (unembed.encode(texts) @ vectors.T).argmax(1).tolist() == [number] * 3
    cosines = [np.mean([text.cosine for texts in found for text in texts]) for found in (near, far)]
    assert cosines[0] > max(cosines[1], 0.8)


def test_a_walk_leaves_one_text_and_nears_the_other():
    ends = unembed.encode(TEXTS[:2])
    assert np.sign(unembed.encode(unembed.walk(*TEXTS[:2], 4, seed=0)) @ (ends[1] - ends[0]))[[0, -1]].tolist() == [
        -1,
        1,
    ]


def test_a_copy_of_the_decoder_learns_the_wording_of_many_texts(sentences):
    parts, unseen = unembed.SentenceModel.bundled().parts, sentences[64:96]
    vectors = parts.encoder.standardise(parts.encoder.encode(unseen))
    before = np.mean(parts.decoder.log_probabilities(unseen, vectors, 0.5))
    with torch.inference_mode():
        tuned = attuned(parts, sentences[:64], np.zeros(64, int), seeded(0))
    assert np.mean(tuned.decoder.log_probabilities(unseen, vectors, 0.5)) > before + 5
    assert np.mean(replace(parts.decoder).log_probabilities(unseen, vectors, 0.5)) == before
    assert attuned(parts, sentences[:10] * 10, np.zeros(100, int), seeded(0)) is parts
