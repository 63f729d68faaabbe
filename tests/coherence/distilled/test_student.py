"""The student is one function in training, in OpenVINO, and in transformers."""

from itertools import pairwise, permutations

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.backbone import bert_gpt2, hub
from bridgescore.backbone.tokens import FramingTokenizer
from bridgescore.coherence.distilled import features, head, student, training
from bridgescore.coherence.distilled.batches import Labelled, batches
from bridgescore.errors import InputError
from samples import GPT2, MINILM, STORY


def folder_of(name):
    return hub.locate(name, hub.fetch(name))


def test_the_trained_network_its_graph_and_transformers_agree():
    config, weights, definition = student.pretrained(folder_of(MINILM), 2)
    tokenize = FramingTokenizer(definition, training.LONGEST)
    stream = batches([[STORY[:3], STORY[3:6]]], {"any": [Labelled("Go.", 1, -1)]}, tokenize)
    trained = training.fit(config, weights, stream, 2, "float32", "cpu")
    updated = trained.updated(weights)
    assert all(np.abs(updated[name] - weights[name]).max() > 1e-4 for name in trained.up)

    plain = transformers.AutoModel.from_pretrained(folder_of(MINILM), num_hidden_layers=2)
    plain.load_state_dict({n: torch.tensor(w) for n, w in updated.items()}, strict=False)
    tokens = tokenize(STORY[:3])
    with torch.no_grad():
        states = [plain(torch.tensor([item.ids]))[0][0].numpy() for item in tokens]
        network = training._Network(config, updated, "cpu")
        network.outputs = torch.nn.Identity()
        packed = network([item.ids for item in tokens])[0].numpy()
    expected = np.array([[*rows[0], *rows.mean(axis=0)] for rows in states])
    pooled = bert_gpt2.Pooling(bert_gpt2.built(config, updated, 2, None), "float32")(tokens)
    np.testing.assert_allclose(packed, expected, atol=1e-4)
    np.testing.assert_allclose(np.hstack([pooled["first"], pooled["mean"]]), expected, atol=1e-4)


@pytest.mark.parametrize(("name", "layers"), [(GPT2, 2), (MINILM, 7)])
def test_a_backbone_that_cannot_be_a_student_is_refused(name, layers):
    with pytest.raises(InputError, match=f"not a BERT encoder of {layers} layers"):
        student.pretrained(folder_of(name), layers)


@given(st.integers(2, 200))
def test_windows_are_of_like_size_and_hold_each_transition_once(count):
    windows = list(features.spans(count))
    assert [pair for span in windows for pair in pairwise(span)] == [*pairwise(range(count))]
    assert max(map(len, windows)) <= min(32, min(map(len, windows)) + 1)


def test_over_all_orders_a_neighbour_is_worth_nothing():
    pairs = np.random.default_rng(0).normal(3, 1, size=(1, 5, 5))
    centred = [
        features._between(pairs[:, order][:, :, order])[3, 1:].mean()
        for order in map(list, permutations(range(5)))
    ]
    assert np.mean(centred) == pytest.approx(0, abs=1e-9)
    assert np.std(centred) > 0.2


def test_the_head_finds_a_function_in_raw_units_and_ignores_a_first_sentences_transition(
    monkeypatch,
):
    monkeypatch.setattr(head, "_FEWEST_STEPS", 400)
    inputs = np.random.default_rng(0).normal(50, 10, size=(60, 6, 2))
    right = np.concatenate([inputs, np.abs(inputs - 50)], axis=2)
    wanted = right.copy()
    wanted[:, 0, 1:] += 10
    errors = head.fit(list(inputs), list(wanted))(inputs) - right
    assert np.abs(errors).mean() < 1
