"""An evaluation as one self-contained page."""

from collections.abc import Sequence

import numpy as np

from unembed.metrics.landscape import landscape, nearest
from unembed.metrics.tabular import Table
from unembed.text.copies import words_of
from unembed.text.markup import Points, chart, html_table, svg

MOST_LISTED = 10_000
DROPPED_BELOW = 0.25  # of its real share
NAMES = "Real text", "Samples"

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Unembed evaluation</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 60rem; margin: 1rem auto; padding: 0 1rem }
section { overflow-x: auto }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem .3rem 0; border-bottom: 1px solid #ddd }
svg { width: 100%; max-width: 44rem }
p { color: #555 }
</style>
<h1>Evaluation</h1>
"""


def page(
    scores: Table, samples: Sequence[str] = (), real: Sequence[str] = (), train: Sequence[str] = (), seed: int = 0
) -> str:
    sections = {"Scores": scores.html()}
    if samples:
        lengths = {name: _lengths(texts) for name, texts in zip(NAMES, (real, samples), strict=True) if texts}
        sections["Lengths"] = svg([chart("Share of sentences", "words", lengths)])
        sections["Modes"] = _modes(samples, real, seed)
        sections["Nearest training sentences"] = _neighbours(samples, train)
    return _HEAD + "".join(f"<section><h2>{title}</h2>\n{body}</section>\n" for title, body in sections.items())


def _lengths(texts: Sequence[str]) -> Points:
    lengths = np.array([len(words_of(text)) for text in texts])
    shares = np.bincount(lengths)[: int(np.quantile(lengths, 0.995)) + 2] / len(lengths)
    return list(enumerate(shares.tolist()))


def _modes(samples: Sequence[str], real: Sequence[str], seed: int) -> str:
    if not (found := landscape(samples, real, seed)):
        return "<p>Needs ten or more varied samples, and as many real sentences (--test or --train).</p>"
    points = {name: side.tolist() for name, side in zip(NAMES, found.points, strict=True)}
    rows = (
        (
            m.example,
            f"{m.real_share:.1%}",
            f"{m.sample_share:.1%}",
            "dropped" * (m.sample_share < DROPPED_BELOW * m.real_share),
        )
        for m in found.modes
    )
    return (
        "<p>Sentences with like words lie together. Blue with no orange is a mode that the samples lack. "
        "Point at a dot to read it. The table has one row for each cluster of real text, the most neglected first.</p>"
        + svg([chart("Map", "", points, dict(zip(NAMES, found.texts, strict=True)))])
        + html_table(["A typical real sentence", *NAMES, ""], rows)
    )


def _neighbours(samples: Sequence[str], train: Sequence[str]) -> str:
    if not train:
        return "<p>Needs the training text (--train).</p>"
    listed = samples[:MOST_LISTED]
    rows = sorted(
        ((text, *found) for text, found in zip(listed, nearest(listed, train), strict=True)), key=lambda row: -row[2]
    )
    which = f"The first {MOST_LISTED:,} samples" if len(samples) > MOST_LISTED else "All samples"
    note = (
        f"<p>{which}, the closest first. This table quotes the training text, so share the page as you would that.</p>"
    )
    return note + html_table(["Sample", "Nearest training sentence", "Cosine"], rows)
