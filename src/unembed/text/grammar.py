"""Weighted context-free grammars: read one, draw sentences from it, and test sentences against it."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self

from unembed.errors import UnembedError
from unembed.text.corpus import read_text

ROOT = "ROOT"
ATTEMPTS = 10_000  # Draws in a row that may come out too long.
STEPS_PER_WORD = 100  # Ends a draw that is caught in a cycle of one-symbol rules.
_ACCEPT = 1  # The bit of a span that ROOT covers.


class Rule(NamedTuple):
    """`left` rewrites to `right`, with a chance in proportion to `weight`."""

    weight: float
    left: str
    right: tuple[str, ...]


class Grammar:
    """A grammar that starts from ROOT. A symbol that no rule rewrites is a word."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = [rule for rule in rules if rule.weight > 0]
        groups = defaultdict(list)
        for rule in self.rules:
            groups[rule.left].append(rule)
        if ROOT not in groups:
            raise UnembedError(f"The grammar has no rule for {ROOT}; add one, as every sentence starts there.")
        self._choices = {
            left: ([rule.right for rule in group], list(accumulate(rule.weight for rule in group)))
            for left, group in groups.items()
        }
        self._recogniser = _Recogniser(self.rules)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a .gr file: on each line a weight, a left side and a right side; `#` starts a comment."""
        return cls(_read_rules(path))

    def sample(self, n: int, seed: int | None = None, max_words: int = 25) -> list[str]:
        """Draw n sentences, words separated by spaces. A draw of more than `max_words` is drawn again."""
        rng = random.Random(seed)
        sentences = []
        for _ in range(n):
            words = next(filter(None, (self._draw(rng, max_words) for _ in range(ATTEMPTS))), None)
            if words is None:
                raise UnembedError(
                    f"The grammar gave no sentence of at most {max_words} words in {ATTEMPTS:,} draws; "
                    "allow more words, or lower the weights of its recursive rules."
                )
            sentences.append(" ".join(words))
        return sentences

    def parses(self, tokens: Sequence[str]) -> bool:
        """Whether ROOT derives exactly these words, case included."""
        return not any(token in self._choices for token in tokens) and self._recogniser.accepts(tokens)

    def _draw(self, rng: random.Random, max_words: int) -> list[str] | None:
        words, pending = [], [ROOT]
        for _ in range(STEPS_PER_WORD * max_words):
            symbol = pending.pop()
            if symbol in self._choices:
                rights, weights = self._choices[symbol]
                pending += reversed(rng.choices(rights, cum_weights=weights)[0])
            else:
                words.append(symbol)
            if len(words) + len(pending) > max_words:  # Every pending symbol yields a word or more.
                break
            if not pending:
                return words
        return None


class _Recogniser:
    """CYK over dotted rules, each a bit of one large integer, so that a shift advances them all at once.

    `S -> NP VP` takes three bits in a row: waiting for NP, waiting for VP, and complete.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._waiting: dict[str, int] = defaultdict(int, {ROOT: _ACCEPT})
        self._complete: dict[str, int] = defaultdict(int)
        self._parents: dict[str, set[str]] = defaultdict(set)  # Through rules of one symbol.
        self._fresh = 0  # The first bit of every rule.
        self._advanced: dict[str, int] = {}
        bit = _ACCEPT << 1
        for _, left, right in rules:
            if len(right) == 1:
                self._parents[right[0]].add(left)
                continue
            self._fresh |= bit
            for symbol in right:
                self._waiting[symbol] |= bit
                bit <<= 1
            self._complete[left] |= bit
            bit <<= 1

    def accepts(self, words: Sequence[str]) -> bool:
        if not words or not all(word in self._parents or word in self._waiting for word in words):
            return False
        reached: list[dict[int, int]] = []  # [start][end]: the dotted rules that have read this span.
        for end, word in enumerate(words, start=1):
            reached.append({})
            covers = {end - 1: self._advances(word)}  # [start]: the dotted rules that can read start..end.
            for start in reversed(range(end)):
                state = 0
                for middle, before in reached[start].items():
                    state |= before & covers.get(middle, 0)
                if state := state << 1:
                    for symbol, bits in self._complete.items():
                        if state & bits:
                            covers[start] = covers.get(start, 0) | self._advances(symbol)
                if state := state | (covers.get(start, 0) & self._fresh) << 1:
                    reached[start][end] = state
        return bool(covers.get(0, 0) & _ACCEPT)

    def _advances(self, symbol: str) -> int:
        """The dotted rules that wait for the symbol, or for one that rewrites to it alone."""
        if symbol not in self._advanced:
            bits, seen, pending = 0, {symbol}, [symbol]
            while pending:
                child = pending.pop()
                bits |= self._waiting.get(child, 0)
                parents = self._parents.get(child, set()) - seen
                seen |= parents
                pending += parents
            self._advanced[symbol] = bits
        return self._advanced[symbol]


def _read_rules(path: str | Path) -> Iterator[Rule]:
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not (fields := line.partition("#")[0].split()):
            continue
        try:
            weight = float(fields[0])
        except ValueError:
            weight = math.nan
        if len(fields) < 3 or not 0 <= weight < math.inf:
            raise UnembedError(
                f"Line {number} of {path} is not a rule; write a weight of 0 or more, a left side and "
                "a right side, as in '1 ROOT NP VP'."
            )
        yield Rule(weight, fields[1], tuple(fields[2:]))
