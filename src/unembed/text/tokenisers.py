"""Text to token ids and back, with a vocabulary learned from the corpus."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from unembed.text import END

UNKNOWN = 1
"""The id of `<unk>`: a word outside a word vocabulary, or one that the corpus itself had blanked out."""

END_MARK = "<end of text>\n"  # No text holds it, since cleaning removes line breaks.
UNKNOWN_MARK = "<unk>"
LEAST_COUNT = 3  # Rarer strings stay in pieces, so that a one-off name is never stored in the vocabulary.


class Tokeniser:
    def __init__(self, definition: str) -> None:
        self.definition = definition
        try:
            self.backend = Tokenizer.from_str(definition)
        except Exception as error:  # The library raises nothing narrower.
            raise ValueError(f"bad tokeniser: {error}") from error
        # A subword model writes <unk> only where its corpus did. In a word vocabulary it is a gap.
        self.unwritten = [UNKNOWN] if isinstance(self.backend.model, models.WordLevel) else []

    def __len__(self) -> int:
        return self.backend.get_vocab_size()

    def encode(self, texts: Iterable[str]) -> Iterator[list[int]]:
        texts = iter(texts)
        while chunk := list(itertools.islice(texts, 4096)):
            yield from (encoding.ids for encoding in self.backend.encode_batch_fast(chunk, add_special_tokens=False))

    @cached_property
    def spellings(self) -> list[str]:
        """Each token's text, with any space before it."""
        return self._texts([[token] for token in range(len(self))])

    def whole_words(self, texts: Iterable[str]) -> Iterator[list[int]]:
        """Yield each text's tokens, less those that are only part of a word."""
        opens, continues = self._joining
        for tokens in self.encode(texts):
            joints = [False, *(opens[a] and continues[b] for a, b in itertools.pairwise(tokens)), False]
            yield [token for token, sides in zip(tokens, itertools.pairwise(joints), strict=False) if not any(sides)]

    @cached_property
    def _joining(self) -> tuple[list[bool], list[bool]]:
        """Whether each token ends with a letter or digit, and whether it begins with one."""
        return [text[-1:].isalnum() for text in self.spellings], [text[:1].isalnum() for text in self.spellings]

    def _texts(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        return self.backend.decode_batch(sequences, skip_special_tokens=False)

    def pieces(self, texts: Iterable[str]) -> set[str]:
        """Return the words that these texts are cut into, whether or not they are in the vocabulary."""
        cut, normalise = self.backend.pre_tokenizer.pre_tokenize_str, self.backend.normalizer.normalize_str
        return {piece for text in texts for piece, _ in cut(normalise(text))}

    def decode(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        return [" ".join(text.split()) for text in self._texts(sequences)]


class BorrowedTokeniser(Tokeniser):
    """A pretrained model's tokeniser, in which its token `end` and END trade numbers."""

    def __init__(self, definition: str, end: int) -> None:
        super().__init__(definition)
        self.backend.no_padding()
        self.backend.no_truncation()
        self.backend.encode_special_tokens = True  # A text that spells out a special token stays text.
        self.traded = {END: end, end: END}
        special = [number for number, token in self.backend.get_added_tokens_decoder().items() if token.special]
        self.unwritten = self._trade(number for number in special if number != end)

    def _trade(self, tokens: Iterable[int]) -> list[int]:
        return [self.traded.get(token, token) for token in tokens]

    def encode(self, texts: Iterable[str]) -> Iterator[list[int]]:
        return map(self._trade, super().encode(texts))

    def _texts(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        return super()._texts([*map(self._trade, sequences)])


def learn_subwords(texts: Sequence[str], size: int) -> Tokeniser:
    """Learn byte-pair merges over bytes, so that any text in any script comes back exactly."""
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.normalizer = normalizers.Prepend(" ")  # A word is the same token at the start as elsewhere.
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=LEAST_COUNT,
        special_tokens=[END_MARK, AddedToken(UNKNOWN_MARK, normalized=True)],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        max_token_length=24,
        show_progress=False,
    )
    backend.train_from_iterator(texts, trainer)
    return Tokeniser(backend.to_str())


def learn_words(texts: Sequence[str], size: int, *, exact: bool) -> Tokeniser:
    """Keep the commonest words and punctuation marks whole; the rest become `<unk>`.

    An exact vocabulary keeps case and each word's leading space, so that it can write text. The other kind is
    for reading: its lower-case bare words match those of a word-vector file.
    """
    backend = Tokenizer(models.WordLevel(unk_token=UNKNOWN_MARK))
    backend.normalizer = normalizers.Prepend(" ") if exact else normalizers.Lowercase()
    pattern = r" ?\w+(?:['’]\w+)*| ?--+| ?[^\w\s]" if exact else r"\w+|[^\w\s]"
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(pattern), "removed", invert=True)
    backend.decoder = decoders.Fuse()
    trainer = trainers.WordLevelTrainer(
        vocab_size=size,
        min_frequency=LEAST_COUNT,
        special_tokens=[END_MARK, UNKNOWN_MARK],
        show_progress=False,
    )
    backend.train_from_iterator((text.replace(UNKNOWN_MARK, "") for text in texts), trainer)
    return Tokeniser(backend.to_str())


def with_words(tokeniser: Tokeniser, words: Sequence[str]) -> Tokeniser:
    """Return a word tokeniser that also knows these words, numbered after its own."""
    definition = json.loads(tokeniser.definition)
    definition["model"]["vocab"] |= {word: number for number, word in enumerate(words, len(tokeniser))}
    return Tokeniser(json.dumps(definition))
