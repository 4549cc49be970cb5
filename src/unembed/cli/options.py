"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Output = Annotated[Path, Option("-o", "--output", metavar="DIR", help="Folder for the model.")]
Minutes = Annotated[
    float | None,
    Option(help="Time budget for the whole command. Default: until validation loss stops falling."),
]
Resume = Annotated[bool, Option("--resume", help="Go on from the checkpoint of an interrupted run.")]
TrainingSeed = Annotated[int, Option(help="Seed for the split, the first weights and the batches.")]
Seed = Annotated[int | None, Option(help="Seed, for the same output each time.")]
Device = Annotated[str | None, Option(help="cpu, cuda or mps. Default: the best one present.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
TextColumn = Annotated[str | None, Option(help="Name or number of the table column that holds the text.")]
