"""Score candidates, and pick the best ones that differ from each other.

A score is a sum in log-odds. The weights for meaning are rounded from a logistic regression on the tuning
prompts (see docs/words.md); those for craft were set by reading the words that they pick.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from unembed.metrics.variety import Variety
from unembed.text.lexicon import Lexicon
from unembed.words.candidates import Candidate
from unembed.words.form import Form
from unembed.words.sources import Neighbourhood

EASY_LENGTH = 9
BEST_PEERS = 35  # An ending that far more words have, such as -ation, is dull.
PLAIN_WORDS = 2000  # Words commoner than this say little.
LIST_LENGTH = 10  # The quotas of `Variety` hold within each run of this many words.
REPEAT_COSTS = {"head": 1.2, "tail": 1.0, "ending": 0.8, "part": 0.25, "method": 0.15}


def spelling_score(candidate: Candidate, neighbourhood: Neighbourhood) -> float:
    """Score what a word's letters show of the meaning, and how neatly it is made. The decoder plays no part."""
    word, head, head_letters, tail, tail_letters = candidate
    score = -0.3 * max(len(word) - EASY_LENGTH, 0) - 0.4 * max(len(word) - EASY_LENGTH - 1, 0)
    if head:
        whole = head_letters == head.word
        score += 2 * whole + 2 * neighbourhood.evokes(head_letters) + head.closeness - 0.3 * math.log1p(head.rank)
        score -= 0.5 * max(math.log(PLAIN_WORDS / (head.row + 100)), 0)
    elif tail:
        score += 3 * len(tail_letters) / len(tail.word) + 2 * tail.closeness - 0.3 * math.log1p(tail.rank) - 1
    else:
        score += 3 * max(neighbourhood.evokes(word[:4]), neighbourhood.evokes(word[:5])) - 0.5
    if head and tail:
        shared = len(head_letters) + len(tail_letters) - len(word)
        recognisable = len(tail_letters) / len(tail.word)
        score += 0.8 * min(shared - 1, 2) + 2.5 * (recognisable - 0.8) + 2 * tail.closeness - 1.2
        score += 0.8 * (head.part != tail.part)
    elif not tail:  # An ending reads well when real words have it too, after the same letter.
        added = len(word) - word.rfind(head_letters) - len(head_letters) if head else 3
        peers = neighbourhood.dictionary.count_ending(word[-min(max(added + 1, 4), 5) :])
        score += 0.1 - 0.55 * abs(math.log((peers + 1) / BEST_PEERS)) - 0.6 * (added < 3)
    if not (head and word.startswith(head_letters)):  # A prefix must not make a cluster that begins no word.
        score -= 4 * (neighbourhood.dictionary.count_beginning(word[:3]) < 2)
    return score


def decoder_scores(given: np.ndarray, blind: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Score how much the vector helps to predict each word, and how easily the word reads with no vector at all."""
    return 0.08 * (given - blind).clip(-1).sum(1) + 1.2 * (blind.sum(1) / (lengths + 1) + 2.2) + 0.15 * blind.min(1)


def pick(
    candidates: Sequence[Candidate],
    scores: np.ndarray,
    n: int,
    prompt: str,
    form: Form,
    lexicon: Lexicon,
    strict: bool,
) -> list[int]:
    """Return up to n places in `candidates`, best first. Each pick lowers the scores of those that resemble it.

    :param strict: keep the quotas of `Variety`, on the letters that the request leaves free.
    """
    traits = [_traits(candidate, form) for candidate in candidates]
    holders = defaultdict(list)
    for place, own in enumerate(traits):
        for trait in own:
            holders[trait].append(place)
    scores = scores.copy()
    picked: list[int] = []
    variety, put_off = Variety(prompt, lexicon), {}
    while len(picked) < n and len(scores) and scores[best := int(scores.argmax())] > -np.inf:
        free, score = form.free_part(candidates[best].word), scores[best]
        scores[best] = -np.inf
        if strict and not variety.admits(free):
            put_off[best] = score
            continue
        variety.add(free)
        picked.append(best)
        for trait in traits[best]:
            scores[holders[trait]] -= REPEAT_COSTS[trait[0]]
        if len(picked) % LIST_LENGTH == 0:
            scores[list(put_off)] = np.minimum(list(put_off.values()), score)
            variety, put_off = Variety(prompt, lexicon), {}
    return picked


def _traits(candidate: Candidate, form: Form) -> list[tuple[str, object]]:
    free = form.free_part(candidate.word)
    traits: list[tuple[str, object]] = [
        ("head", free[:4]),
        ("ending", free[-3:]),
        ("method", not candidate.tail),
    ]
    if candidate.head:
        traits.append(("part", candidate.head.part))
    if candidate.tail:
        traits.append(("tail", candidate.tail.word))
    return traits
