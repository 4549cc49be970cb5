import contextlib
import gzip
import json
import random
import struct
import zipfile

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unembed.encoders.vector_files import read_word_vectors
from unembed.errors import UnembedError

WORDS = ["the", "1990", "café", "#", "мир", "好"]
VECTORS = np.arange(18, dtype=np.float32).reshape(6, 3) / 4 - 2
quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def text(words=WORDS, vectors=VECTORS, end="\n", gap=" "):
    rows = zip(words, vectors, strict=False)
    return "".join(gap.join([word, *map(str, row)]) + end for word, row in rows).encode()


def binary(words=WORDS, vectors=VECTORS, end=b""):
    rows = (word.encode() + b" " + row.tobytes() + end for word, row in zip(words, vectors, strict=False))
    return b"%d %d\n" % (len(words), vectors.shape[1]) + b"".join(rows)


def fasttext(version=12, quantised=False):
    """Three words, 50 buckets and n-grams of 3 to 4 characters. Row i of the matrix is (i, 1)."""
    words = ["cat", "мир", "</s>"]
    parts = [
        struct.pack("<2i", 793712314, version) if version else b"",
        struct.pack("<12id", 2, 5, 5, 1, 5, 1, 2, 2, 50, 3, 4, 100, 1e-4),
        struct.pack("<3iq", 3, 3, 0, 9) + (struct.pack("<q", -1) if version else b""),
        *(word.encode() + b"\0" + struct.pack("<qb", 3, 0) for word in words),
        (bytes([quantised]) if version else b"") + struct.pack("<2q", 53, 2),
        np.array([[i, 1] for i in range(53)], "<f4").tobytes(),
    ]
    return b"".join(parts)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors"

    def from_content(content, **options):
        path.write_bytes(content)
        return read_word_vectors(path, **options)

    return from_content


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "content",
    [
        text(),
        text().rstrip(),
        text(gap="\t"),
        text(end="\n\n"),
        b"6 3\n" + text(end=" \n"),
        b"\xef\xbb\xbf6 3\r\n" + text(end="\r\n"),
        b"2000000 3\n" + text(),
        binary(),
        binary(end=b"\n"),
    ],
    ids=range(9),
)
def test_formats(read, content, pack):
    table = read(pack(content))
    assert (table.words, table.vectors.tolist()) == (WORDS, VECTORS.tolist())
    assert table.vectors.dtype == np.float32 and table.vectors.flags.writeable


@pytest.mark.parametrize("header", [b"", b"6 3\n"])
def test_words_with_spaces(read, header):
    words = [". . .", "at name@domain.com", " ", "\xa0", "Windows 7", "\t"]
    table = read(header + text(words))
    assert (table.words, table.vectors.tolist()) == (words, VECTORS.tolist())


@pytest.mark.parametrize("write", [text, binary])
def test_repeats_and_limit(read, write):
    table = read(write(["a", "b", "a", "c", "d"]), limit=3)
    assert (table.words, table.vectors.tolist()) == (["a", "b", "c"], VECTORS[[0, 1, 3]].tolist())


def test_words_cut_mid_character(read):
    table = read("мир 1 2\n".encode() + b"\xd0\xbc\xd0 3 4\n\xd0\xbc\xd1 5 6\n")
    assert (table.words, table.vectors.tolist()) == (["мир", "м\ufffd"], [[1, 2], [3, 4]])


def test_words_in_a_code_page(read):
    words = ["the", "clichés", "ladrón", "orquídeas", "café"]
    assert read(text(words).decode().encode("cp1252")).words == words


@pytest.mark.parametrize("write", [text, binary])
def test_files_of_several_blocks(read, write):
    words = [f"w{n}" for n in range(3000)]
    vectors = np.random.default_rng(0).standard_normal((3000, 100), np.float32)
    table = read(write(words, vectors))
    assert table.words == words and np.array_equal(table.vectors, vectors)


