"""Word vectors from GloVe, word2vec, fastText and spaCy files. The format is found from the content."""

from pathlib import Path

from unembed.encoders.vector_files import fasttext, spacy, word2vec
from unembed.encoders.vector_files.table import WordVectors, collect
from unembed.errors import UnembedError
from unembed.text.files import name_of, open_bytes, peek

__all__ = ["WordVectors", "read_word_vectors"]


def read_word_vectors(path: str | Path, *, limit: int | None = None) -> WordVectors:
    """Read a vector file, plain or packed with gzip or zip, or a spaCy pipeline's folder or package name.

    Words keep the file's order, and a repeated word keeps its first vector. Reading stops at `limit` words.
    """
    if limit is not None and limit < 1:
        raise UnembedError(f"The limit is {limit} words: give 1 or more.")
    name = name_of(path)
    if folder := spacy.find_vocabulary(path):
        return collect(spacy.read(folder), name, limit)
    with open_bytes(path) as (stream, _):
        if fasttext.recognises(peek(stream, 64)):
            return collect(fasttext.read(stream, name, limit), name, limit)
        return collect(word2vec.read(stream, name), name, limit)
