"""The quotas that keep the words coined for one prompt different from each other."""

from collections import Counter

from unembed.text.lexicon import Lexicon, english

RUN = 4  # Letters in a row that count as shared.
QUOTAS = {"echo": 3, "compound": 3, "start": 2, "end": 2, "repeat": 1}


class Variety:
    """Tracks a prompt's words in order.

    At most 3 may share four letters in a row with the prompt, at most 3 may be two common words side by
    side, at most 2 may share their first, or their last, four letters, and none may repeat. Case is ignored.
    """

    def __init__(self, prompt: str, lexicon: Lexicon | None = None) -> None:
        self._prompt = prompt.lower()
        self._lexicon = lexicon or english()
        self._counts: Counter[tuple[str, str]] = Counter()

    def admits(self, word: str) -> bool:
        """Whether the word stays within every quota, given the words added so far."""
        return all(self._counts[kind, key] < QUOTAS[kind] for kind, key in self.traits(word))

    def add(self, word: str) -> None:
        """Count the word against the quotas, admitted or not."""
        self._counts.update(self.traits(word))

    def traits(self, word: str) -> list[tuple[str, str]]:
        """The quotas that the word counts against."""
        word = word.lower()
        traits = [("repeat", word), ("start", word[:RUN]), ("end", word[-RUN:])]
        if any(word[i : i + RUN] in self._prompt for i in range(len(word) - RUN + 1)):
            traits.append(("echo", ""))
        if self._lexicon.is_compound(word):
            traits.append(("compound", ""))
        return traits
