import numpy as np
import pytest
import torch

from bridgescore.bridge import contrastive, linear, stochastic
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.network import encoder_network
from bridgescore.errors import InputError
from bridgescore.store import records
from samples import accuracies, hidden_walks, random_covariance, time_covariance

LAYOUT = {
    "dimension": 2,
    "hidden_layers": 1,
    "hidden_width": 32,
    "dropout": 0.0,
    "optimizer": "adamw",
    "learning_rate": 0.01,
    "weight_decay": 0.01,
}
CL = LAYOUT | {"epochs": 8, "batch_size": 64, "pin": 0}
SP = LAYOUT | {
    "epochs": 25,
    "batch_size": 16,
    "triplets": False,
    "shrinkage": 1e-3,
    "fix_scale": True,
}
RANDOM = np.random.default_rng(1)
TRAINING, HELD_OUT = ({"walks": hidden_walks(RANDOM, count)} for count in (150, 30))


def last(module, settings, domains=TRAINING, seed=0):
    return list(module.fit(domains, seed, **settings))[-1].encoder


@pytest.mark.parametrize(
    ("module", "settings"),
    [
        (linear, {"dimension": 2, "ridge": 0.01}),
        (contrastive, CL),
        (contrastive, CL | {"pin": 1}),
        (stochastic, SP),
        (stochastic, SP | {"triplets": True, "epochs": 60}),
    ],
)
def test_each_encoder_finds_a_walk_that_is_hidden_in_noise(module, settings):
    walks = TRAINING["walks"], HELD_OUT["walks"]
    assert accuracies(encoder_network(walks[0], 0, **LAYOUT).encoder(), *walks)["block_1"] < 70
    assert accuracies(last(module, settings), *walks)["block_1"] > 90


