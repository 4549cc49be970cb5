from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu

from unembed.errors import UnembedError
from unembed.metrics.bleu import ORDERS, bleu, leave_one_out_bleu, self_bleu

sentence = st.lists(st.sampled_from("abc"), max_size=9)
quick = settings(derandomize=True, max_examples=80, deadline=None)


def nltk_bleu(references, samples):
    weights = [(1 / n,) * n for n in ORDERS]
    return corpus_bleu(references, samples, weights, SmoothingFunction().method1)


def assert_equals_nltk(result, references, samples):
    each = [nltk_bleu([others], [sample]) for others, sample in zip(references, samples, strict=True)]
    assert list(result.sentence.values()) == pytest.approx([fmean(x) for x in zip(*each, strict=True)])
    assert list(result.corpus.values()) == pytest.approx(nltk_bleu(references, samples))


@quick
@given(st.lists(sentence, min_size=1, max_size=5), st.lists(sentence, min_size=1, max_size=5))
def test_bleu_equals_nltk(samples, references):
    assert_equals_nltk(bleu(samples, references), [references] * len(samples), samples)


@quick
@given(st.lists(sentence, min_size=2, max_size=6), st.integers(1, 6))
def test_leave_one_out_equals_nltk(sentences, scored):
    samples = sentences[:scored]
    references = [sentences[:i] + sentences[i + 1 :] for i in range(len(samples))]
    assert_equals_nltk(leave_one_out_bleu(sentences, len(samples)), references, samples)


def test_self_bleu_spans_collapse_to_nothing_shared():
    assert self_bleu([list("abcde")] * 3) == dict.fromkeys(ORDERS, 1.0)
    assert self_bleu([list("abcde"), list("fghij")]) == dict.fromkeys(ORDERS, 0.0)


def test_too_few_sentences():
    with pytest.raises(UnembedError, match="one reference"):
        bleu([["a"]], [])
    with pytest.raises(UnembedError, match="at least two"):
        self_bleu([["a"]])
