import numpy as np
import pytest
import torch

from unembed import UnembedError
from unembed.generators.diagnostics import discrepancy, spread
from unembed.generators.gan import WEIGHT_LIMIT, Adversarial, GANRecipe
from unembed.generators.losses import LOSSES, gradient_penalty
from unembed.generators.networks import GANShape, MinibatchFeatures
from unembed.generators.variants import Variant
from unembed.layers.basic import initialise
from unembed.runtime.device import gaussian, seeded
from unembed.runtime.tasks import split


def test_losses_equal_their_formulas():
    real, fake = np.array([0.3, -1.2, 2.0]), np.array([-0.5, 0.8, 0.1])
    d_real, d_fake = 1 / (1 + np.exp(-real)), 1 / (1 + np.exp(-fake))
    expected = {
        "standard": (-np.mean(np.log(d_real) + np.log(1 - d_fake)), -np.mean(np.log(d_fake))),
        "least-squares": (np.mean((real - 1) ** 2 + fake**2) / 2, np.mean((fake - 1) ** 2) / 2),
        "wasserstein": (np.mean(fake - real), -np.mean(fake)),
    }
    real, fake = torch.tensor(real), torch.tensor(fake)
    for name, loss in LOSSES.items():
        assert (loss.discriminator(real, fake).item(), loss.generator(fake).item()) == pytest.approx(expected[name])


def test_the_penalty_of_a_linear_score_is_known():
    rng, slope = seeded(0), torch.tensor([3.0, 4.0], requires_grad=True)
    penalty = gradient_penalty(lambda x: x @ slope, gaussian(rng, 6, 2), gaussian(rng, 6, 2), rng)
    assert penalty.item() == pytest.approx((5 - 1) ** 2)
    assert torch.autograd.grad(penalty, slope)[0].tolist() == pytest.approx([4.8, 6.4])


def test_minibatch_features_equal_their_formula():
    rng, layer = seeded(0), MinibatchFeatures(5)
    initialise(layer, rng)
    x = 0.3 * gaussian(rng, 4, 5)
    m = (x @ layer.project.weight.T).detach().numpy().reshape(4, layer.KERNELS, layer.SIZE)
    expected = [np.mean([np.exp(-abs(m[i] - m[j]).sum(1)) for j in range(4) if j != i], 0) for i in range(4)]
    np.testing.assert_allclose(layer(x)[:, 5:].detach(), expected, atol=1e-5)


def test_diagnostics_tell_collapse_from_a_good_fit():
    rng = seeded(0)
    real, good = gaussian(rng, 300, 8), gaussian(rng, 300, 8)
    few_modes = good[:10].repeat(30, 1) + 0.01 * good
    assert spread(real, good) == pytest.approx(1, abs=0.1)
    assert spread(real, few_modes) < 0.05
    assert discrepancy(real, real) < 0.01 < discrepancy(real, good) < discrepancy(real, few_modes) / 2


def gan_over(vectors, name, shape, before=None):
    before = torch.full((len(vectors),), -1) if before is None else before
    recipe = GANRecipe(shape, discriminator_steps=1, generator_steps=2, batch_size=32, rate=2e-3)
    return Adversarial(recipe, Variant.named(name), vectors, before, split(len(vectors), 0), lambda _: [], seeded(0))


@pytest.mark.parametrize("name", ["gan", "gan-minibatch", "gan-gp", "lsgan", "wgan", "wgan-gp", "lsgan-gp-minibatch"])
def test_each_variant_moves_toward_the_data(name):
    rng = seeded(1)
    task = gan_over(1.5 + 0.5 * gaussian(rng, 1000, 20), name, GANShape(convolutional=True, hidden=16))
    for _ in range(150):
        task.step(rng)
    task.module.eval()
    assert 0.8 < task.compare()[1].mean() < 2.2  # It starts at 0.
    steps = [optimiser.state_dict()["0.0.step"] for optimiser in task.optimisers]
    assert steps == [150, 300]
    largest = max(weight.abs().max() for weight in task.discriminator.parameters())
    assert (largest <= WEIGHT_LIMIT) == (name == "wgan")


def test_a_conditional_gan_follows_its_condition():
    rng, signs = seeded(1), torch.tensor([1.0, -1.0]).repeat(500)[:, None]
    vectors = signs + 0.3 * gaussian(rng, 1000, 8)  # Each row has the other sign from the one before.
    task = gan_over(vectors, "wgan-gp", GANShape(False, 32, conditional=True), torch.arange(1000) - 1)
    for _ in range(400):
        task.step(rng)
    assert (task.generator(vectors, rng).mean(1).sign() == -signs[:, 0]).float().mean() > 0.9


def test_a_collapse_is_reported():
    task = gan_over(gaussian(seeded(0), 400, 8), "gan", GANShape(False, 8))
    task.validate()
    assert task.remarks() == []
    task.generator.body.colour.mul_(0.01)
    task.validate()
    assert "Mode collapse" in task.remarks()[0]


def test_an_unknown_variant_is_refused():
    with pytest.raises(UnembedError, match="gan, lsgan or wgan"):
        Variant.named("wgan-pg")
