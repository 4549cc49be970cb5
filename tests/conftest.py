import itertools
import random

import numpy as np
import pytest

import unembed


@pytest.fixture(scope="session")
def sentences():
    """400 of the 1,728 sentences of a small language, with case, accents and punctuation."""
    slots = (
        ["The cat", "A dog", "My aunt", "Zoë", "The café owner", "Our neighbour"],
        ["sees", "likes", "paints", "follows", "hides", "draws"],
        ["the boat", "a tree", "some bread", "his hat", "the moon", "two birds"],
        ["today.", "again!", "at night.", "slowly.", "(twice).", "in Paris?", "for fun.", "now."],
    )
    return random.Random(0).sample([" ".join(words) for words in itertools.product(*slots)], 400)


def shorten(patch):
    """End training after a fixed number of steps, so that results do not depend on the machine's speed."""
    patch.setattr("unembed.runtime.loop.MOST_CHECKS", 6)
    patch.setattr("unembed.generators.gan.Adversarial.steps_per_check", 10)


@pytest.fixture
def short_training(monkeypatch):
    shorten(monkeypatch)


@pytest.fixture(scope="session")
def sentence_folder(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "sentences"
    with pytest.MonkeyPatch.context() as patch:
        shorten(patch)
        unembed.train(sentences, folder, pretrained=False)
    return folder


@pytest.fixture(scope="session")
def vector_file(tmp_path_factory):
    """512 Cyrillic words of three syllables, each with the sum of its syllables' vectors."""
    syllables = ["ба", "ви", "го", "ду", "же", "зо", "ки", "лу"]
    parts = np.random.default_rng(0).normal(size=(3, 8, 24))
    lines = [
        "".join(syllables[pick] for pick in picks) + " " + " ".join(f"{x:.3f}" for x in parts[[0, 1, 2], picks].sum(0))
        for picks in itertools.product(range(8), repeat=3)
    ]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("\n".join(lines), "utf-8")
    return path
