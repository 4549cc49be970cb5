import pytest

from unembed.text.english import looks_inflected, opposites, stems
from unembed.text.offensive import is_offensive, may_offend


@pytest.mark.parametrize("word", ["shitopia", "megafuckery", "cockery", "turbodick", "assify", "rapeology"])
def test_evident_parts_offend(word):
    assert may_offend(word)


@pytest.mark.parametrize("word", ["classical", "therapist", "analytics", "grapes", "passed", "identity", "cocktail"])
def test_innocent_words_do_not(word):
    assert not may_offend(word)


def test_a_doubtful_word_can_still_be_a_meaning():
    assert may_offend("pakistan")
    assert not is_offensive("pakistan")


@pytest.mark.parametrize(
    ("word", "stem"), [("cats", "cat"), ("baking", "bake"), ("stopped", "stop"), ("happily", "happy")]
)
def test_stems(word, stem):
    assert stem in stems(word)


def test_inflected_looks():
    assert [looks_inflected(word) for word in ("zorbs", "zorbed", "zorbous", "zorbling")] == [True, True, False, False]


def test_opposites_go_both_ways():
    assert "slow" in opposites("fast")
    assert "fast" in opposites("slow")
    assert "unreliable" in opposites("reliable")
