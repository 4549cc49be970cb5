"""Which words are fit to offer."""

from collections.abc import Sequence

from unembed.text.english import looks_inflected, stems
from unembed.text.lexicon import COMMON_WORDS, Lexicon, of_language
from unembed.text.offensive import may_offend
from unembed.words.vocabulary import Vocabulary


class Screen:
    """Refuses real words, their misspellings and inflections, and whatever may offend."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        if vocabulary.language:
            self.lexicon = of_language(vocabulary.language)
        else:
            words = [*vocabulary.table.words, *vocabulary.others]
            self.lexicon = Lexicon(words, words[:COMMON_WORDS])
        self.english = vocabulary.language in (None, "en")
        # A few thousand vectors are no dictionary, so a model of no stated language refuses English too.
        self.lexicons = [self.lexicon] if vocabulary.language else [self.lexicon, of_language("en")]

    def passes(self, word: str, avoided: Sequence[str], suffix: str = "") -> bool:
        """An inflection passes only where the request chose the ending itself, with a `suffix`."""
        return (
            all(lexicon.is_new(word) for lexicon in self.lexicons)
            and not (self.english and not suffix and self._is_inflection(word))
            and not any(bad in word for bad in avoided)
            and not may_offend(word)
        )

    def _is_inflection(self, word: str) -> bool:
        return looks_inflected(word) or any(stem in lexicon.known for stem in stems(word) for lexicon in self.lexicons)
