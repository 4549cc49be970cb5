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
LONGEST_TOKEN = 24  # bytes
FIRST_MERGE = 258  # The two marks and the bytes come before.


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
    """Learn byte-pair merges over bytes, so that any text in any script comes back exactly.

    Many merges are only steps toward a longer one. Where the vocabulary fills up, the last of them give their places
    to whole words: as many as make the corpus shortest.
    """
    backend = _over_bytes(models.BPE())
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=LEAST_COUNT,
        special_tokens=[END_MARK, AddedToken(UNKNOWN_MARK, normalized=True)],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        max_token_length=LONGEST_TOKEN,
        show_progress=False,
    )
    backend.train_from_iterator(texts, trainer)
    merged = Tokeniser(backend.to_str())
    if len(merged) < size:
        return merged
    ranks = _rank_words(_over_bytes(models.WordLevel(unk_token=UNKNOWN_MARK)), texts, 2 * size).get_vocab()
    words = [word for word in sorted(ranks, key=ranks.__getitem__) if len(word) <= LONGEST_TOKEN]
    rivals = [
        merged,
        *(_trade_merges(merged, FIRST_MERGE + (size - FIRST_MERGE) * quarters // 4, words) for quarters in (3, 2, 1)),
    ]
    sample = texts[:: len(texts) // 5000 + 1]
    return min(rivals, key=lambda rival: sum(map(len, rival.encode(sample))))


def _over_bytes(model: models.Model) -> Tokenizer:
    backend = Tokenizer(model)
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.normalizer = normalizers.Prepend(" ")  # A word is the same token at the start as elsewhere.
    backend.decoder = decoders.ByteLevel()
    return backend


def _trade_merges(tokeniser: Tokeniser, kept: int, words: list[str]) -> Tokeniser:
    """Keep so many of the first tokens, and give the others' places to words, which are looked up before merging."""
    definition = json.loads(tokeniser.definition)
    model = definition["model"]
    known = {token: number for token, number in model["vocab"].items() if number < kept}
    model["merges"] = [pair for pair in model["merges"] if {*pair, "".join(pair)} <= known.keys()]
    others = (word for word in words if word not in known)
    model["vocab"] = known | dict(zip(others, range(kept, len(tokeniser)), strict=False))
    model["ignore_merges"] = True
    return Tokeniser(json.dumps(definition))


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
    return Tokeniser(_rank_words(backend, texts, size).to_str())


def _rank_words(backend: Tokenizer, texts: Sequence[str], size: int) -> Tokenizer:
    """Number the commonest words, most frequent first."""
    trainer = trainers.WordLevelTrainer(
        vocab_size=size,
        min_frequency=LEAST_COUNT,
        special_tokens=[END_MARK, UNKNOWN_MARK],
        show_progress=False,
    )
    backend.train_from_iterator((text.replace(UNKNOWN_MARK, "") for text in texts), trainer)
    return backend


def with_words(tokeniser: Tokeniser, words: Sequence[str]) -> Tokeniser:
    """Return a word tokeniser that also knows these words, numbered after its own."""
    definition = json.loads(tokeniser.definition)
    definition["model"]["vocab"] |= {word: number for number, word in enumerate(words, len(tokeniser))}
    return Tokeniser(json.dumps(definition))
