"""A word and then its numbers: word2vec text and binary, GloVe (no header) and fastText's .vec."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import IO

import numpy as np
from numpy.typing import NDArray

from unembed.encoders.vector_files.table import BLOCK_BYTES, MAX_WORD_BYTES, Block, check_dimensions, damaged
from unembed.errors import UnembedError
from unembed.text.files import MAX_LINE_BYTES, long_line, peek

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*\n")
_NUMBER = re.compile(rb"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf|infinity)", re.I)


def read(stream: IO[bytes], name: str) -> Iterator[Block]:
    """The rows of a text or binary file, with or without a header."""
    head = peek(stream, MAX_LINE_BYTES)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UnembedError(f"{name} is in UTF-16: save it as UTF-8.")
    if b"\r" in head.rstrip() and b"\n" not in head:
        raise UnembedError(f"{name} ends its lines with carriage returns alone: save it with line feeds.")
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    header = _HEADER.match(head, start)
    start = header.end() if header else start
    stream.seek(start)
    widths = [_count_numbers(line) for line in head[start:].split(b"\n", 20)[:20] if line.strip()]
    if header:
        count, dimensions = map(int, header.groups())
    elif max(widths, default=0) > 1:  # Words with one number each are counts or scores.
        dimensions = Counter(filter(None, widths)).most_common(1)[0][0]
    else:
        raise UnembedError(
            f"{name} does not start with words followed by numbers: give a GloVe, word2vec or fastText file."
        )
    check_dimensions(dimensions, name)
    if header and max(widths, default=0) < min(dimensions, 2):
        return _binary_blocks(stream, name, count, dimensions)
    return _text_blocks(stream, name, dimensions, head.count(b"\n", 0, start) + 1)


def _count_numbers(line: bytes) -> int:
    """How many numbers end a line, not counting its word, which may be a number too."""
    fields = line.split()[0 if line[:1].isspace() else 1 :]
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields)))


def _binary_blocks(stream: IO[bytes], name: str, count: int, dimensions: int) -> Iterator[Block]:
    size, data = 4 * dimensions, b""
    while count:
        chunk = stream.read(BLOCK_BYTES)
        if not chunk or len(data) > MAX_WORD_BYTES + size:
            raise damaged(name)
        data += chunk
        words, rows, start, last = [], [], 0, len(data) - size
        # The search skips a byte, so that a word may be a space.
        while count and 0 < (space := data.find(b" ", start + 1)) < last:
            words.append(data[start:space].lstrip(b"\n"))
            start = space + 1 + size
            rows.append(data[space + 1 : start])
            count -= 1
        data = data[start:]
        yield words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dimensions)


def _text_blocks(stream: IO[bytes], name: str, dimensions: int, number: int) -> Iterator[Block]:
    while chunk := stream.read(MAX_LINE_BYTES):
        lines = (chunk + stream.readline(MAX_LINE_BYTES)).removesuffix(b"\n").split(b"\n")
        if len(lines[-1]) >= MAX_LINE_BYTES:
            raise long_line(name, number + len(lines) - 1)
        words, _, rests = zip(*(line.partition(b" ") for line in lines), strict=True)
        rows = _parse(rests, dimensions)
        if rows is not None:
            yield list(words), rows
        elif split := {i: _split(line, dimensions) for i, line in enumerate(lines) if line.strip()}:
            rows = _parse(tuple(rest for _, rest in split.values()), dimensions)
            if rows is None:
                bad = next(i for i, (_, rest) in split.items() if _parse((rest,), dimensions) is None)
                raise UnembedError(
                    f"Line {number + bad} of {name} ends in {_count_numbers(lines[bad])} numbers "
                    f"where {dimensions} are expected: mend or remove that line."
                )
            yield [word for word, _ in split.values()], rows
        number += len(lines)


def _split(line: bytes, dimensions: int) -> tuple[bytes, bytes]:
    """A row's word and numbers, where the word may contain spaces or be one. A ragged row has no numbers."""
    fields = line.rsplit(None, dimensions)
    if len(fields) == dimensions and line[:1].isspace():
        return line[: len(line) - len(line.lstrip()) - 1], line.strip()
    word, rest = fields[0], b" ".join(fields[1:])
    *before, last = word.split()
    # "Windows 7" before decimals is a word; "cat 0.7" has a number too many.
    surplus = before and _NUMBER.fullmatch(last) and not (last.isdigit() and b"." in rest)
    return word, b"" if surplus else rest


def _parse(rests: tuple[bytes, ...], dimensions: int) -> NDArray[np.float32] | None:
    """Rows of numbers as a matrix, or None unless each row has the right count."""
    if not all(rest.strip() and rest.isascii() for rest in rests):
        return None
    try:
        rows = np.loadtxt(rests, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return rows if rows.shape == (len(rests), dimensions) else None
