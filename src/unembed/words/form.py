"""The prefix, suffix and length that a request asks for."""

from collections.abc import Iterator
from dataclasses import dataclass

from unembed.errors import UnembedError, check_range
from unembed.search.constraints import MORE, template
from unembed.text.characters import Alphabet, fold

LONGEST = 30


@dataclass(frozen=True)
class Form:
    prefix: str
    suffix: str
    shortest: int
    longest: int

    @classmethod
    def of(cls, prefix: str, suffix: str, min_length: int | None, max_length: int | None, alphabet: Alphabet) -> "Form":
        """Check a request, and choose the bounds that it leaves open."""
        prefix, suffix = fold(prefix).strip(" -"), fold(suffix).strip(" -")
        fixed = len(alphabet.encode(prefix)) + len(alphabet.encode(suffix))
        check_range("--min-length", min_length, 1, LONGEST)
        check_range("--max-length", max_length, 1, LONGEST)
        longest = max_length or min(max(13, fixed + 8, (min_length or 0) + 3), LONGEST)
        if (min_length or 0) > longest:
            raise UnembedError(f"--min-length {min_length} is above --max-length {longest}. Change one of them.")
        if fixed > longest:
            raise UnembedError(
                f"The prefix and suffix take {fixed} letters, and a word may have {longest}. Shorten them."
            )
        return cls(prefix, suffix, min_length or 1, longest)

    def fits(self, word: str) -> bool:
        return (
            self.shortest <= len(word) <= self.longest and word.startswith(self.prefix) and word.endswith(self.suffix)
        )

    def free_part(self, word: str) -> str:
        return word[len(self.prefix) : len(word) - len(self.suffix)]

    def templates(self, start: str, alphabet: Alphabet, least_growth: int, lengths: int) -> Iterator[list[int]]:
        """Yield search templates for the words of this form that begin with `start`.

        Without a suffix there is one, which adds at least `least_growth` letters. A suffix needs a fixed place,
        so there is one for each of the shortest `lengths` that fit.
        """
        head, tail = alphabet.encode(start), alphabet.encode(self.suffix)
        shortest = max(self.shortest, len(head) + (len(tail) or least_growth))
        if tail:
            for length in range(shortest, self.longest + 1)[:lengths]:
                yield [*head, *[MORE] * (length - len(head) - len(tail)), *tail]
        elif shortest <= self.longest:
            yield template(self.longest, head, shortest)
