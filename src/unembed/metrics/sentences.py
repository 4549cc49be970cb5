"""Every measure of generated sentences, beside the same measure of real text."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from unembed.errors import UnembedError
from unembed.metrics import bleu, grammaticality
from unembed.metrics.detectability import detectability as measure_detectability
from unembed.metrics.diversity import distinct_ngrams, share_distinct, share_new
from unembed.metrics.overlap import longest_overlaps
from unembed.metrics.tabular import Table, sentence_table
from unembed.metrics.tokens import tokenize
from unembed.text.grammar import Grammar


@dataclass
class Scores:
    """The scores of one set of sentences. A measure that was left out is None."""

    sentences: int
    sentence_bleu: dict[int, float] | None = None
    corpus_bleu: dict[int, float] | None = None
    self_bleu: dict[int, float] | None = None
    share_new: float | None = None
    share_distinct: float | None = None
    distinct_ngrams: dict[int, float] | None = None
    longest_overlap: dict[str, float] | None = None
    detectability: float | None = None
    grammar_accuracy: float | None = None
    grammar_uniqueness: float | None = None


@dataclass
class SentenceReport(Scores):
    """The samples' scores, real text's, and by measure, its settings or the reason that it was left out."""

    real: Scores | None = None
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    omitted: dict[str, str] = field(default_factory=dict)

    def table(self) -> Table:
        return sentence_table(self)

    def _repr_html_(self) -> str:
        return self.table().html()


def evaluate_sentences(
    samples: Sequence[str],
    *,
    test: Sequence[str] = (),
    train: Sequence[str] = (),
    tokenized: bool = False,
    grammar: Grammar | None = None,
    detectability: bool = True,
    seed: int = 0,
) -> SentenceReport:
    """Take every measure that the arguments allow. `seed` picks the real sentences."""
    if not samples:
        raise UnembedError("There are no samples to evaluate; give at least one sentence.")
    test = random.Random(seed).sample(test, len(test))
    real, real_train = _real_text(len(samples), test, train, seed)
    texts = list({*samples, *test, *train})
    tokens = dict(zip(texts, tokenize(texts, tokenized=tokenized), strict=True))

    def measure(scores: Scores, texts: Sequence[str], seen: Sequence[str]) -> None:
        sentences = [tokens[text] for text in texts]
        scores.share_distinct, scores.distinct_ngrams = share_distinct(texts), distinct_ngrams(sentences)
        if len(texts) > 1:
            scores.self_bleu = bleu.self_bleu(sentences)
        if seen:
            overlaps = longest_overlaps(sentences, [tokens[text] for text in seen])
            scores.longest_overlap = {"mean": sum(overlaps) / len(overlaps), "max": max(overlaps)}
            scores.share_new = share_new(texts, seen)
        if grammar:
            parsing = grammaticality.grammaticality(texts, grammar, tokenized=tokenized)
            scores.grammar_accuracy, scores.grammar_uniqueness = parsing.accuracy, parsing.uniqueness

    report = SentenceReport(len(samples))
    measure(report, samples, train)
    if real:
        report.real = Scores(len(real))
        measure(report.real, real, real_train)
    if test:
        _add_bleu(report, [tokens[text] for text in samples], [tokens[text] for text in test])
    _describe(report, tokenized, len(test), len(train), grammar, seed)
    if not detectability:
        report.omitted["detectability"] = "Switched off."
    elif not test:
        report.omitted["detectability"] = "Needs held-out real sentences (--test)."
    else:
        _add_detectability(report, samples, test, seed)
    return report


def _real_text(size: int, test: Sequence[str], train: Sequence[str], seed: int) -> tuple[Sequence[str], Sequence[str]]:
    """Up to `size` real sentences (the first of `test`, if given), and the training text without them."""
    in_test, in_train = Counter(test), Counter(train)
    if not train or not (in_test <= in_train or in_train <= in_test):
        return test[:size], train
    # One file holds the other, or there is no test file: what is drawn must leave the training text.
    size = min(size, len(train) // 2)
    real = test[:size] or random.Random(seed).sample(train, size)
    return real, list((in_train - Counter(real)).elements())


def _add_bleu(report: SentenceReport, samples: list[list[str]], test: list[list[str]]) -> None:
    scores = bleu.bleu(samples, test)
    report.sentence_bleu, report.corpus_bleu = scores.sentence, scores.corpus
    if report.real and len(test) > 1:
        scores = bleu.leave_one_out_bleu(test, report.real.sentences)
        report.real.sentence_bleu, report.real.corpus_bleu = scores.sentence, scores.corpus


def _add_detectability(report: SentenceReport, samples: Sequence[str], test: Sequence[str], seed: int) -> None:
    try:
        result = measure_detectability(samples, test, seed=seed)
    except UnembedError as error:  # Too few sentences, no extra or no model: the other scores still stand.
        report.omitted["detectability"] = str(error)
        return
    report.detectability, report.settings["detectability"] = result.auc, result.settings
    if report.real:
        report.real.detectability = result.real_auc


def _describe(
    report: SentenceReport, tokenized: bool, references: int, train: int, grammar: Grammar | None, seed: int
) -> None:
    """Record the settings of each measure that was taken, and what each of the others needs."""
    tokens = {"tokens": "white space" if tokenized else "NLTK"}
    smoothed = {**tokens, "smoothing": "method 1"}
    ignoring = {"ignores": "case and spacing"}
    parsing = {"rules": len(grammar.rules) if grammar else 0, "max_words": grammaticality.MAX_WORDS}
    needs_test, needs_train = "reference sentences (--test)", "the training text (--train)"
    measures: dict[str, tuple[dict[str, Any], str]] = {
        "sentence_bleu": ({**smoothed, "references": references}, needs_test),
        "corpus_bleu": ({**smoothed, "references": references}, needs_test),
        "self_bleu": (smoothed, "two samples or more"),
        "share_new": ({**ignoring, "train": train}, needs_train),
        "share_distinct": (ignoring, ""),
        "distinct_ngrams": (tokens, ""),
        "longest_overlap": ({**tokens, "train": train}, needs_train),
        "grammar_accuracy": (parsing, "a grammar (--grammar)"),
        "grammar_uniqueness": (ignoring, "a grammar (--grammar)"),
        "real": (
            {"real_from": "test" if references else "train", "seed": seed},
            "real text (--test or --train)",
        ),
    }
    for name, (settings, need) in measures.items():
        if getattr(report, name) is None:
            report.omitted[name] = f"Needs {need}."
        else:
            report.settings[name] = dict(settings)
