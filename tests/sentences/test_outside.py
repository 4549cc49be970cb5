"""Models that read another encoder's vectors."""

import numpy as np
import pytest

import unembed
from unembed import UnembedError
from unembed.text.copies import identity


@pytest.fixture(scope="module")
def model(sentences, tiny_encoder, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("unembed.runtime.loop.MOST_CHECKS", 3)
        patch.setattr("unembed.generators.gan.Adversarial.steps_per_check", 5)
        unembed.train(sentences, folder := tmp_path_factory.mktemp("outside"), encoder=tiny_encoder)
    return unembed.load(folder)


@pytest.fixture(scope="module")
def unseen(sentences):
    return [text for text in (s.replace("A dog", "Our neighbour") for s in sentences) if text not in sentences][:30]


def exact(found, texts):
    return np.mean([identity(a) == identity(b) for a, b in zip(found, texts, strict=True)])


def test_effort_never_loses_ground_and_cosines_are_true(model, unseen):
    vectors = model.encode(unseen)
    results = [model.decode(vectors, effort=effort, beam=1) for effort in (0, 1, 3, 6)]
    cosines = np.array([[text.cosine for text in found] for found in results])
    assert (np.diff(cosines, axis=0) >= 0).all()
    assert exact(results[0], unseen) < exact(results[-1], unseen) > 0.9
    again = model.encode(results[0])
    assert cosines[0] == pytest.approx(
        (again * vectors).sum(1) / np.linalg.norm(again, axis=1) / np.linalg.norm(vectors, axis=1), abs=1e-3
    )


def test_the_length_of_a_vector_does_not_matter(model, unseen):
    vectors = model.encode(unseen)
    assert model.decode(vectors / 64, effort=0) == model.decode(vectors, effort=0)


def test_strangers_are_refused_but_means_are_read(model, unseen):
    vectors = model.encode(unseen)
    assert model.decode(vectors.mean(0), effort=1)[0].cosine > 0.8
    with pytest.raises(UnembedError, match="evidently do not come from"):
        model.decode(np.random.default_rng(0).normal(size=vectors.shape))
    with pytest.raises(UnembedError, match="Vector 2 holds NaN, only zeros"):
        model.decode([vectors[0], 0 * vectors[0]])


def test_given_vectors_follow_their_texts_past_repeats_and_left_out_rows(model, sentences, unseen, short_training):
    texts = ["x" * 2000, sentences[5], *sentences]
    blind = unembed.train(texts, vectors=model.encode(texts))
    found = blind.decode(model.encode(unseen))
    assert exact(found, unseen) > 0.3
    assert found[0].cosine is None
    assert len(blind.sample(5, seed=0)) == 5
    with pytest.raises(UnembedError, match="has no encoder"):
        blind.vary(sentences[0])


def test_vectors_that_do_not_fit_are_refused(model, sentences, tiny_encoder):
    vectors = model.encode(sentences)
    with pytest.raises(UnembedError, match="399 vectors for 400 texts"):
        unembed.train(sentences, vectors=vectors[1:])
    with pytest.raises(UnembedError, match=r"not what \S+ gives"):
        unembed.train(sentences, vectors=vectors[::-1], encoder=tiny_encoder)
    with pytest.raises(UnembedError, match="all point the same way"):
        unembed.train(sentences, vectors=np.ones_like(vectors))
