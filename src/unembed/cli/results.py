"""Generated sentences to standard output or a file."""

import sys
from collections.abc import Iterable
from pathlib import Path

from unembed.errors import UnembedError
from unembed.text.writing import Record, json_lines, plain_lines, table_lines


def emit(records: Iterable[Record], as_json: bool, output: Path | None = None, show_label: bool = False) -> None:
    """A file's suffix chooses its format. It appears only once it is whole."""
    suffix = output.suffix.lower() if output else ""
    if suffix in (".csv", ".tsv"):
        lines = table_lines(records, "," if suffix == ".csv" else "\t")
    elif as_json or suffix == ".jsonl":
        lines = json_lines(records)
    else:
        lines = plain_lines(records, ("label", "text") if show_label else ("text",))
    if output is None:
        sys.stdout.writelines(lines)
        return
    from unembed.runtime.folder import write_atomically

    write_atomically(output, map(str.encode, lines))


def check_distinct(output: Path | None, source: Path | None) -> None:
    if output and source and output.resolve() == source.resolve():
        raise UnembedError(f"{output} is also the input. Give -o another name.")
