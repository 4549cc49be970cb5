"""The evaluator's front door: files or lists in, a report out."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from unembed.errors import UnembedError
from unembed.metrics.sentences import SentenceReport, evaluate_sentences
from unembed.metrics.words import JUDGE, WordReport, evaluate_words
from unembed.text.corpus import clean, read_text, read_texts
from unembed.text.files import name_of
from unembed.text.grammar import Grammar

Texts = str | Path | Iterable[str]


def evaluate(
    samples: Texts | Mapping[str, Sequence[str]],
    *,
    test: Texts | None = None,
    train: Texts | None = None,
    tokenized: bool = False,
    grammar: str | Path | Grammar | None = None,
    words: bool = False,
    judge: str | None = None,
    detectability: bool = True,
    seed: int = 0,
) -> SentenceReport | WordReport:
    """Score generated sentences or, with `words`, coined words. A string is a path; a list holds the texts.

    Coined words are a mapping from prompt to words, or lines that `parse_coined` reads.
    """
    if words:
        if tokenized or any(option is not None for option in (test, train, grammar)):
            raise UnembedError("--test, --train, --tokenized and --grammar are for sentences; drop them or --words.")
        return evaluate_words(_coined(samples), judge=judge or JUDGE)
    if judge or isinstance(samples, Mapping):
        raise UnembedError("A judge, or a mapping from prompts, is for coined words; add --words (words=True).")
    return evaluate_sentences(
        _texts(samples, "samples"),
        test=_texts(test, "test"),
        train=_texts(train, "train"),
        tokenized=tokenized,
        grammar=Grammar.read(grammar) if isinstance(grammar, str | Path) else grammar,
        detectability=detectability,
        seed=seed,
    )


def parse_coined(lines: Iterable[str], source: str = "the list") -> dict[str, list[str]]:
    """Words by prompt, from the JSON Lines of `unembed coin --json` or from `prompt<TAB>word` lines."""
    coined: dict[str, list[str]] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        match _fields(line):
            case [str(prompt), str(word)] if clean(prompt) and clean(word):
                coined.setdefault(clean(prompt), []).append(clean(word))
            case _:
                raise UnembedError(
                    f"Line {number} of {source} is not a prompt and a word; give the output of "
                    "`unembed coin --json`, or a prompt, a tab and a word on each line."
                )
    return coined


def _fields(line: str) -> Sequence[object]:
    try:
        record = json.loads(line)
        return record["prompt"], record["text"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return line.rstrip().split("\t")


def _coined(source: Texts | Mapping[str, Sequence[str]]) -> Mapping[str, Sequence[str]]:
    if isinstance(source, str | Path):
        return parse_coined(read_text(source).split("\n"), name_of(source))
    return source if isinstance(source, Mapping) else parse_coined(_strings(source, "samples"))


def _texts(source: Texts | None, name: str) -> list[str]:
    if source is None:
        return []
    if isinstance(source, str | Path):
        return read_texts(source)
    return list(map(clean, _strings(source, name)))


def _strings(source: Iterable[str], name: str) -> list[str]:
    items = list(source)
    if not items or not all(isinstance(item, str) for item in items):
        raise UnembedError(f"`{name}` is empty or holds other things than strings; give a path or a list of texts.")
    return items
