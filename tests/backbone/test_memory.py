"""Each use of a model, on a device that holds only so many rows."""

import pytest
import torch

from bridgescore.backbone import hub, sampling
from bridgescore.backbone.causal import CausalModel
from bridgescore.backbone.dropout import Dropout
from bridgescore.backbone.generation import Generator
from bridgescore.backbone.mask_filling import MaskFiller
from bridgescore.backbone.memory import Batching
from bridgescore.backbone.padded import PaddedCausal
from bridgescore.backbone.pretrained import load_causal
from bridgescore.backbone.spec import Prompting
from bridgescore.backbone.tuning import Tuning, tune
from bridgescore.errors import InputError
from samples import tiny_model

PROMPTS = ["Why?", "Is the sky blue?", "Name a colour.", "7", "And the grass?"]


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return hub.pinned(tiny_model(tmp_path_factory.mktemp("tiny")), None)


@pytest.fixture
def cramp(monkeypatch):
    def to(rows):
        def forward(self, ids):
            if len(ids) > rows:
                raise torch.OutOfMemoryError
            return torch.nn.functional.embedding(ids, self.weight)

        monkeypatch.setattr(torch.nn.Embedding, "forward", forward)

    return to


def generated(spec):
    return [sum(g.log_probabilities) for g in Generator(spec, Prompting()).generate(PROMPTS)]


def tuned(spec):
    examples = [(prompt, "blue") for prompt in PROMPTS]
    epochs = tune(Generator(spec, Prompting()), examples, examples, Tuning(0.01, 3, 5), seed=0)
    return [loss for epoch in epochs for loss in epoch[:2]]


def dropped(spec):
    answerer = Generator(spec, Prompting())
    dropout = Dropout(answerer, 5, seed=0)
    answerer.model.eval()
    return dropout.entropy("Why?", [5, 6])


def read(spec):
    model = PaddedCausal(load_causal(spec)[1], [1], [1], spec, "cpu")
    return [result.log_probability.sum() for result in model([[5] * n for n in range(1, 6)])]


def continued(spec):
    texts = sampling.continued(spec, PROMPTS, "cpu")
    return [text.startswith(prompt) for prompt, text in zip(PROMPTS, texts, strict=True)]


@pytest.mark.parametrize("use", [generated, tuned, dropped, read, continued])
def test_smaller_batches_give_the_same_and_one_row_that_does_not_fit_is_named(spec, cramp, use):
    expected = use(spec)
    cramp(2)
    assert use(spec) == pytest.approx(expected, rel=1e-3)
    cramp(0)
    with pytest.raises(InputError, match=r"ran out of memory on one text.*a larger GPU"):
        use(spec)


def test_long_rows_that_did_not_fit_leave_shorter_ones_their_larger_batches():
    batching, tried = Batching("tiny"), []

    def upper(part):
        tried.append(len(part))
        if len(part) * len(part[0]) > 8:
            raise torch.OutOfMemoryError
        return [row.upper() for row in part]

    assert batching.map(upper, ["abcd"] * 4, 4) == ["ABCD"] * 4
    assert batching.map(upper, ["a"] * 10, 1) == ["A"] * 10
    assert tried == [4, 2, 2, 8, 2]


def test_a_part_that_is_finished_is_not_done_again():
    tried = []

    def upper(part):
        tried.append("".join(part))
        if tried[-1] in ("abcd", "cd"):
            raise torch.OutOfMemoryError
        return [row.upper() for row in part]

    assert Batching("tiny").map(upper, list("abcd")) == list("ABCD")
    assert tried == ["abcd", "ab", "cd", "c", "d"]


def test_a_step_that_fails_halfway_leaves_no_gradient_behind(spec, monkeypatch):
    expected, backward, calls = tuned(spec), torch.Tensor.backward, []

    def failing(loss):
        backward(loss)
        calls.append(loss)
        if len(calls) in (1, 2):
            raise torch.OutOfMemoryError

    monkeypatch.setattr(torch.Tensor, "backward", failing)
    assert tuned(spec) == pytest.approx(expected, rel=1e-4)


def test_masks_are_filled_in_smaller_batches():
    filler = MaskFiller(hub.pinned("google-t5/t5-small", None), "cpu")
    filled, sizes = filler._filled, []

    def limited(masked):
        if len(masked) > 2:
            raise torch.OutOfMemoryError
        sizes.append(len(masked))
        return filled(masked)

    filler._filled = limited
    assert len(filler.variants("The mill opened early in the spring.", 3)) == 3
    assert sizes == [2, 1]


def test_a_likelihood_an_optimiser_or_weights_that_do_not_fit_are_named(spec, cramp, monkeypatch):
    def fail(*_, **__):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", fail)
    with pytest.raises(InputError, match="give it a `lora_rank`"):
        tuned(spec)
    cramp(0)
    with pytest.raises(InputError, match="ran out of memory"):
        CausalModel(spec).surprise("Why?")
    monkeypatch.setattr(torch.nn.Module, "to", fail)
    with pytest.raises(InputError, match="does not fit in memory"):
        generated(spec)
