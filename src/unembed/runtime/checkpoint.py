"""The file from which an interrupted run goes on."""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import safe_open
from torch import Tensor

from unembed.errors import UnembedError
from unembed.runtime.folder import CHECKPOINT, holds_model, reading, write_atomically
from unembed.runtime.weights import pack


@dataclass
class Standing:
    """How far one stage of training has come."""

    steps: int = 0
    spent: float = 0.0  # the share of its time budget, and so of its learning-rate schedule
    best_loss: float = float("inf")
    stalls: int = 0  # checks in a row that did not improve
    slowdown: float = 1.0  # the factor that stalls have put on the learning rate
    finished: bool = False
    checks: list[dict[str, float]] = field(default_factory=list)  # each one's step and scores


class Checkpoint:
    """The weights of each stage so far, and the optimiser's state for the one in progress."""

    def __init__(self, folder: Path | None, fingerprint: str, resume: bool) -> None:
        self.path = folder and folder / CHECKPOINT
        self.fingerprint = fingerprint
        self.standings: dict[str, Standing] = {}
        self.tensors: dict[str, dict[str, Tensor]] = {}
        self.seconds = 0.0  # that the last write took
        if resume:
            self._read()

    def _read(self) -> None:
        if self.path is None:
            raise UnembedError("There is no folder to resume from. Give the output folder of the earlier run.")
        folder = self.path.parent
        if not self.path.exists():
            if holds_model(folder):
                raise UnembedError(f"Training in {folder} has finished. Leave out --resume to train anew.")
            return  # The run died before its first checkpoint.
        with reading(folder), safe_open(self.path, "pt") as file:
            if file.metadata()["fingerprint"] != self.fingerprint:
                raise UnembedError(
                    f"The checkpoint in {folder} comes from other data or options. "
                    "Repeat the earlier command, or leave out --resume to train anew."
                )
            self.standings = {k: Standing(**v) for k, v in json.loads(file.metadata()["standings"]).items()}
            for key in file.keys():  # noqa: SIM118
                stage, name = key.split("/", 1)
                self.tensors.setdefault(stage, {})[name] = file.get_tensor(key).clone()

    def write(self) -> None:
        if self.path:
            started = time.monotonic()
            standings = json.dumps({stage: asdict(standing) for stage, standing in self.standings.items()})
            tensors = {f"{stage}/{k}": v for stage, held in self.tensors.items() for k, v in held.items()}
            write_atomically(self.path, pack(tensors, {"fingerprint": self.fingerprint, "standings": standings}))
            self.seconds = time.monotonic() - started

    def remove(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)
