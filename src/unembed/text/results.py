"""What the verbs return: a list that a notebook shows as a table."""

from dataclasses import asdict, is_dataclass
from typing import Any, TypeVar

from unembed.text.markup import html_table

MOST_SHOWN = 200

Item = TypeVar("Item")


def record(result: Any, prompt: str | None = None) -> dict[str, Any]:
    """A sentence's or a coined word's text, with whichever of its label, scores and prompt it has."""
    own = asdict(result) if is_dataclass(result) else {"text": str(result), **vars(result)}  # type: ignore[arg-type]
    return {key: value for key, value in {**own, "prompt": prompt}.items() if value is not None}


class Results(list[Item]):
    def _repr_html_(self) -> str:
        records = [record(result) for result in self[:MOST_SHOWN]]
        header = list(dict.fromkeys(key for fields in records for key in fields))
        more = f"\n<p>and {len(self) - MOST_SHOWN:,} more</p>" if len(self) > MOST_SHOWN else ""
        return html_table(header, (map(fields.get, header) for fields in records)) + more
