"""A report as rows of text, for a terminal, a page or a notebook."""

from collections.abc import Mapping
from dataclasses import asdict
from html import escape
from typing import Any, NamedTuple

from unembed.text.markup import cell, html_table

_WORD_SCORES = ("novelty", "wordlikeness", "meaning", "variety", "good_rate")


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    notes: list[str]

    def html(self) -> str:
        return html_table(self.header, self.rows) + "".join(f"\n<p>{escape(note)}</p>" for note in self.notes)


def word_table(report: Any) -> Table:
    rows = [[_label(name), _number(getattr(report, name))] for name in _WORD_SCORES]
    return Table(["Measure", "Share of words"], rows, [_settings(report.settings)])


def sentence_table(report: Any) -> Table:
    result = asdict(report)
    real, settings, omitted = result.pop("real") or {}, result.pop("settings"), result.pop("omitted")
    settings["sentences"] = settings.get("real", {})
    rows = [
        [_label(name, value), _number(value), _number(real.get(name)), _settings(settings.get(name, {}))]
        for name, value in result.items()
        if value is not None
    ]
    notes = [f"{_label(name)} left out. {reason}" for name, reason in omitted.items()]
    return Table(["Measure", "Samples", "Real text", "Settings"], rows, notes)


def _label(name: str, value: object = None) -> str:
    """A measure's name; one line for each part of a score that has several."""
    label = "Real text" if name == "real" else name.capitalize().replace("_", " ").replace("bleu", "BLEU")
    return "\n".join(f"{label} {part}" for part in value) if isinstance(value, Mapping) else label


def _number(value: float | Mapping[Any, float] | None) -> str:
    return "\n".join(map(cell, value.values())) if isinstance(value, Mapping) else cell(value)


def _settings(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in settings.items())
