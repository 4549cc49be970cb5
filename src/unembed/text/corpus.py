"""Sentences from files, folders, standard input or Python strings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from unembed.errors import UnembedError
from unembed.text import columns, files, prose, table_files
from unembed.text.files import read_text

__all__ = ["Corpus", "Source", "clean", "read_corpus", "read_text", "read_texts"]

Source = str | Path | Iterable[Path] | Iterable[str]

_FOLDER_SUFFIXES = {"", ".txt", ".text", ".md", ".parquet", ".xlsx", ".gz", ".zip"}
_FOLDER_SUFFIXES |= table_files.DELIMITED_SUFFIXES | table_files.JSON_SUFFIXES
# Terminal colours, control codes other than white space, byte-order marks, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")


@dataclass(frozen=True)
class Corpus:
    """Sentences in their order, with duplicates.

    `follows[i]` says that sentence i comes directly after sentence i - 1 in one document.
    `left_out` counts what was not kept, by reason. `kept` says of each text read whether it is among `sentences`.
    """

    sentences: list[str]
    follows: list[bool]
    labels: list[str] | None
    left_out: dict[str, int]
    kept: list[bool]

    def summary(self) -> str:
        """One line that says what was read and what was left out."""
        line = f"Read {len(self.sentences):,} sentence{'s' * (len(self.sentences) != 1)}"
        if self.labels:
            count = len(set(self.labels))
            line += f" with {count:,} label{'s' * (count != 1)}"
        reasons = ", ".join(f"{count:,} ({reason})" for reason, count in self.left_out.items())
        return f"{line}; left out {reasons}." if reasons else f"{line}."


class _Entry(NamedTuple):
    """A cleaned text. One with a `fault` is left out; one with neither text nor fault ends a document."""

    text: str = ""
    label: str = ""
    fault: str = ""


def clean(text: str) -> str:
    """Text in composed Unicode form, with single spaces and without an `<s> ... </s>` wrapper."""
    text = " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).split())
    if text.startswith("<s>") and text.endswith("</s>"):
        return text[3:-4].strip()
    return text


def read_corpus(
    source: Source,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Iterable[str] | None = None,
    max_characters: int = 1000,
) -> Corpus:
    """Read a file, a folder, "-" for standard input, several `Path`s, or an iterable of the texts themselves.

    Prose is split into sentences; lines, rows and Python strings are taken as they are.
    Columns go by name or by number from 1. Labels come from `label_column`, from `labels` for the texts
    themselves, or from sub-folder names when all of a folder's text is in two or more of them.
    """
    if max_characters < 1:
        raise UnembedError(f"max_characters is {max_characters}: give 1 or more.")
    items = [Path(source)] if isinstance(source, str | Path) else list(source)
    paths = [item for item in items if isinstance(item, Path)]
    if paths and labels is not None:
        raise UnembedError("`labels` goes with a list of texts: for a table, give label_column instead.")
    if paths and len(paths) == len(items):
        entries = _file_entries(paths, text_column, label_column)
    elif text_column or label_column:
        raise UnembedError("A list of texts has no columns: give the path of a table instead.")
    else:
        entries = _string_entries(items) if labels is None else _labelled_entries(items, list(labels))

    sentences, follows, found, left_out = [], [], [], Counter[str]()
    continues, kept = False, []
    for text, label, fault in entries:
        if len(text) > max_characters:
            fault = f"over {max_characters:,} characters"
        if fault:
            left_out[fault] += 1
        elif text:
            sentences.append(text)
            follows.append(continues)
            found.append(label)
        continues = bool(text) and not fault
        if text:
            kept.append(continues)
    labelled = label_column or labels is not None or (all(found) and len(set(found)) > 1)
    corpus = Corpus(sentences, follows, found if labelled else None, dict(left_out), kept)
    if not sentences:
        where = files.listing(map(files.name_of, paths)) if len(paths) != 1 else files.name_of(paths[0])
        raise UnembedError(f"{corpus.summary()} Check that {where or 'the corpus'} holds text.")
    return corpus


def read_texts(path: str | Path, *, text_column: str | None = None) -> list[str]:
    """One text for each line or row that is not blank, never split and never left out for its length."""
    content = _load(path, text_column, None)
    if isinstance(content, str) and text_column:
        raise _no_table(path, text_column)
    raw = content.split("\n") if isinstance(content, str) else [text for text, _ in content]
    if texts := list(filter(None, map(clean, raw))):
        return texts
    raise UnembedError(f"{files.name_of(path)} holds no text: give a file with one text a line or row.")


def _string_entries(items: Iterable[object]) -> Iterator[_Entry]:
    for number, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise UnembedError(
                f"Item {number} of the corpus is a {type(item).__name__}: give only strings, or only paths."
            )
        yield _Entry(clean(item))


def _labelled_entries(items: Sequence[object], labels: list[str]) -> Iterator[_Entry]:
    if len(labels) != len(items):
        raise UnembedError(f"There are {len(items):,} texts and {len(labels):,} labels: give one label for each.")
    names = ("" if label is None or label != label else str(label) for label in labels)  # NaN is a missing label.
    return _row_entries(list(zip((entry.text for entry in _string_entries(items)), names, strict=True)), labelled=True)


def _file_entries(paths: list[Path], text_column: str | None, label_column: str | None) -> Iterator[_Entry]:
    found_table = False
    for path in paths:
        for file in _folder_files(path) if path.expanduser().is_dir() else [path]:
            if file != path and file.suffix.lower() not in _FOLDER_SUFFIXES:
                yield _Entry(fault="file of another kind")
                continue
            content = _load(file, text_column, label_column)
            if not isinstance(content, str):
                found_table = True
                entries = _row_entries(content, labelled=bool(label_column))
            elif label_column:
                raise _no_table(file, label_column)
            else:
                entries = chain(_text_entries(content), [_Entry()])
            sub_folders = () if label_column or file == path else file.relative_to(path.expanduser()).parts[:-1]
            yield from (entry._replace(label=sub_folders[0]) for entry in entries) if sub_folders else entries
    if text_column and not found_table:
        raise _no_table(paths[0], text_column)


def _folder_files(folder: Path) -> list[Path]:
    folder = folder.expanduser()
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if not files.is_incidental(path.relative_to(folder)))


def _row_entries(rows: list[tuple[str, str]], *, labelled: bool) -> Iterator[_Entry]:
    for row in rows:
        text, label = map(clean, row)
        yield _Entry(text, label, "no text" if not text else "no label" if labelled and not label else "")
        yield _Entry()


def _text_entries(text: str) -> Iterator[_Entry]:
    text = prose.strip_gutenberg(text)
    paragraphs = prose.paragraphs(text)
    if paragraphs is None:
        yield from _string_entries(text.split("\n"))
        return
    for paragraph in filter(None, map(clean, paragraphs)):
        if prose.is_heading(paragraph):
            yield _Entry(fault="heading")
        else:
            yield from map(_Entry, prose.sentences(paragraph))


def _load(path: str | Path, text_column: str | None, label_column: str | None) -> str | list[tuple[str, str]]:
    """A table's texts and labels, or the text of any other file."""
    data, suffix = files.read_bytes(path)
    name, wanted = files.name_of(path), [column for column in (text_column, label_column) if column]
    table: columns.Table | None
    if suffix == ".parquet" or (data.startswith(b"PAR1") and data.endswith(b"PAR1")):
        table = table_files.read_parquet(data, name)
    elif suffix == ".xlsx":
        table = table_files.read_workbook(data, name, wanted)
    else:
        if suffix != ".json":  # Programs write a whole JSON document on one line.
            files.check_lines(data, path)
        text = files.unix_lines(files.decode(data, path))
        table = table_files.read_json(text, suffix, name)
        table = table or table_files.read_delimited(text, suffix, name, wanted)
        if table is None:
            return text
    return columns.select(table, text_column, label_column)


def _no_table(path: str | Path, column: str) -> UnembedError:
    return UnembedError(
        f"Found no table with a column {column!r} in {files.name_of(path)}: "
        "check the name, or leave the option out for plain text."
    )
