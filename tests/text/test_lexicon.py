import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import edit_distance

from unembed.text.lexicon import Lexicon, english

words = st.text("abя", max_size=6)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(word=words, common=st.lists(words, min_size=1, max_size=12), rare=st.lists(words, max_size=3))
def test_agrees_with_a_full_scan(word, common, rare):
    lexicon = Lexicon(common + rare, common)
    distances = [edit_distance(word, other) for other in common]
    assert lexicon.is_new(word) == (word not in rare and min(distances) >= 2)


@pytest.mark.parametrize(
    ("word", "expected"),
    [("sunfish", True), ("sunsun", True), ("sun", False), ("sunup", False), ("sunrare", False), ("", False)],
)
def test_compounds_have_two_common_parts_of_three_letters(word, expected):
    assert Lexicon(["sun", "fish", "up", "rare"], ["sun", "fish", "up"]).is_compound(word) == expected


def test_english():
    lexicon = english()
    assert len(lexicon.common) == 60_000
    assert lexicon.common[0] == "the"
    assert lexicon.is_new("songrishment")
    assert not any(map(lexicon.is_new, ["melody", "melodyy", "chocolete", "demutualization"]))


def test_no_common_words():
    assert Lexicon([], []).is_new("word")
