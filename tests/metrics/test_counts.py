import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import ngrams, word_tokenize

from unembed.metrics.diversity import distinct_ngrams, share_distinct, share_new
from unembed.metrics.overlap import longest_overlaps
from unembed.metrics.tokens import detokenize, tokenize

texts = st.lists(st.text("ab", max_size=12), min_size=1, max_size=5)
quick = settings(derandomize=True, max_examples=150, deadline=None)


@quick
@given(texts, texts)
def test_longest_overlap_equals_a_search_of_all_substrings(samples, train):
    def longest(text):
        spans = [text[i:j] for j in range(len(text) + 1) for i in range(j + 1)]
        return max(len(span) for span in spans if any(span in other for other in train))

    assert longest_overlaps(samples, train) == [longest(text) for text in samples]


def test_overlap_with_a_very_long_copy():
    assert longest_overlaps([["a"] * 20_000], [["a"] * 15_000]) == [15_000]


@quick
@given(texts)
def test_distinct_ngrams_equal_a_count(samples):
    for n, share in distinct_ngrams(samples).items():
        grams = [gram for sample in samples for gram in ngrams(sample, n)]
        assert share == len(set(grams)) / max(len(grams), 1)


def test_new_and_distinct_ignore_case_and_spacing():
    samples = ["It's here.", "it 's here .", "It is here.", "No."]
    assert share_distinct(samples) == 0.75
    assert share_new(samples, ["IT'S  HERE."]) == 0.5


@quick
@given(st.lists(st.sampled_from([*"a1  ,.?!'é", ", ", "Cannot", "gonna", "wanna ", "n't"])).map("".join))
def test_tokens_equal_nltk(text):
    assert tokenize([text]) == [word_tokenize(text, preserve_line=True)]


def test_tokenized_splits_on_white_space_only():
    assert tokenize(["don't  go."], tokenized=True) == [["don't", "go."]]


@pytest.mark.parametrize(
    ("spaced", "plain"),
    [
        ("it 's late , is n't it ?", "it's late, isn't it?"),
        ("`` i don ' t , '' he said .", '"i don\'t," he said.'),
        ("pay ( $ 5 ) or 10 % .", "pay ($5) or 10%."),
    ],
)
def test_detokenize(spaced, plain):
    assert detokenize(spaced) == detokenize(plain) == plain
