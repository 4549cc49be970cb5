import os
import subprocess
import sys

import pytest

import unembed

TRAIN = """
import os, sys, unembed, unembed.runtime.loop, unembed.generators.gan, unembed.sentences.calibration
unembed.runtime.loop.MOST_CHECKS, unembed.generators.gan.Adversarial.steps_per_check = 6, 2
unembed.sentences.calibration.STEPS = ()
model = unembed.train(sys.argv[1], sys.argv[2] + os.environ["RANK"], pretrained=False, device="cpu")
print(sum(weight.double().sum().item() for weight in model.parts.decoder.network.parameters()), flush=True)
"""


def test_two_processes_write_one_model_as_good_as_a_single_ones(sentences, sentence_folder, tmp_path):
    (tmp_path / "corpus.txt").write_text("\n".join(sentences), "utf-8")
    (tmp_path / "train.py").write_text(TRAIN)
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else None
    done = subprocess.run(
        [*launch, "train.py", "corpus.txt", "model"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    first, second = done.stdout.split()
    assert first == second
    assert [path.name for path in tmp_path.glob("model*")] == ["model0"]
    shared, alone = (
        unembed.load(f).parts.record["scores"]["Validation loss, autoencoder"]
        for f in (tmp_path / "model0", sentence_folder)
    )
    assert shared == pytest.approx(alone, rel=0.15)
