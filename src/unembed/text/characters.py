"""Words to letter ids and back, in any alphabet."""

import unicodedata
from collections.abc import Sequence

from unembed.errors import UnembedError


def fold(word: str) -> str:
    """Return the form in which words are stored and compared: lower case, accents composed."""
    return unicodedata.normalize("NFC", word.lower())


def is_spelled(word: str) -> bool:
    """Tell whether a word is all letters. Vowel signs count, which `str.isalpha` leaves out."""
    return word.isalpha() or (bool(word) and all(unicodedata.category(c)[0] in "LM" for c in word))


class Alphabet:
    """Letters numbered from 1, since 0 is END."""

    def __init__(self, letters: str) -> None:
        self.letters = letters
        self.ids = {letter: number for number, letter in enumerate(letters, 1)}

    def __len__(self) -> int:
        return len(self.letters) + 1

    def encode(self, word: str) -> list[int]:
        try:
            return [self.ids[letter] for letter in word]
        except KeyError as error:
            raise UnembedError(
                f"{word!r} holds {error.args[0]!r}, which this model cannot write. Use its letters: {self.letters[:60]}"
            ) from None

    def decode(self, tokens: Sequence[int]) -> str:
        return "".join([self.letters[token - 1] for token in tokens])
