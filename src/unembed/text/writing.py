"""Generated texts as lines: plain, JSON Lines, or a table for a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping

Record = Mapping[str, object]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def json_lines(records: Iterable[Record]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def plain_lines(records: Iterable[Record], keys: Iterable[str] = ("text",)) -> Iterator[str]:
    """Yield the given fields, where a record has them, between tabs."""
    return ("\t".join(str(record[key]) for key in keys if key in record) + "\n" for record in records)


def table_lines(records: Iterable[Record], delimiter: str = ",") -> Iterator[str]:
    """Yield a header and rows. A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    line = io.StringIO()
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\n")
    for number, record in enumerate(records):
        if not number:
            writer.writerow(record)
        writer.writerow(map(_as_text, map(str, record.values())))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _as_text(cell: str) -> str:
    is_number = cell[1:].replace(".", "", 1).isdecimal()  # A label such as -1 is no formula.
    return "'" + cell if cell.startswith(_FORMULA_STARTS) and not is_number else cell
