"""The two ways to answer a request: build on the meaning's neighbours, or decode its vector as the blog does."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from unembed.encoders.table import unit_variance
from unembed.metrics.variety import Variety
from unembed.runtime.device import gaussian, uniform
from unembed.text.offensive import may_offend
from unembed.words.candidates import Candidate, blends, grown, rhymes, unprompted
from unembed.words.form import Form
from unembed.words.meaning import Meaning
from unembed.words.ranking import decoder_scores, pick, spelling_score
from unembed.words.screen import Screen
from unembed.words.sources import Dictionary, Neighbourhood
from unembed.words.speller import Speller

HEADS, TAILS, BEAM, SHORTLIST = 16, 64, 8, 96  # for ten words; all grow with the effort
MOST_EFFORT = 15
LARGEST_SHARE = 0.4  # of a shortlist that may count against one quota of `Variety`
JITTER = 0.2  # of the scores, so that another seed gives other words
NOISY_DRAWS = 40  # The blog's method gives up after this many rounds of noise.


@dataclass(frozen=True)
class Found:
    """A word that was picked, with its letters' log-probabilities summed: given the vector, and given none."""

    candidate: Candidate
    given: float
    blind: float


def shaken(vector: Tensor, noise: float, rng: torch.Generator) -> Tensor:
    """Add Gaussian noise of this standard deviation to entries whose own is 1, and restore their scale."""
    return unit_variance(vector + noise * gaussian(rng, *vector.shape))


class Coiner:
    def __init__(self, dictionary: Dictionary, speller: Speller, screen: Screen) -> None:
        self.dictionary, self.speller, self.screen = dictionary, speller, screen

    def build(self, meaning: Meaning, form: Form, n: int, noise: float, rng: torch.Generator) -> list[Found]:
        """Blend and grow the nearest real words, searching more widely until there are n good ones."""
        meaning = replace(meaning, vector=shaken(meaning.vector, noise, rng))
        neighbourhood = Neighbourhood(self.dictionary, meaning)
        least = max(n / 10, 1) ** 0.5
        for effort in sorted({min(least * factor, MOST_EFFORT) for factor in (1, 3, 9)}):
            found, scores = self.candidates(neighbourhood, form, effort, stuck=effort > least)
            scores -= JITTER * uniform(rng, len(found)).clamp_min(1e-6).log().neg().log().numpy()
            choose = partial(pick, [one.candidate for one in found], scores, n, meaning.text, form, self.screen.lexicon)
            if len(places := choose(strict=True)) == n:
                break
        else:
            places = choose(strict=False)
        return [found[place] for place in places]

    def candidates(
        self, neighbourhood: Neighbourhood, form: Form, effort: float, stuck: bool
    ) -> tuple[list[Found], np.ndarray]:
        """Return words that pass the screen, and their scores."""
        sources = neighbourhood.sources(round(TAILS * effort))
        heads, width = sources[: round(HEADS * effort)], round(BEAM * effort)
        # Given one word's own vector the decoder would want to stop at that word, so it gets the whole topic.
        topic = unit_variance(self.dictionary.table.vectors([source.row for source in heads[: 2 * HEADS]]).sum(0))
        made = [*blends(heads, sources, form), *grown(heads, form, self.speller, topic, width)]
        if form.prefix:
            made += rhymes(sources, form)
        if form.prefix or stuck:
            made += unprompted(form, self.speller, topic, round(4 * width * effort))
        shortlist, scores = self.shortlist(made, neighbourhood, form, round(SHORTLIST * effort**2))
        if not shortlist:
            return [], scores
        words = [candidate.word for candidate in shortlist]
        given, blind = self.speller.scores(words, neighbourhood.meaning.vector)
        scores += decoder_scores(given, blind, np.array([len(word) for word in words]))
        return list(map(Found, shortlist, given.sum(1), blind.sum(1))), scores

    def shortlist(
        self, made: Iterable[Candidate], neighbourhood: Neighbourhood, form: Form, size: int
    ) -> tuple[list[Candidate], np.ndarray]:
        """Return the best candidates that pass the screen, a bounded number of each kind, and their scores."""
        scored = sorted(((spelling_score(one, neighbourhood), one) for one in made), key=lambda pair: -pair[0])
        kept: dict[str, tuple[Candidate, float]] = {}
        taken: Counter[object] = Counter()
        variety = Variety(neighbourhood.meaning.text, self.screen.lexicon)
        for score, one in scored:
            group = one.head, not one.tail
            if one.word in kept or taken[group] >= size / (HEADS if one.head else 2):
                continue
            traits = variety.traits(form.free_part(one.word))
            if any(taken[trait] >= size * LARGEST_SHARE for trait in traits):
                continue
            if self.screen.passes(one.word, neighbourhood.meaning.avoided, form.suffix):
                kept[one.word] = one, score
                taken.update([group, *traits])
            if len(kept) == size:
                break
        return [one for one, _ in kept.values()], np.array([score for _, score in kept.values()])

    def decode(
        self,
        meaning: Meaning,
        form: Form,
        n: int,
        noise: float,
        width: int,
        allow_real: bool,
        rng: torch.Generator,
    ) -> list[Found]:
        """Return the beam for the vector plus noise, likeliest first, drawing new noise until there are n words."""
        templates = list(form.templates(form.prefix, self.speller.alphabet, least_growth=0, lengths=form.longest))
        found: dict[str, Found] = {}
        for _ in range(NOISY_DRAWS + n if noise else 1):
            vector = shaken(meaning.vector, noise, rng)
            words = [
                word
                for beam in self.speller.search(templates, vector, width)
                for word in beam
                if word not in found
                and (not may_offend(word) if allow_real else self.screen.passes(word, meaning.avoided, form.suffix))
            ]
            if words:
                given, blind = (scores.sum(1) for scores in self.speller.scores(words, vector))
                for place in np.argsort(-given, kind="stable")[: min(n - len(found), width)]:
                    found[words[place]] = Found(Candidate(words[place]), given[place], blind[place])
            if len(found) == n:
                break
        return sorted(found.values(), key=lambda one: -one.given)
