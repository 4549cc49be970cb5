"""The one training loop."""

import hashlib
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from torch import Tensor

from unembed.errors import UnembedError, check_range
from unembed.runtime import team
from unembed.runtime.checkpoint import Checkpoint, Standing
from unembed.runtime.device import find_device, seeded
from unembed.runtime.folder import Saved, check_target, write_model
from unembed.runtime.progress import Reporter, clock
from unembed.runtime.tasks import Task
from unembed.runtime.weights import prefixed, under

WARM_UP_STEPS = 30
DECAY_SHARE = 0.6  # The learning rate falls to zero over this last part of a budget.
LEAST_GAIN = 0.001  # A smaller relative gain in validation loss counts as a stall.
MOST_CHECKS = 200  # An end for a loss that falls for ever, as it does on text with nothing left to guess.
CHECKPOINT_SECONDS = 30.0  # between checkpoints, and as much again for each second that writing one takes
CLOSING_SECONDS = 3.0  # of the budget, for saving the model and leaving


@dataclass(frozen=True)
class RunOptions:
    """What every training command takes."""

    output: Path | None = None
    minutes: float | None = None
    resume: bool = False
    seed: int = 0
    device: str | None = None
    progress: bool = False
    started: float = field(default_factory=time.monotonic)  # when the budget began


class Run:
    """One training command: its stages share a time budget, a random source and a checkpoint."""

    def __init__(self, options: RunOptions) -> None:
        check_range("--minutes", options.minutes, 0.01, 100_000)
        self.device = team.join(find_device(options.device))
        if team.rank():
            options = replace(options, output=None, resume=False, progress=False)
        if options.output:
            check_target(options.output)
        self.options = options
        self.rng = seeded(options.seed, self.device)
        self.reporter = Reporter(options.progress)
        self.checkpoint = Checkpoint(None, "", resume=False)
        self.deadline = math.inf
        if options.minutes:
            self.deadline = options.started + max(60 * options.minutes - CLOSING_SECONDS, 30 * options.minutes)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def begin(self, inputs: Iterable[str]) -> None:
        """Start checkpointing. `inputs` are the data and settings, which a resumed run must share."""
        digest = hashlib.sha256(str(self.options.seed).encode())
        for text in inputs:
            digest.update(text.encode() + b"\n")
        if team.leaders(digest.hexdigest()) != digest.hexdigest():
            raise UnembedError("The processes have different data or options. Give every machine the same.")
        checkpoint = self.checkpoint = Checkpoint(self.options.output, digest.hexdigest(), self.options.resume)
        checkpoint.standings, checkpoint.tensors = team.leaders((checkpoint.standings, checkpoint.tensors))

    def fit(self, name: str, task: Task, share: float = 1.0) -> Standing:
        """Train until validation stalls or `share` of the time left is spent. Keep the best weights."""
        stage = _Stage(self, name, task)
        if not stage.standing.finished:
            stage.train(self.seconds_left * share)
        task.module.load_state_dict(stage.best)
        task.module.eval()
        return stage.standing

    def finish(self, saved: Saved) -> Saved:
        """Add the run to the model's record, write the model if it has a folder, and only then drop the checkpoint."""
        standings = self.checkpoint.standings.items()
        losses = {f"Validation loss, {name}": standing.best_loss for name, standing in standings}
        record = {
            "scores": saved.record.get("scores", {}) | losses,
            "training": saved.record.get("training", {}) | {"minutes": self.options.minutes, "seed": self.options.seed},
            "curves": {name: standing.checks for name, standing in standings},
        }
        saved = replace(saved, record=record)
        if self.options.output:
            write_model(self.options.output, saved)
            self.checkpoint.remove()
            self.reporter.say(f"Saved the model in {self.options.output}.")
        return saved


