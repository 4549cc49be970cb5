"""Rows of cells from CSV, TSV, JSON, JSON Lines, Parquet and Excel files."""

import csv
import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from unembed.errors import UnembedError
from unembed.extras import require
from unembed.text.columns import Table, find_header
from unembed.text.files import MAX_LINE_BYTES, check_size

DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def read_delimited(text: str, suffix: str, name: str, wanted: list[str]) -> Table | None:
    """A table with commas, semicolons, tabs or bars. None where neither suffix nor content shows one."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    head = text[:MAX_LINE_BYTES]
    delimiters = "\t,;|" if suffix in {".tsv", ".tab"} else ",\t;|"
    fits = {delimiter: _fit(head, delimiter, wanted) for delimiter in delimiters}
    delimiter = max(fits, key=lambda delimiter: fits[delimiter])
    named, regularity = fits[delimiter]
    if suffix not in DELIMITED_SUFFIXES:
        if not ((named and (wanted or regularity > 0.8)) or fits["\t"][1] > 0.9):
            return None
        delimiter = delimiter if named else "\t"
    elif not named and regularity < 0.6:
        delimiter = delimiters[0]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if delimiter != "\t":
            raise UnembedError(
                f"Row {len(rows) + 1} of {name} has a stray quotation mark ({error}): "
                "quote the whole cell, and double the marks inside it."
            ) from error
        rows = [line.split("\t") for line in text.split("\n")]  # Most TSV files know no quoting.
    return Table(name, rows, delimiter=delimiter)


def _fit(head: str, delimiter: str, wanted: list[str]) -> tuple[int, float]:
    """The width of the header that a delimiter reveals, and the share of rows that it splits alike."""
    reader = csv.reader(io.StringIO(head), delimiter=delimiter)
    rows = [row for row in islice(reader, 200) if any(map(str.strip, row))]
    header = find_header(rows, wanted)
    rows = rows[header:]
    widths = Counter(len(row) for row in rows if sum(bool(cell.strip()) for cell in row) > 1)
    regularity = max(widths.values(), default=0) / max(len(rows), 2)
    return (0 if header is None else len(rows[0])), regularity


def read_json(text: str, suffix: str, name: str) -> Table | None:
    """A table from JSON or JSON Lines. None for text that neither is named nor starts like either."""
    if suffix not in JSON_SUFFIXES and not text.lstrip().startswith(("{", "[")):
        return None
    values: list[Any] = []
    try:
        values.extend(_json_values(text))
    except (ValueError, RecursionError) as error:
        if suffix not in JSON_SUFFIXES and not (values and isinstance(values[0], dict)):
            return None
        raise UnembedError(f"{name} is not valid JSON ({error}): mend it there.") from error
    records = _records(values[0]) if len(values) == 1 else values
    if all(isinstance(record, list) for record in records):
        return Table(name, [[_cell(value) for value in record] for record in records])
    return _from_records([r if isinstance(r, dict) else {"text": r} for r in records], name)


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            value, position = decoder.raw_decode(text, position)
            yield value


def _records(value: Any) -> list[Any]:
    """The records of a list, of {"data": [...]}, or of an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("text"), str):
        return [value]
    lists = {key: column for key, column in value.items() if isinstance(column, list)}
    nested = [column for column in lists.values() if column and isinstance(column[0], dict)]
    if len(nested) == 1:
        return nested[0]
    if len({len(column) for column in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return [value]


def _from_records(records: list[dict[str, Any]], name: str) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) > 1000:
        raise UnembedError(f"{name} has over 1,000 different keys: give a list of objects with a text key.")
    return Table(name, [[_cell(record.get(key)) for key in keys] for record in records], header=keys)


def _cell(value: Any) -> str:
    """A value as text. Missing, nested and binary values are empty."""
    if value is None or value != value or isinstance(value, dict | list | bytes):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_parquet(data: bytes, name: str) -> Table:
    """The table of a Parquet file."""
    arrow, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        check_size(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)), name)
        flat = [field.name for field in file.schema_arrow if not arrow.types.is_nested(field.type)]
        return _from_records(file.read(flat, use_threads=False).to_pylist(), name)
    except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UnembedError(f"{name} is a damaged Parquet file: export it again.") from error


def read_workbook(data: bytes, name: str, wanted: list[str]) -> Table:
    """The first sheet of an Excel workbook that has the wanted header, or else the longest."""
    openpyxl = require("openpyxl", "tables")
    sheets = []
    try:
        check_size(sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()), name)
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size.
            sheets.append([[_cell(value) for value in row] for row in sheet.values])
    except UnembedError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise UnembedError(f"{name} is a damaged workbook: save it again as .xlsx or .csv.") from error
    named = [rows for rows in sheets if find_header(rows, wanted) is not None]
    return Table(name, named[0] if named else max(sheets, key=len, default=[]))
