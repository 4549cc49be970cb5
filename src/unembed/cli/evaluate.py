"""`unembed evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from unembed.cli.tables import show_table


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
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report to look at.")] = None,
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
            html=html,
            seed=seed,
        )
    if as_json:
        print(json.dumps(asdict(report)))
    else:
        show_table(*report.table())
