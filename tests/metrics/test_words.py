import math
from pathlib import Path

import numpy as np
import pytest

from unembed.errors import UnembedError
from unembed.metrics.variety import Variety
from unembed.metrics.wordlikeness import Wordlikeness, english_wordlikeness
from unembed.metrics.words import PROMPTS, evaluate_words, prompt_ranks
from unembed.text.lexicon import Lexicon, english


def judge_that_knows(meanings):
    """An encoder that puts each word of `meanings` on its prompt, and every other text on its own axis."""
    axes = {}

    def encode(texts):
        return np.eye(600)[[axes.setdefault(meanings.get(text, text), len(axes)) for text in texts]]

    return encode


@pytest.mark.parametrize(
    ("words", "admitted"),
    [
        ("amusia bmusib cusicc dsicad emuse", [True, True, True, False, True]),
        ("sunfish catdog dogsun fishcat", [True, True, True, False]),
        ("meloa melob meloc melid", [True, True, False, True]),
        ("ation btion ction", [True, True, False]),
        ("zorb Zorb", [True, False]),
    ],
)
def test_variety_quotas(words, admitted):
    common = ["sun", "fish", "cat", "dog"]
    variety = Variety("Musical", Lexicon(common, common))
    for word, expected in zip(words.split(), admitted, strict=True):
        assert variety.admits(word) == expected
        variety.add(word)


def test_witten_bell_by_hand():
    # Fitted to "a" alone: each context is seen once, and the empty one has "a" and the end once each.
    probability = (1 + 2 / 3) / 4
    for _ in range(3):
        probability = (1 + probability) / 2
    assert Wordlikeness(["held", "a"]).score("a") == pytest.approx(math.log(probability))


def test_nine_in_ten_unseen_words_are_wordlike():
    unseen = [word for word in english().common if word.isascii() and word.isalpha()][::10]
    model = english_wordlikeness()
    assert np.mean([model.is_wordlike(word) for word in unseen]) == pytest.approx(0.9, abs=0.001)
    assert not any(map(model.is_wordlike, ["xqzkvw", "слово"]))


def test_each_test_can_fail_a_word():
    words = ["Melodimentary", "melody", "xqzkvwjj", "stumpingly", "melodylation"]
    judge = judge_that_knows({word.lower(): "musical" for word in words} | {"stumpingly": "dog"})
    report = evaluate_words({"musical": words}, judge=judge)
    assert [(v.new, v.wordlike, v.on_meaning, v.varied) for v in report.verdicts] == [
        (True, True, True, True),
        (False, True, True, True),
        (True, False, True, True),
        (True, True, False, True),
        (True, True, True, False),
    ]
    assert (report.novelty, report.wordlikeness, report.meaning, report.variety) == (0.8,) * 4
    assert report.good_rate == 0.2


@pytest.mark.parametrize("prompts", [["dog"], ["Dog", "dog"], PROMPTS, [f"p{i}" for i in range(250)]])
def test_every_word_is_ranked_among_200(prompts):
    coined = {prompt: [f"near {prompt}", "unrelated"] for prompt in prompts}
    ranks = prompt_ranks(coined, judge_that_knows({f"near {prompt}": prompt.lower() for prompt in prompts}))
    assert list(ranks.values()) == [[1, 200]] * len(prompts)


@pytest.mark.parametrize("coined", [{}, {"dog": []}, {"dog": "woofle"}])
def test_no_list_of_words(coined):
    with pytest.raises(UnembedError):
        evaluate_words(coined)


def test_test_tuning_and_example_prompts_are_disjoint():
    tuning = (Path(__file__).parents[2] / "benchmarks/prompts/tuning.txt").read_text().split()
    blog = "musical war intelligence intensity harmony conceptual mathematics research befuddled dogmatic"
    assert len(PROMPTS) == len(tuning) == 200
    assert len({*PROMPTS, *tuning, *blog.split()}) == 410