class _Stage:
    def __init__(self, run: Run, name: str, task: Task) -> None:
        self.run, self.name, self.task = run, name, task
        self.standing = run.checkpoint.standings.setdefault(name, Standing())
        saved = run.checkpoint.tensors.get(name, {})
        self.best = under("best", saved)
        if saved and not self.standing.finished:
            task.module.load_state_dict(under("weights", saved))
            for number, optimiser in enumerate(task.optimisers):
                optimiser.load_state_dict(under(f"optimiser{number}", saved))
            run.rng.manual_seed(run.options.seed ^ self.standing.steps)
            run.reporter.say(f"{name}: resuming at step {self.standing.steps:,}")
        if team.rank():  # Each process draws its own batches and noise.
            run.rng.manual_seed(run.options.seed ^ (team.rank() << 32) ^ self.standing.steps)
        team.follow(list(task.module.state_dict().values()))

    def train(self, seconds: float) -> None:
        standing, task, checkpoint = self.standing, self.task, self.run.checkpoint
        started = saved_at = time.monotonic()
        first_step, spent_before, check_seconds = standing.steps, standing.spent, 0.0
        with self.run.reporter.bar(self.name) as show:
            while not standing.finished:
                loss = self.step()
                elapsed = time.monotonic() - started
                pace = elapsed / (standing.steps - first_step)
                to_check = -standing.steps % task.steps_per_check
                if math.isfinite(seconds):
                    left = seconds - elapsed - pace - (check_seconds or pace * task.check_cost) - 2 * checkpoint.seconds
                    standing.spent = team.leaders(1 - (1 - spent_before) * max(left, 0) / max(seconds, 1e-9))
                    done, outlook = standing.spent, f"{clock(left)} left"
                else:
                    done, outlook = (
                        1 - to_check / task.steps_per_check,
                        f"{clock(to_check * pace)} to next check",
                    )
                show(done, f"loss {loss:.3f}, {outlook}")
                if not to_check or standing.spent >= 1:
                    self.check(outlook if math.isfinite(seconds) else f"{clock(elapsed)} spent")
                    check_seconds = time.monotonic() - started - elapsed
                if standing.finished or time.monotonic() - saved_at > CHECKPOINT_SECONDS * (1 + checkpoint.seconds):
                    self.save()
                    saved_at = time.monotonic()

    def step(self) -> float:
        standing = self.standing
        standing.steps += 1
        schedule = min(standing.steps / WARM_UP_STEPS, standing.slowdown, (1 - standing.spent) / DECAY_SHARE)
        for optimiser in self.task.optimisers:
            optimiser.scale_rate(schedule)
        if not self.task.module.training:
            self.task.module.train()
        return self.task.step(self.run.rng)

    def check(self, outlook: str) -> None:
        """Validate, keep the weights if they are the best yet, and decide whether to slow down or stop."""
        standing, task = self.standing, self.task
        task.module.eval()
        loss = team.leaders(task.validate())
        scores = {"step": standing.steps, "validation": loss, **task.scores()}
        standing.checks.append({name: round(score, 4) for name, score in scores.items() if math.isfinite(score)})
        if loss < standing.best_loss * (1 - LEAST_GAIN):
            standing.stalls = 0
        else:
            standing.stalls += 1
            standing.slowdown *= task.slowdown
        if loss < standing.best_loss:  # never true of NaN
            standing.best_loss = loss
            self.best = {key: tensor.clone() for key, tensor in task.module.state_dict().items()}
        elif not self.best:
            raise UnembedError("Training diverged before it had any usable weights. Try another --seed.")
        endless = not self.run.options.minutes and standing.steps >= MOST_CHECKS * task.steps_per_check
        standing.finished = standing.spent >= 1 or standing.stalls >= task.patience or endless
        self.run.reporter.say(f"{self.name}: step {standing.steps:,}, validation loss {loss:.3f}, {outlook}")
        for line in task.remarks():
            self.run.reporter.say(f"  {line}")

    def save(self) -> None:
        tensors: dict[str, Tensor] = prefixed("best", self.best)
        if not self.standing.finished:
            tensors |= prefixed("weights", self.task.module.state_dict())
            for number, optimiser in enumerate(self.task.optimisers):
                tensors |= prefixed(f"optimiser{number}", optimiser.state_dict())
        self.run.checkpoint.tensors[self.name] = tensors
        self.run.checkpoint.write()