def test_zip(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "glove.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("small.txt", text())
    assert read_word_vectors(path).words == WORDS
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("other.bin", binary(["a", "b"]))
    with pytest.raises(UnembedError, match=r"'small.txt', 'other.bin': name one"):
        read_word_vectors(path)
    assert read_word_vectors(path / "other.bin").words == ["a", "b"]


@pytest.mark.parametrize("version", [0, 11, 12])
def test_fasttext_averages_ngrams(read, version):
    # The buckets are those of gensim's ft_ngram_hashes. </s> has no n-grams.
    buckets = [[47, 23, 31, 45, 6], [27, 28, 46, 42, 24], []]
    means = [np.mean([row, *np.add(ngrams, 3)]) for row, ngrams in enumerate(buckets)]
    table = read(fasttext(version))
    assert table.words == ["cat", "мир", "</s>"]
    np.testing.assert_allclose(table.vectors, [[mean, 1] for mean in means], rtol=1e-6)
    assert read(gzip.compress(fasttext(version)), limit=1).vectors.tolist() == table.vectors[:1].tolist()


def test_spacy_by_folder_and_by_name(tmp_path, monkeypatch):
    vocab = tmp_path / "xx_tiny" / "xx_tiny-1.0" / "vocab"
    vocab.mkdir(parents=True)
    (tmp_path / "xx_tiny" / "__init__.py").write_text("raise SystemExit('The pipeline must not run.')")
    (vocab / "strings.json").write_text(json.dumps(["", "apple", "coffee", "unused", "international"]))
    keys = {3197928453018144401: 4, 432: 0, 8566208034543834098: 4, 6392893036165415004: 1}
    (vocab / "key2row").write_bytes(msgpack.packb(keys))
    with (vocab / "vectors").open("wb") as file:
        np.save(file, VECTORS)
    monkeypatch.syspath_prepend(tmp_path)
    for source in (vocab.parent, tmp_path / "xx_tiny", "xx_tiny"):
        table = read_word_vectors(source)
        assert table.words == ["coffee", "number", "apple", "international"]
        assert table.vectors.tolist() == VECTORS[[4, 0, 4, 1]].tolist()
    (vocab / "vectors").write_bytes(b"cut")
    with pytest.raises(UnembedError, match="damaged"):
        read_word_vectors("xx_tiny")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text() + b"short 1.0 2.0\n", "Line 7 .* 2 numbers where 3"),
        (b"7 3\n" + text() + b"\nlong 1.0 2.0 3.0 4.0\n", "Line 9 .* 4 numbers where 3"),
        (text() * 20_000 + b"bad 1.0 x 2.0\n", "Line 120001 "),
        (b"6 4\n" + text(), "Line 2 .* 3 numbers where 4"),
        (text() + b"odd 1 nan 2\n", "'odd' .* NaN"),
        (text() + b"big 1 1e99 2\n", "'big' .* infinity"),
        (binary(vectors=VECTORS * np.nan), "'the' .* NaN"),
        (binary()[:-5], "cut short"),
        (fasttext()[:-200], "cut short"),
        (fasttext(quantised=True), "quantised"),
        (b"1 99999999999\nword 1 2\n", "99,999,999,999 dimensions"),
        (b"0 3\n", "no word vectors"),
        (text() + b"a" * 3_000_000, "Line 7 .* over 1 MB"),
        (text().decode().encode("utf-16"), "UTF-16"),
        (text(end="\r"), "carriage returns"),
        (b"", "does not start with words"),
        (b"Some plain prose.\nMore of it.\n", "does not start with words"),
        (random.Random(0).randbytes(5000), "does not start with words"),
    ],
    ids=range(18),
)
def test_refusals(read, content, message):
    with pytest.raises(UnembedError, match=message):
        read(content)


@quick
@given(
    st.lists(st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1), min_size=1, unique=True),
    st.integers(2, 9),
    st.sampled_from([text, binary]),
)
def test_round_trip(read, words, dimensions, write):
    vectors = np.random.default_rng(len(words)).standard_normal((len(words), dimensions), np.float32)
    table = read(write(words, vectors))
    assert table.words == words and np.array_equal(table.vectors, vectors)


@quick
@given(
    st.sampled_from([text(), binary(), fasttext(), fasttext(0), gzip.compress(text(), mtime=0)]),
    st.integers(0, 160),
    st.integers(0, 4),
    st.binary(max_size=4),
)
def test_damage_is_read_or_refused(read, content, start, length, patch):
    with contextlib.suppress(UnembedError):
        table = read(content[:start] + patch + content[start + length :])
        assert len(table.words) == len(table.vectors) and np.isfinite(table.vectors).all()
