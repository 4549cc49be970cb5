import numpy as np
import pytest

import unembed
from unembed.encoders.vector_files import WordVectors
from unembed.words.training import PRESETS
from unembed.words.vocabulary import choose_vocabulary


@pytest.mark.parametrize("preset", ["default", "blog"])
def test_a_model_learns_to_spell_in_another_alphabet(vector_file, tmp_path, monkeypatch, preset):
    monkeypatch.setattr("unembed.runtime.loop.MOST_CHECKS", 15)
    trained = unembed.train_words(vector_file, tmp_path, preset=preset, hidden=96)
    model = unembed.load(tmp_path)
    words = model.vocabulary.table.words[::20]
    spelled = [model.coin(word, 1, beam=4, noise=0, allow_real=True)[0].text for word in words]
    assert np.mean([a == b for a, b in zip(words, spelled, strict=True)]) > 0.8
    new = model.coin("бавиго", 5, seed=0)
    assert new == trained.coin("бавиго", 5, seed=0)
    assert not {word.text for word in new} & set(model.vocabulary.table.words)


def test_the_blog_preset_is_the_blogs_network():
    shape = PRESETS["blog"].shape
    assert (shape.hidden, shape.through_state, shape.through_gates, shape.tied) == (1500, True, False, False)


def test_names_are_meanings_but_not_sources_and_slurs_are_neither():
    filler = [a + b + "o" for a in "bcdfghlm" for b in "aeiunrst"]
    words = ["Paris", "river", "fucking", "sooo", "a1", "River", *filler, "paris"]
    vectors = np.random.default_rng(0).normal(size=(len(words), 4)).astype("f")
    vocabulary = choose_vocabulary(WordVectors(words, vectors), 1000, None)
    assert vocabulary.table.words[:4] == ["paris", "river", "sooo", "bao"]
    assert vocabulary.ordinary[:4].tolist() == [False, True, False, True]
    assert vocabulary.first(60).others == vocabulary.table.words[60:]
