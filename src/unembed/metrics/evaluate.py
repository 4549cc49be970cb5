"""The evaluator's front door: files or lists in, a report out."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from unembed.errors import UnembedError
from unembed.extras import require
from unembed.metrics.page import page
from unembed.metrics.sentences import SentenceReport, evaluate_sentences
from unembed.metrics.words import JUDGE, WordReport, evaluate_words
from unembed.runtime.folder import write_atomically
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
    html: str | Path | None = None,
    seed: int = 0,
) -> SentenceReport | WordReport:
    """Score generated sentences or, with `words`, coined words. A string is a path; a list holds the texts.

    Coined words are a mapping from prompt to words, or lines that `parse_coined` reads.
    `html` names a file for a report to look at.
    """
    if html and Path(html).suffix.lower() not in (".html", ".htm"):  # so that a slip cannot overwrite a corpus
        raise UnembedError(f"{html} does not end in .html. Give a name such as report.html.")
    report: SentenceReport | WordReport
    texts = held_out = seen = list[str]()
    if words:
        if tokenized or any(option is not None for option in (test, train, grammar)):
            raise UnembedError("--test, --train, --tokenized and --grammar are for sentences; drop them or --words.")
        report = evaluate_words(_coined(samples), judge=judge or JUDGE)
    elif judge or isinstance(samples, Mapping):
        raise UnembedError("A judge, or a mapping from prompts, is for coined words; add --words (words=True).")
    else:
        if html:
            require("sklearn", "pretrained")
        texts, held_out, seen = _texts(samples, "samples"), _texts(test, "test"), _texts(train, "train")
        rules = Grammar.read(grammar) if isinstance(grammar, str | Path) else grammar
        report = evaluate_sentences(
            texts, test=held_out, train=seen, tokenized=tokenized, grammar=rules, detectability=detectability, seed=seed
        )
    if html:
        write_atomically(Path(html).expanduser(), page(report.table(), texts, held_out or seen, seen, seed).encode())
    return report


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