@pytest.mark.parametrize(("module", "settings"), [(contrastive, CL), (stochastic, SP)])
def test_the_seed_decides_the_weights(module, settings):
    short = settings | {"epochs": 1, "dropout": 0.2}
    first, again, other = (last(module, short, seed=seed).layers[0][0] for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize(("between", "unit_length"), [(0, False), (0.25, True)])
def test_running_sums_solve_the_dense_eigenproblem(between, unit_length):
    raw = TRAINING["walks"][:20]
    documents = [d / np.linalg.norm(d, axis=1, keepdims=True) for d in raw] if unit_length else raw
    scale = np.concatenate(documents).std(axis=0)
    standard = [document / scale for document in documents]
    within = sum(np.cov(d.T) * (len(d) - 1) for d in standard) / sum(len(d) - 1 for d in standard)
    spread = (1 - between) * within + between * np.cov(np.concatenate(standard).T, ddof=0)
    ratio = np.linalg.inv(fit_covariance(standard) + 0.3 * np.eye(24)) @ spread
    top = np.sort(np.linalg.eigvals(ratio).real)[::-1][:3]
    moments = linear.Moments(unit_length=unit_length)
    for document in raw:
        moments.add(document)
    encoder = moments.solve(dimension=3, ridge=0.3, between=between).encoder
    directions = encoder.layers[0][0] * scale[:, None]
    np.testing.assert_allclose(ratio @ directions, directions * top, atol=1e-9)
    second_pass = fit_covariance(map(encoder, raw))
    np.testing.assert_allclose(moments.covariance(encoder, shrinkage=0), second_pass, atol=1e-9)


def test_the_linear_encoder_copes_with_few_samples_and_constant_columns():
    document = np.random.default_rng(0).normal(size=(5, 768))
    document[:, 0] = 0.1
    points = [
        last(linear, {"dimension": 2, "ridge": 0.3}, {"a": [document * scale]})(document * scale)
        for scale in (1, 1e-4)
    ]
    assert np.isfinite(points).all()
    np.testing.assert_allclose(*points, atol=1e-6)


def test_more_dimensions_than_the_embeddings_have_are_refused():
    with pytest.raises(InputError, match=r"dimension.*25.*only 24"):
        last(linear, {"dimension": 25, "ridge": 0.3})


def test_the_contrastive_loss_is_the_papers():
    points = np.random.default_rng(0).normal(size=(3, 3, 2))
    times = np.array([[0, 1, 2], [2, 3, 9], [1, 6, 7]], dtype=float)
    losses = []
    for triplet, ((first, _, end), (start, middle, stop)) in enumerate(
        zip(points, times, strict=True)
    ):
        t, count = middle - start, stop - start
        line = (1 - t / count) * first + t / count * end
        fits = [np.exp(-np.sum((p[1] - line) ** 2) / (2 * t * (count - t) / count)) for p in points]
        losses.append(-np.log(fits[triplet] / sum(fits)))
    loss = contrastive.contrastive_loss(torch.tensor(points), torch.tensor(times))
    assert loss.item() == pytest.approx(np.mean(losses))


def test_pins_draw_only_the_ends_of_a_document():
    points = torch.tensor([[[2.0], [9], [9]], [[9], [9], [-4]]])
    opens, closes = torch.tensor([True, False]), torch.tensor([False, True])
    assert contrastive.pin_loss(points, opens, closes) == 2**2 + (4 - 1) ** 2
    assert contrastive.pin_loss(points, opens & closes, opens & closes) == 0


def test_triplets_rise_and_reach_every_choice():
    random = np.random.default_rng(0)
    seen = {tuple(row) for _ in range(100) for row in contrastive.sample_triplets(5, random)}
    assert seen == {(a, b, c) for c in range(5) for b in range(c) for a in range(b)}


@pytest.mark.parametrize("inner", [[2, 3, 8], list(range(1, 11))])
def test_the_sp_loss_equals_the_dense_submatrix_formula(inner):
    random = np.random.default_rng(0)
    path, covariance = random.normal(size=(12, 3)), random_covariance(random, 3)
    residual = (path - np.linspace(path[0], path[-1], 12))[inner]
    submatrix = time_covariance(11)[np.ix_(np.array(inner) - 1, np.array(inner) - 1)]
    dense = np.trace(np.linalg.inv(covariance) @ residual.T @ np.linalg.inv(submatrix) @ residual)
    times = torch.tensor([0, *inner, 11])
    loss = stochastic.batch_loss(
        [torch.tensor(path)[times]], [times.double()], torch.tensor(covariance), fix_scale=False
    )
    assert loss.item() == pytest.approx(dense, abs=1e-9)


def test_the_papers_sp_loss_shrinks_the_outputs_and_the_fixed_scale_does_not():
    def spread(fix_scale):
        encoder = last(stochastic, SP | {"fix_scale": fix_scale})
        return np.concatenate([encoder(d) for d in TRAINING["walks"]]).std(axis=0).max()

    assert spread(False) < 0.05
    assert spread(True) > 1


def test_sp_gives_each_domain_its_own_covariance(monkeypatch):
    used = []
    real = stochastic.batch_loss

    def spy(paths, times, covariance, **options):
        used.append(covariance.trace().item())
        return real(paths, times, covariance, **options)

    monkeypatch.setattr(stochastic, "batch_loss", spy)
    calm = TRAINING["walks"][:16]
    last(stochastic, SP | {"epochs": 1}, {"calm": calm, "wild": [10 * (d - 7) + 7 for d in calm]})
    assert len(used) == 2
    assert used[1] > 20 * used[0]


def test_a_saved_encoder_maps_raw_embeddings_as_the_network_does(tmp_path):
    document = TRAINING["walks"][0]
    network = encoder_network(TRAINING["walks"], 0, **LAYOUT | {"hidden_layers": 11})
    network.encoder().save(tmp_path / "e.safetensors", records.provenance("encoder", seed=3))
    encoder, record = Encoder.load(tmp_path / "e.safetensors")
    expected = network.module(network.inputs(document)).detach()
    np.testing.assert_allclose(encoder(document), expected, atol=1e-6)
    assert record["parameters"] == {"seed": 3}
