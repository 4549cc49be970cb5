"""What a model folder says of itself to people: a model card, and a picture of its training."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from unembed.text.markup import chart, html_table, svg

CARD, CURVES = "README.md", "curves.svg"
USES = {"sentences": "sample(10)", "words": 'coin("a meaning")'}


def notes(kind: str, settings: Mapping[str, Any], record: Mapping[str, Any]) -> dict[str, bytes]:
    """Return each file's content, by name."""
    charts = [drawn for stage, checks in record.get("curves", {}).items() for drawn in _charts(stage, checks)]
    sections = [
        f"---\nlibrary_name: unembed\n---\n\n# An Unembed model of {kind}",
        f"```python\nimport unembed\n\nunembed.load(FOLDER_OR_NAME).{USES.get(kind, '')}\n```",
    ]
    tables = {"Scores": record.get("scores"), "Training": record.get("training"), "Settings": settings}
    sections += [f"## {name}\n\n{html_table(['Name', 'Value'], _flat(rows))}" for name, rows in tables.items() if rows]
    if not charts:
        return {CARD: _sealed("\n\n".join(sections))}
    return {CARD: _sealed("\n\n".join([*sections, f"![Training curves]({CURVES})"])), CURVES: _sealed(svg(charts))}


def _flat(settings: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{within}{name}: ")
        elif value not in (None, []):
            yield within + name, len(value) if isinstance(value, list) else value


def _charts(stage: str, checks: list[dict[str, float]]) -> Iterator[str]:
    for title, names in (("loss", ("training", "validation")), ("diversity, 1 as real vectors'", ("spread",))):
        series = {name: [(check["step"], check[name]) for check in checks if name in check] for name in names}
        if series := {name: points for name, points in series.items() if points}:
            yield chart(f"{stage}: {title}", "steps", series)


def _seal(content: bytes) -> bytes:
    return b"\n<!-- unembed " + hashlib.sha256(content).hexdigest()[:16].encode() + b" -->\n"


def _sealed(text: str) -> bytes:
    return text.encode() + _seal(text.encode())


def is_untouched(content: bytes) -> bool:
    """Whether this is a note exactly as we wrote it, and so ours to replace."""
    return content.endswith(_seal(content[: -len(_seal(b""))]))
