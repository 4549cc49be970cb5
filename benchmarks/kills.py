"""Kill training at random moments, and check that the earlier model stays whole and that --resume goes on.

    python benchmarks/kills.py CORPUS [--kills 50]

Checkpoints are written after every step, so that most kills land in a write.
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from pathlib import Path

from safetensors import safe_open

import unembed
from unembed.runtime import loop
from unembed.runtime.checkpoint import Checkpoint
from unembed.runtime.folder import CHECKPOINT
from unembed.text.corpus import read_texts


def train(texts, folder, resume, started):
    loop.CHECKPOINT_SECONDS, loop.MOST_CHECKS = 0, 2
    started.set()
    unembed.train(texts, folder, resume=resume, pretrained=False)


def steps_saved(folder):
    """Read the checkpoint in full, as --resume does."""
    if not (folder / CHECKPOINT).exists():
        return 0
    with safe_open(folder / CHECKPOINT, "pt") as file:
        checkpoint = Checkpoint(folder, file.metadata()["fingerprint"], resume=True)
    return sum(standing.steps for standing in checkpoint.standings.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--kills", type=int, default=50)
    args = parser.parse_args()
    texts, rng, context = read_texts(args.corpus)[:300], random.Random(0), multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["unembed.sentences.training", "torch._dynamo"])
    with tempfile.TemporaryDirectory() as place:
        folder, kills, mid_write, finished = Path(place), 0, 0, 0
        expected = unembed.train(texts, folder, pretrained=False, minutes=0.1).sample(5, allow_copies=True, seed=0)
        while kills < args.kills:
            before, started, config = steps_saved(folder), context.Event(), (folder / "config.json").read_bytes()
            process = context.Process(target=train, args=(texts, folder, before > 0, started))
            process.start()
            started.wait()
            time.sleep(rng.uniform(0, 2))
            process.kill()
            process.join()
            assert process.exitcode in (0, -9)
            kills += process.exitcode == -9
            mid_write += any(folder.glob("*-partial"))
            samples = unembed.load(folder).sample(5, allow_copies=True, seed=0)
            if (folder / "config.json").read_bytes() != config:
                expected, finished = samples, finished + 1
            else:
                assert samples == expected and steps_saved(folder) >= before
    print(f"{kills} kills, {mid_write} with a file half written, {finished} runs finished by resuming, nothing lost.")


if __name__ == "__main__":
    main()
