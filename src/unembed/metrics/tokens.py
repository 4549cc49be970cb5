"""The word tokens that measures count."""

import re
from collections.abc import Iterable

# Letters, digits, commas before a space and a final stop need none of NLTK's slow rules, but for six words.
_PLAIN = re.compile(r"(?:[A-Za-z0-9 ]|, )*+[.?!]?")
_FUSED = re.compile("cannot|gimme|gonna|gotta|lemme|wanna", re.IGNORECASE)
_PLAIN_TOKEN = re.compile(r"\w+|\S")

_NEEDLESS_SPACE = re.compile(
    r" (?=[.,;:!?%)\]}]|(?:n['’]t|['’](?:s|m|d|ll|re|ve))\b)"  # it 's late .
    r"|(?<=[(\[{$]) "  # ( $ 5
)
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) (['’]) (?=(?:s|t|m|d|ll|re|ve)\b)")  # don ' t
_PADDED_QUOTE = re.compile(r'" ?([^"]*?) ?"')


def tokenize(texts: Iterable[str], *, tokenized: bool = False) -> list[list[str]]:
    """Split each text as NLTK's `word_tokenize` splits one sentence, or if `tokenized`, on white space."""
    if tokenized:
        return [text.split() for text in texts]
    from nltk.tokenize import NLTKWordTokenizer

    split = NLTKWordTokenizer().tokenize
    return [
        _PLAIN_TOKEN.findall(text) if _PLAIN.fullmatch(text) and not _FUSED.search(text) else split(text)
        for text in texts
    ]


def detokenize(text: str) -> str:
    """Close the gaps that tokenisers open around punctuation and clitics, so that spacing tells nothing."""
    text = " ".join(text.replace("``", '"').replace("''", '"').split())
    text = _SPLIT_CONTRACTION.sub(r"\1", text)
    return _PADDED_QUOTE.sub(r'"\1"', _NEEDLESS_SPACE.sub("", text))
