"""Finding a table's header, its text column and its label column."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from unembed.errors import UnembedError
from unembed.text.files import listing

_TEXT_NAMES = ["text", "sentence", "texts", "sentences"]
# These mark a row as the header, but do not settle which column to read.
_HEADER_NAMES = {*_TEXT_NAMES, "word", "words", "prompt", "meaning", "label", "category", "id"}


@dataclass(frozen=True)
class Table:
    """A file's rows. Without `header`, titles and the header are still among them."""

    name: str
    rows: list[list[str]]
    header: list[str] | None = None
    delimiter: str = ""


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).strip('"').casefold()


def _width(row: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)


def find_header(rows: list[list[str]], wanted: list[str]) -> int | None:
    """The index of the widest early row that holds a wanted or a customary column name."""
    names = {_key(name) for name in wanted if not name.isdecimal()} or _HEADER_NAMES
    found = [i for i, row in enumerate(rows[:20]) if names.intersection(map(_key, row))]
    return max(found, key=lambda i: _width(rows[i]), default=None)


def select(table: Table, text_column: str | None, label_column: str | None) -> list[tuple[str, str]]:
    """The text and the label of each row that is not blank. Without a label column, labels are empty."""
    rows = {number: row for number, row in enumerate(table.rows, 1) if _width(row)}
    if not rows:
        return []
    header, certain = table.header or [], True
    if not header:
        early = list(rows.values())[:200]
        start = find_header(early, [name for name in (text_column, label_column) if name])
        certain = start is not None
        if start is None:  # Titles are narrower than the table below them.
            usual = Counter(map(_width, reversed(early))).most_common(1)[0][0]
            start = next(i for i, row in enumerate(early) if _width(row) >= usual)
        header = early[start]
        rows = {number: row for number, row in list(rows.items())[start + 1 :] if row != header}
    body = _aligned(table, rows, len(header))
    label = _named(table, header, label_column, "--label-column") if label_column else None
    text = _named(table, header, text_column, "--text-column") if text_column else None
    if text is None:
        text = _evident(table, header, body or [header], label)
    if not certain and not _is_name(header[text], [row[text] for row in body]):
        body.insert(0, header)
    return [(row[text], "" if label is None else row[label]) for row in body]


def _aligned(table: Table, rows: dict[int, list[str]], width: int) -> list[list[str]]:
    """Rows of at least the header's width. One that is wider has a delimiter loose in a cell."""
    for number, row in rows.items():
        if table.delimiter and _width(row) > width:
            if width > 1:
                raise UnembedError(
                    f"Row {number} of {table.name} has {_width(row)} cells where the first has {width}: "
                    f"put quotation marks around cells that contain {table.delimiter!r}."
                )
            row[:] = [table.delimiter.join(row)]
    return [row + [""] * (width - len(row)) for row in rows.values()]


def _named(table: Table, header: list[str], name: str, option: str) -> int:
    """The index of a column given by name or by number."""
    matches = [i for i, cell in enumerate(header) if cell == name]
    matches = matches or [i for i, cell in enumerate(header) if _key(cell) == _key(name)]
    if len(matches) == 1:
        return matches[0]
    if name in map(str, range(1, len(header) + 1)):
        return int(name) - 1
    raise UnembedError(
        f"{table.name} has {'more than one' if matches else 'no'} column {name!r}: "
        f"give {option} the name or number of one of {listing(header)}."
    )


def _evident(table: Table, header: list[str], body: list[list[str]], label: int | None) -> int:
    """The column named like text, or the only one that holds phrases, or the only one that holds words."""
    keys = [_key(cell) for cell in header]
    for name in _TEXT_NAMES:
        if name in keys:
            return _named(table, header, name, "--text-column")
    cells = {i: [row[i] for row in body[:1000] if row[i].strip()] for i in range(len(header)) if i != label}
    words = [i for i in cells if sum(any(map(str.isalpha, cell)) for cell in cells[i]) > len(cells[i]) / 2]
    phrases = [i for i in words if median(map(_length, cells[i])) >= 3]
    if len(candidates := phrases or words) != 1:
        raise UnembedError(
            f"Cannot tell which column of {table.name} holds the text: "
            f"give --text-column the name or number of one of {listing(header)}."
        )
    return candidates[0]


def _length(cell: str) -> int:
    """Roughly how many words a cell has, also in scripts written without spaces."""
    return len(cell.split()) + sum("\u3040" <= character <= "\u9fff" for character in cell) // 2


def _is_name(first: str, below: list[str]) -> bool:
    """Whether a column's first cell names it: short beside the texts below, and not a sentence."""
    usual = median(map(_length, below[:1000])) if below else 0
    return _length(first) <= min(3, usual / 2) and not first.rstrip().endswith(tuple(".!?。！？"))
