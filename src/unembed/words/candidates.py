"""Ways to make words from the sources: splice them, or let the decoder grow them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from torch import Tensor

from unembed.words.form import Form
from unembed.words.sources import Source
from unembed.words.speller import Speller


class Candidate(NamedTuple):
    word: str
    head: Source | None = None  # the source that it begins like, after any prefix
    head_letters: str = ""  # what it keeps of that source
    tail: Source | None = None  # the source that it ends like
    tail_letters: str = ""


def _after_prefix(prefix: str, letters: str) -> str:
    """Join a prefix to letters, writing what they share once: "neo" and "ocean" give "neocean"."""
    if letters.startswith(prefix):
        return letters
    shared = next(
        size for size in range(len(prefix), -1, -1) if prefix.endswith(letters[:size]) and size <= len(letters)
    )
    return prefix + letters[shared:]


def _kept(source: Source, word: str, start: int) -> str:
    return commonprefix([source.word, word[start:]])


def blends(heads: Sequence[Source], tails: Sequence[Source], form: Form) -> Iterator[Candidate]:
    """Join the start of one source to the end of another at a letter that they share: bistro, gourmet, bistrourmet."""
    endings = defaultdict(list)  # by the letter at the joint
    for tail in tails:
        for cut in range(min(len(tail.word) - 3, len(tail.word) // 2) + 1):
            endings[tail.word[cut]].append((tail, tail.word[cut + 1 :]))
    for head in heads:
        size = len(head.word)
        for cut in range(min(size, max(4, size - 4)), size + 1):
            start = _after_prefix(form.prefix, head.word[:cut])
            for tail, rest in endings[start[-1]]:
                if tail.word[:4] != head.word[:4] and form.fits(word := start + rest):
                    ending = commonprefix([tail.word[::-1], word[::-1]])[::-1]
                    yield Candidate(word, head, _kept(head, word, len(start) - cut), tail, ending)


def rhymes(tails: Sequence[Source], form: Form) -> Iterator[Candidate]:
    """Put the prefix in place of a source's first letters: z, melody, zelody."""
    for tail in tails:
        for cut in range(1, min(len(tail.word) - 3, 4)):
            if form.fits(word := form.prefix + tail.word[cut:]):
                yield Candidate(word, tail=tail, tail_letters=tail.word[cut:])


def grown(heads: Sequence[Source], form: Form, speller: Speller, vector: Tensor, width: int) -> Iterator[Candidate]:
    """Force the decoder to begin with a source, whole or less its last letter, and search for ways to go on."""
    jobs = []
    for head in heads:
        size = len(head.word)
        room = form.longest - len(form.prefix) - (len(form.suffix) or 2)
        cuts = {size, size - 1} if 4 < size < 9 and head.rank < len(heads) // 2 else {size if size < 9 else 6}
        for cut in sorted({min(cut, room) for cut in cuts if room >= 3}):
            start = _after_prefix(form.prefix, head.word[:cut])
            growth = 0 if len(start) > cut + 1 and cut == size else 3
            jobs += [(head, len(start) - cut, slots) for slots in form.templates(start, speller.alphabet, growth, 3)]
    results = speller.search([slots for *_, slots in jobs], vector, width)
    for (head, offset, _), words in zip(jobs, results, strict=True):
        yield from (Candidate(word, head, _kept(head, word, offset)) for word in words)


def unprompted(form: Form, speller: Speller, vector: Tensor, width: int) -> Iterator[Candidate]:
    """Search with nothing but the form, for when it leaves no room for a source, or itself begins one."""
    templates = list(form.templates(form.prefix, speller.alphabet, least_growth=1, lengths=8))
    return (Candidate(word) for words in speller.search(templates, vector, width) for word in words)
