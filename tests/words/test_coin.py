import numpy as np
import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import unembed
from unembed import UnembedError
from unembed.metrics.variety import Variety
from unembed.text.offensive import may_offend


def coined(*args, **options):
    return [word.text for word in unembed.coin(*args, **{"seed": 0} | options)]


def echoes(*args, **options):
    return [echo for word in unembed.coin(*args, seed=0, **options) for echo in word.echoes]


@pytest.mark.parametrize("meaning", ["musical", "war", "Befuddled", "fast reliable database", "breast", "toilet"])
def test_ten_words_are_new_varied_and_clean(meaning):
    words, variety = coined(meaning), Variety(meaning)
    assert len(set(words)) == 10
    assert cdist(words, wordfreq.top_n_list("en", 60_000), scorer=Levenshtein.distance).min() >= 2
    for word in words:
        assert word not in wordfreq.get_frequency_dict("en")
        assert not may_offend(word)
        assert variety.admits(word)
        variety.add(word)


def test_words_echo_the_meaning_and_name_their_nearest():
    for word in unembed.coin("ocean", seed=0):
        assert word.text.startswith(word.echoes[0][:3])
        assert 0.3 < word.meaning <= 1.001
        assert 0 < word.probability < 1
        assert wordfreq.zipf_frequency(word.nearest, "en") > 0
    assert {"sea", "ocean", "coast", "shore", "beach"} & set(echoes("ocean"))


def test_weights_and_avoid_steer():
    birds = {"bird", "parrot", "owl", "sparrow", "pigeon", "feather", "finch", "duck", "nest", "heron", "eagle"}
    assert sum(map(birds.__contains__, echoes("bird:4 engine"))) > sum(map(birds.__contains__, echoes("bird engine:4")))
    assert coined({"bird": 4, "engine": 1}) == coined("bird:4 engine") == coined(["bird:4", "engine"])
    assert "sea" in echoes("ocean", n=30)
    assert not any("sea" in word for word in coined("ocean", n=30, avoid="sea") + echoes("ocean", n=30, avoid=["sea"]))


def test_opposites_are_not_built_on():
    assert not {"slow", "slowly", "sluggish"} & set(echoes("fast", n=30))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.sampled_from(["forest", "quick", "coffee shop"]),
    st.sampled_from(["", "z", "neo", "forest"]),
    st.sampled_from(["", "ly", "ify", "tron"]),
    st.integers(1, 14),
    st.integers(0, 4),
    st.sampled_from([None, 100]),
)
def test_the_form_holds(meaning, prefix, suffix, shortest, slack, beam):
    longest = max(shortest, len(prefix + suffix) + 4, 5) + slack
    words = coined(meaning, prefix=prefix, suffix=suffix, min_length=shortest, max_length=longest, beam=beam)
    assert len(set(words)) == 10
    assert all(w.startswith(prefix) and w.endswith(suffix) and shortest <= len(w) <= longest for w in words)


def test_many_words():
    assert len(set(coined("dragon", n=300))) == 300


def test_seeds():
    assert coined("river") == coined("river") != coined("river", seed=1)


def test_the_raw_beam_is_a_distribution_in_order():
    words = unembed.coin("appropriate", 20, prefix="prop", beam=20, noise=0, allow_real=True)
    chances = [word.probability for word in words]
    assert chances == sorted(chances, reverse=True)
    assert 0 < sum(chances) < 1
    assert "proper" in [word.text for word in words]


def test_a_raw_vector_is_a_meaning():
    table = unembed.WordModel.bundled().vocabulary.table
    centred = table.vectors([table.rows["volcano"]])[0].numpy() / table.width**0.5
    assert {"volcano", "lava", "volcanic"} & set(echoes(7 * (centred + table.centre.numpy())))


def test_the_bundled_model_is_large_enough_and_small_enough():
    from unembed.words.model import BUNDLED

    words = unembed.WordModel.bundled().vocabulary.table.words
    assert len(words) >= 40_000
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 20e6


@pytest.mark.parametrize(
    ("meaning", "options", "message"),
    [
        ("musicl", {}, "Did you mean music"),
        ("", {}, "no words"),
        ("sea:x", {}, "Write a number"),
        (np.ones(50), {}, "width 50, but this model's have width 300"),
        (np.zeros(300), {}, "only zeros"),
        ("sea", {"prefix": "ж"}, "cannot write"),
        ("sea", {"min_length": 9, "max_length": 5}, "above --max-length"),
        ("sea", {"prefix": "abcd", "suffix": "efgh", "max_length": 6}, "take 8 letters"),
        ("sea", {"max_length": 2}, "Found only 0 of 10"),
        ("sea", {"beam": 3, "noise": 0}, "Widen --beam"),
        ("sea", {"n": 10**6}, "from 1 to 1,000"),
    ],
)
def test_bad_requests_are_named(meaning, options, message):
    with pytest.raises(UnembedError, match=message):
        unembed.coin(meaning, **options)


@pytest.mark.parametrize("meaning", ["woman", "african", "gay", "sex"])
def test_the_webs_bad_company_is_not_built_on(meaning):
    assert not {"teen", "nude", "hardcore", "ebony", "latina", "fetish", "mature"} & set(echoes(meaning, n=30))
