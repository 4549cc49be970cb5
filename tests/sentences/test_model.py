import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import unembed
from unembed import UnembedError


@pytest.fixture(scope="module")
def model(sentence_folder):
    return unembed.load(sentence_folder)


def squeezed(text):
    return "".join(text.lower().split())


def test_samples_are_new_distinct_and_of_the_language(model, sentences):
    samples = model.sample(200, seed=0)
    assert len(set(map(squeezed, samples)) - set(map(squeezed, sentences))) == 200
    words = {word for text in sentences for word in text.split()}
    assert np.mean([words.issuperset(text.split()) and text[0].isupper() for text in samples]) > 0.9


def test_raw_output_has_copies(model, sentences):
    assert set(model.sample(200, allow_copies=True, seed=0)) & set(sentences)


def test_vectors_carry_unseen_sentences(model, sentences):
    unseen = [text for text in (s.replace("The cat", "Zoë") for s in sentences) if text not in sentences]
    vectors = model.encode(unseen)
    assert vectors.shape == (len(unseen), model.width)
    assert np.mean([a == b for a, b in zip(model.decode(vectors), unseen, strict=True)]) > 0.9
    assert model.decode(model.encode(unseen[0])[0]) == model.decode(vectors[:1])


def test_nothing_in_gives_nothing_out(model):
    assert model.decode(model.encode([])) == []


@pytest.mark.parametrize("options", [{}, {"beam": 3}, {"top_p": 0.8, "temperature": 1.2}])
def test_a_prefix_holds(model, options):
    assert all(text.startswith("My aunt hides") for text in model.sample(5, prefix="My aunt hides", seed=0, **options))


def test_seeds_repeat_across_threads(model):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda seed: model.sample(30, seed=seed), [1, 2, 1, 2]))
    assert results[0] == results[2] != results[1] == results[3]


def test_an_impossible_request_ends_with_the_count(model):
    with pytest.raises(UnembedError, match=r"Found only [\d,]+ of 100,000"):
        model.sample(100_000, temperature=0, prefix="Zoë sees a tree")


def test_training_repeats_and_touches_no_global_state(sentences, short_training, monkeypatch):
    monkeypatch.setattr("unembed.runtime.loop.MOST_CHECKS", 1)
    before = torch.get_rng_state(), np.random.get_state()[1].copy(), random.getstate()
    first, second = (
        unembed.train(sentences, seed=5, pretrained=False).sample(5, allow_copies=True, seed=1) for _ in range(2)
    )
    assert first == second
    assert torch.equal(before[0], torch.get_rng_state())
    assert (before[1] == np.random.get_state()[1]).all()
    assert before[2] == random.getstate()


def test_saving_changes_nothing_and_stores_no_text(model, sentences, tmp_path):
    model.save(tmp_path)
    assert unembed.load(tmp_path).sample(20, seed=3) == model.sample(20, seed=3)
    content = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert not any(text.encode() in content for text in sentences[:50])


def test_huge_sizes_in_a_config_are_refused(sentence_folder, tmp_path):
    config = shutil.copytree(sentence_folder, tmp_path / "model") / "config.json"
    edited = json.loads(config.read_text())
    edited["settings"]["decoder"]["hidden"] = 10**7
    config.write_text(json.dumps(edited))
    with pytest.raises(UnembedError, match="damaged"):
        unembed.load(config.parent)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.decode(np.zeros((2, 7))), "width 7, but this model's have width 256"),
        (lambda m: m.decode(np.full((2, 256), np.nan)), "Vector 1 holds NaN"),
        (lambda m: m.decode(["text"]), "not an array of numbers"),
        (lambda m: m.encode("x" * 20_000), "over 10,000 characters"),
        (lambda m: m.sample(0), "-n is 0"),
        (lambda m: m.sample(temperature=float("nan")), "--temperature is nan"),
        (lambda m: m.sample(after="Hello."), "what follows what"),
        (lambda m: m.sample(prefix="word " * 50), "Shorten it"),
        (lambda m: unembed.train(["a b", "c d"]), "2 distinct sentences"),
    ],
)
def test_bad_input_is_named(model, call, message):
    with pytest.raises(UnembedError, match=message):
        call(model)


def test_length_bounds(model):
    assert {len(text.split()) for text in model.sample(30, min_length=7, max_length=7, seed=0)} == {7}


def shared_words(a, b):
    return len(set(a.split()) & set(b.split()))


def test_variations_are_new_and_stray_with_distance(model, sentences):
    near, far = (model.vary_each(sentences[:20], 3, distance=distance, seed=0) for distance in (0, 1))
    assert len({text for texts in near for text in texts} - set(sentences)) == 60
    kept = [
        np.mean([shared_words(a, b) for a, texts in zip(sentences, r, strict=False) for b in texts])
        for r in (near, far)
    ]
    assert kept[0] > kept[1] + 0.5


def test_a_walk_goes_from_one_text_to_the_other(model):
    start, end = "The cat sees the boat today.", "Our neighbour paints two birds for fun."
    path = model.walk(start, end, 6, seed=0)
    assert len({start, end, *path}) == 8
    assert shared_words(path[0], start) > shared_words(path[0], end)
    assert shared_words(path[-1], end) > shared_words(path[-1], start)
