import itertools

import pytest
import torch

from unembed import UnembedError
from unembed.layers.basic import Dense, initialise
from unembed.runtime.device import compute_dtype, find_device, gaussian, seeded
from unembed.runtime.folder import CHECKPOINT
from unembed.runtime.loop import Run, RunOptions
from unembed.runtime.optimiser import Learning, Optimiser
from unembed.runtime.tasks import Fitting, split

X = gaussian(seeded(0), 400, 3)
WEIGHTS = torch.tensor([[1.0, -2.0, 0.5]])
Y = X @ WEIGHTS.T + 0.1 * gaussian(seeded(1), 400, 1)


def regression(each_step=lambda: 1, muon=False):
    layer = Dense(3, 1)
    initialise(layer, seeded(0))

    def loss(rows, rng):
        return (layer(X[rows]) - Y[rows]).square().mean() * (each_step() if layer.training else 1)

    return Fitting(layer, loss, split(400, 0), 32, Learning(0.05, muon=muon))


def started(**options):
    run = Run(RunOptions(device="cpu", **options))
    run.begin(["data"])
    return run


def test_the_split_is_a_partition():
    training, held_out = split(400, 3)
    assert len(held_out) == 20
    assert sorted([*training, *held_out]) == list(range(400))


@pytest.mark.parametrize("muon", [False, True])
def test_training_stops_by_itself_at_the_known_answer(muon):
    task = regression(muon=muon)
    standing = started().fit("fit", task)
    torch.testing.assert_close(task.module.weight, WEIGHTS, atol=0.06, rtol=0)
    assert standing.stalls == task.patience
    assert task.validate() == standing.best_loss


def test_a_budget_is_kept_and_the_schedule_finishes(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])

    def tick():
        now[0] += 0.5
        return 1

    task = regression(tick)
    standing = started(minutes=1, started=0.0).fit("fit", task)
    assert 54 < now[0] < 60
    assert standing.spent == 1
    assert task.optimisers[0].parts[0].param_groups[0]["lr"] < 0.05 * 0.03


def test_diverged_steps_never_replace_good_weights():
    steps = itertools.count()
    task = regression(lambda: 1 if next(steps) < 120 else float("nan"))
    started().fit("fit", task)
    torch.testing.assert_close(task.module.weight, WEIGHTS, atol=0.1, rtol=0)


def test_gradients_are_clipped():
    layer = Dense(3, 1)
    initialise(layer, seeded(0))
    optimiser = Optimiser(layer, Learning(0.1, clip=2.0, betas=(0.0, 0.9)))
    optimiser.update(1e6 * layer.weight.sum() + 0 * layer.bias.sum())
    assert optimiser.state_dict()["0.0.exp_avg"].norm() == pytest.approx(2.0)


def test_an_interrupted_run_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr("unembed.runtime.loop.CHECKPOINT_SECONDS", 0)
    steps = itertools.count()

    def interrupt():
        if next(steps) == 50:
            raise KeyboardInterrupt
        return 1

    run, first, second = started(output=tmp_path), regression(), regression(interrupt, muon=True)
    run.fit("first", first)
    with pytest.raises(KeyboardInterrupt):
        run.fit("second", second)

    run, again = started(output=tmp_path, resume=True), regression(lambda: pytest.fail("trained a finished stage"))
    run.fit("first", again)
    assert torch.equal(again.module.weight, first.module.weight)
    at_resuming = []

    def look():
        at_resuming.append((resumed.module.weight.clone(), resumed.optimisers[0].state_dict()["0.0.step"].item()))
        return 1

    resumed = regression(look, muon=True)
    assert run.fit("second", resumed).steps == 50 + len(at_resuming)
    assert torch.equal(at_resuming[0][0], second.module.weight)
    assert at_resuming[0][1] == 50

    with pytest.raises(UnembedError, match="other data or options"):
        started(output=tmp_path, resume=True, seed=1)
    (tmp_path / CHECKPOINT).write_bytes(b"cut short")
    with pytest.raises(UnembedError, match="damaged"):
        started(output=tmp_path, resume=True)


def test_precision_follows_the_cpu(monkeypatch):
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)
    assert compute_dtype(torch.device("cpu")) == torch.float32


def test_an_absent_device_is_named():
    with pytest.raises(UnembedError, match=r"no device 'tpu'.*cpu"):
        find_device("tpu")
