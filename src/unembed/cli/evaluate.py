"""`unembed evaluate`."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from unembed.cli.tables import show_table

_WORD_SCORES = ("novelty", "wordlikeness", "meaning", "variety", "good_rate")


def evaluate(
    samples: Annotated[Path, typer.Argument(help="One sample a line, a table or JSON Lines; - reads a pipe.")],
    test: Annotated[Path | None, typer.Option(help="Held-out real text, for BLEU and detectability.")] = None,
    train: Annotated[Path | None, typer.Option(help="The training text, to look for copies in.")] = None,
    tokenized: Annotated[bool, typer.Option("--tokenized", help="Split on white space only.")] = False,
    grammar: Annotated[Path | None, typer.Option(help="A .gr grammar that samples should parse under.")] = None,
    detectability: Annotated[bool, typer.Option(help="Measure detectability, the slowest score.")] = True,
    words: Annotated[
        bool,
        typer.Option("--words", help="Score coined words: `coin --json` output, or prompt<TAB>word lines."),
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The encoder that judges meaning.", show_default="all-mpnet-base-v2"),
    ] = None,
    seed: Annotated[int, typer.Option(help="Picks the real sentences to compare with.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score generated sentences beside real text, or coined words.

    Example: unembed evaluate samples.txt --test test.txt --train train.txt
    """
    from rich.console import Console

    from unembed.metrics.evaluate import evaluate as score

    with Console(stderr=True).status("Scoring"):
        report = score(
            samples,
            test=test,
            train=train,
            tokenized=tokenized,
            grammar=grammar,
            words=words,
            judge=judge,
            detectability=detectability,
            seed=seed,
        )
    result = asdict(report)
    if as_json:
        print(json.dumps(result))
    elif words:
        rows = [[_label(name), _number(result[name])] for name in _WORD_SCORES]
        show_table(["Measure", "Share of words"], rows, [_settings(result["settings"])])
    else:
        _show_sentences(result)


def _show_sentences(result: dict[str, Any]) -> None:
    real, settings, omitted = result.pop("real") or {}, result.pop("settings"), result.pop("omitted")
    settings["sentences"] = settings.get("real", {})
    rows = [
        [_label(name, value), _number(value), _number(real.get(name)), _settings(settings.get(name, {}))]
        for name, value in result.items()
        if value is not None
    ]
    notes = [f"{_label(name)} left out. {reason}" for name, reason in omitted.items()]
    show_table(["Measure", "Samples", "Real text", "Settings"], rows, notes)


def _label(name: str, value: object = None) -> str:
    """A measure's name; one line for each part of a score that has several."""
    label = "Real text" if name == "real" else name.capitalize().replace("_", " ").replace("bleu", "BLEU")
    return "\n".join(f"{label} {part}" for part in value) if isinstance(value, Mapping) else label


def _number(value: float | Mapping[Any, float] | None) -> str:
    if isinstance(value, Mapping):
        return "\n".join(map(_number, value.values()))
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def _settings(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in settings.items())
