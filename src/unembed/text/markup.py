"""Tables as HTML and charts as SVG. Every string that goes in comes out as text, never as markup."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

COLOURS = "#2b6cb0", "#dd6b20"
WIDTH, HEIGHT, MARGIN = 420, 280, 46

Points = Sequence[Sequence[float]]  # each x, then y


def cell(value: object) -> str:
    """A value as plain text."""
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.001 or not value else f"{value:.1e}"
    if isinstance(value, tuple | list):
        return ", ".join(map(cell, value))
    return "-" if value is None else f"{value:,}" if type(value) is int else str(value)


def html_table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    def row(values: Iterable[object], tag: str) -> str:
        cells = (escape(cell(value)).replace("\n", "<br>") for value in values)
        return "<tr>" + "".join(f"<{tag}>{content}</{tag}>" for content in cells) + "</tr>"

    return "\n".join(["<table>", row(header, "th"), *(row(values, "td") for values in rows), "</table>"])


def chart(
    title: str, across: str, series: Mapping[str, Points], hints: Mapping[str, Sequence[str]] | None = None
) -> str:
    """Draw up to two series as lines or, with a hint to show on each point, as a map of dots."""
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    (left, right), (low, high) = (min(xs), max(xs)), (min(ys), max(ys))

    def place(x: float, y: float) -> tuple[str, str]:
        across, up = (x - left) / (right - left or 1), (y - low) / (high - low or 1)
        inset = 12 if hints else MARGIN
        return f"{inset + across * (WIDTH - inset - 12):.1f}", f"{HEIGHT - inset - up * (HEIGHT - inset - 52):.1f}"

    def label(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {style}>{escape(words)}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>', label(8, 18, title, style='font-weight="bold"')]
    if not hints:
        floor = HEIGHT - MARGIN + 4
        parts += [
            f'<path d="M{MARGIN - 4} 48V{floor}H{WIDTH - 8}" fill="none" stroke="#999"/>',
            *(label(MARGIN - 8, y, f"{value:.3g}", "end") for value, y in ((high, 56), (low, floor))),
            label(MARGIN, floor + 16, f"{left:,g}"),
            label(WIDTH - 8, floor + 16, f"{right:,g}", "end"),
            label((WIDTH + MARGIN) / 2, floor + 30, across, "middle"),
        ]
    for number, ((name, points), colour) in enumerate(zip(series.items(), COLOURS, strict=False)):
        places = [place(*point) for point in points]
        parts.append(label(8 + 130 * number, 37, f"● {name}", style=f'fill="{colour}"'))
        if not hints:
            parts.append(f'<polyline points="{" ".join(map(",".join, places))}" fill="none" stroke="{colour}"/>')
        titles = [f"<title>{escape(hint)}</title>" for hint in hints[name]] if hints else [""] * len(places)
        dots = (f'<circle cx="{x}" cy="{y}" r="2">{hint}</circle>' for (x, y), hint in zip(places, titles, strict=True))
        parts.append(f'<g fill="{colour}" fill-opacity="0.6">{"".join(dots)}</g>')
    return "".join(parts)


def svg(charts: Sequence[str], columns: int = 2) -> str:
    """Set charts side by side in one picture."""
    columns = min(columns, len(charts))
    size = f"{WIDTH * columns} {HEIGHT * -(-len(charts) // columns)}"
    placed = (
        f'<g transform="translate({WIDTH * (number % columns)} {HEIGHT * (number // columns)})">{content}</g>'
        for number, content in enumerate(charts)
    )
    style = 'font-family="sans-serif" font-size="12" fill="#222"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" {style}>{"".join(placed)}</svg>'
