"""Write sentences until each group of a request has its count of acceptable ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import torch

from unembed.decoders.dial import blur
from unembed.errors import UnembedError
from unembed.sentences.decoding import Cues, Search
from unembed.sentences.storage import Parts
from unembed.text.copies import Seen, fingerprints
from unembed.text.corpus import clean

MOST_MISSES = 3000  # This many draws in a row with nothing acceptable end a request.
FULL_ENOUGH = 0.95  # of the pools. The last few sentences, for the hardest groups, cost as much as the rest.


class Sentence(str):
    """A generated sentence: a string that also has its `label`, which is None for a model without labels.

    One from `decode`, or from `vary` or `walk` under an outside encoder, has the `cosine` of its own vector
    with the one asked for.
    """

    label: str | None = None
    cosine: float | None = None


@dataclass(frozen=True)
class Request:
    """The groups are labels for `sample`, texts for `vary`, and points for `walk`."""

    counts: np.ndarray  # wanted of each group
    cues: Callable[[np.ndarray, np.ndarray], Cues]  # from each row's group, and that group's refusals so far
    search: Search
    own_texts: tuple[str, ...] = ()  # the user's: not to be returned, but free to be echoed
    raw: bool = False  # accept anything of the right length


def draw(parts: Parts, request: Request, rng: torch.Generator) -> Iterator[tuple[int, Sentence]]:
    """Yield each group with a sentence that is whole, new, unlike the others and true to its label."""
    decoder, names, search = parts.decoder, dict(enumerate(parts.labels.names)), request.search
    memory = parts.memory.allowing([*request.own_texts, search.prefix])
    seen = Seen(0 if request.raw else int(request.counts.sum()) + len(request.own_texts))
    seen.add(fingerprints(request.own_texts))
    needs, refusals, misses = request.counts.copy(), np.zeros_like(request.counts), 0
    while wanted := int(needs.sum()):
        groups = _next_groups(needs, request.counts - needs, refusals, decoder.writer.rows_at_once, rng)
        cues = request.cues(groups, refusals[groups])
        written = decoder.write(cues._replace(vectors=blur(cues.vectors, cues.noise, rng)), search, rng)
        texts = decoder.tokeniser.decode(written)
        fit = np.array([search.fits(text) for text in texts])
        if not request.raw:
            prints = fingerprints(texts)
            fit &= [len(tokens) < decoder.max_tokens for tokens in written]
            fit &= ~memory.copied(texts, prints) & parts.labels.belong(written, cues.labels)
            fit &= [*map(is_printable, texts)]
            fit[fit] = ~seen.repeated(prints[fit])
        refusals += np.bincount(groups[~fit], minlength=len(needs))
        taken = []
        for row, group, label in zip(np.flatnonzero(fit), groups[fit].tolist(), cues.labels[fit].tolist(), strict=True):
            if needs[group]:
                needs[group] -= 1
                taken.append(row)
                sentence = Sentence(texts[row])
                sentence.label = names.get(label)
                yield group, sentence
        if not request.raw:
            seen.add(prints[taken])
        misses = 0 if needs.sum() < wanted else misses + len(groups)
        if misses >= MOST_MISSES:
            total = int(request.counts.sum())
            raise Shortfall.of(total - wanted, total, names.get(cues.labels[0]))


class Shortfall(UnembedError):
    @classmethod
    def of(cls, found: int, total: int, label: str | None) -> "Shortfall":
        where = "" if label is None else f" for {label!r}"
        return cls(
            f"Found only {found:,} of {total:,} new sentences, and no more{where}. "
            "Raise --temperature, ask for fewer, or train on more text."
        )


def draw_pools(parts: Parts, request: Request, fewest: np.ndarray, rng: torch.Generator) -> list[list[Sentence]]:
    """Return about its count of sentences for each group, to choose from: `fewest` at least, unless they run out."""
    pools: list[list[Sentence]] = [[] for _ in fewest]
    lacking, enough = fewest.sum(), FULL_ENOUGH * request.counts.sum()
    with suppress(Shortfall):
        for count, (group, sentence) in enumerate(draw(parts, request, rng), 1):
            lacking -= len(pools[group]) < fewest[group]
            pools[group].append(sentence)
            if count >= enough and not lacking:
                break
    return pools


def _next_groups(
    needs: np.ndarray, found: np.ndarray, refusals: np.ndarray, most: int, rng: torch.Generator
) -> np.ndarray:
    """Return a group for each row of a batch, in proportion to the draws that each seems to need."""
    draws = torch.from_numpy(np.ceil((needs + 2 * needs**0.5) * (1 + refusals / (found + 1)))).float()
    count = min(int(draws.sum()), most)
    return torch.multinomial(draws.to(rng.device), count, replacement=True, generator=rng).cpu().numpy()


def is_printable(text: str) -> bool:
    """Subwords are bytes, so a decoder can write half a character or a control code."""
    return "\ufffd" not in text and (text.isprintable() or clean(text) == text)
