"""The fast paths give transformers' vectors. How fast they are is the benchmark's affair."""

import threading
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.backbone import bert_gpt2, graph, matmul
from bridgescore.backbone import model as models
from bridgescore.backbone.hub import fetch, locate
from bridgescore.backbone.model import Backbone
from bridgescore.backbone.runtime import Compiled, buckets, openvino, ops, padded_length
from bridgescore.backbone.spec import POOLINGS, BackboneSpec
from bridgescore.corpus.sentences import sentences
from bridgescore.errors import InputError
from samples import DOC, GPT2, MINILM

SENTENCES = [sentence.text for sentence in sentences(DOC, "plain", "en")] + ["Go.", "Stop.", DOC]
TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
KINDS = {
    "roberta": transformers.RobertaConfig(intermediate_size=48, initializer_range=0.2, **TINY),
    "relu": transformers.BertConfig(intermediate_size=48, hidden_act="relu", **TINY),
    "scaled": transformers.GPT2Config(scale_attn_by_inverse_layer_idx=True, **TINY),
    "llama": transformers.LlamaConfig(intermediate_size=48, **TINY),
}


def spec_of(name, **settings):
    return BackboneSpec(str(name), fetch(str(name)), **settings)


def error(actual, expected):
    """In units of each dimension's spread over the sentences. MiniLM has constant ones."""
    spread = expected.std(axis=0)
    return np.sqrt(np.square((actual - expected) / (spread + 0.01 * np.median(spread))).mean())


@pytest.fixture(scope="module", params=KINDS)
def tiny(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate(MINILM, fetch(MINILM)))
    KINDS[request.param].vocab_size = len(tokenizer)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(KINDS[request.param]).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("layer", [1, -1])
def test_other_architectures_agree_with_plain_transformers(tiny, layer):
    backbone = Backbone(spec_of(tiny, layer=layer), device="cpu")
    assert isinstance(backbone._pool, bert_gpt2.Pooling) == tiny.name.startswith("roberta")
    model, actual = transformers.AutoModel.from_pretrained(tiny), backbone.embed(SENTENCES).pooled
    for row, tokens in enumerate(backbone.tokenize(SENTENCES)):
        with torch.no_grad():
            states = model(torch.tensor([tokens.ids]), output_hidden_states=True).hidden_states
        np.testing.assert_allclose(actual["mean"][row], states[layer][0].mean(dim=0), atol=1e-5)
        np.testing.assert_allclose(actual["eot"][row], states[layer][0, -1], atol=1e-5)


def check_int8(name):
    exact, rough = (Backbone(spec_of(name, precision=p), device="cpu") for p in ("float32", "int8"))
    expected, together = exact.embed(SENTENCES).pooled, rough.embed(SENTENCES).pooled
    alone = [rough.embed([sentence]).pooled for sentence in SENTENCES]
    bound = 0.2 if graph.largest_weight() == graph.EIGHT_BITS else 0.3
    for pooling in POOLINGS:
        assert 1e-4 < error(together[pooling], expected[pooling]) < bound
        assert (
            error(np.concatenate([single[pooling] for single in alone]), together[pooling]) < 1e-5
        )


@pytest.mark.parametrize("name", [GPT2, MINILM])
def test_int8_is_near_float32_and_does_not_depend_on_the_batch(name):
    check_int8(name)


def test_the_same_holds_for_other_architectures(tiny):
    check_int8(tiny)


@pytest.mark.parametrize("onednn", [True, False])
def test_an_int8_product_is_that_of_rounded_numbers_on_any_processor(monkeypatch, onednn):
    if not onednn:
        monkeypatch.setattr(matmul, "_ONEDNN", False)
        monkeypatch.setattr(matmul, "_has_integers", lambda: False)
    random = np.random.default_rng(0)
    weight, bias, rows = (
        random.normal(size=(9, 70)),
        random.normal(size=9),
        random.normal(size=(5, 70)),
    )
    rows[1], rows[2], rows[3] = 0, 1000 + rows[2], -1e-3 * np.abs(rows[3])
    tensors = [torch.tensor(array, dtype=torch.float32) for array in (weight, bias, rows)]
    scale = np.abs(weight).max(axis=1, keepdims=True) / 127
    step = (rows.max(axis=1).clip(min=1e-30) - rows.min(axis=1).clip(max=0))[:, None] / 254
    expected = (np.rint(rows / step) * step) @ (np.rint(weight / scale) * scale).T + bias
    np.testing.assert_allclose(matmul.Int8(*tensors[:2])(tensors[2]), expected, 1e-4, 1e-4)
    np.testing.assert_allclose(
        matmul.Float32(*tensors[:2])(tensors[2]), rows @ weight.T + bias, 1e-3, 1e-4
    )


@pytest.fixture(scope="module")
def expected():
    return Backbone(spec_of(MINILM), device="cpu").embed(SENTENCES)


@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
def test_half_precision_uses_fused_attention_and_gives_float32_vectors(expected, precision, padded):
    backbone = Backbone(spec_of(MINILM, precision=precision))
    assert backbone._pool._model.dtype == getattr(torch, precision)
    assert backbone._pool._model.config._attn_implementation == "sdpa"
    actual = backbone.embed(SENTENCES).pooled["mean"]
    assert actual.dtype == np.float32
    assert 0 < error(actual, expected.pooled["mean"]) < 0.05


@pytest.fixture
def padded(monkeypatch):
    """As on a GPU, where transformers runs every model."""
    monkeypatch.setattr(bert_gpt2, "supports", lambda *_: False)


def test_bfloat16_on_a_cpu_is_near_float32_and_does_not_depend_on_the_batch(expected):
    backbone = Backbone(spec_of(MINILM, precision="bfloat16"), device="cpu")
    together = backbone.embed(SENTENCES).pooled["mean"]
    alone = np.concatenate([backbone.embed([one]).pooled["mean"] for one in SENTENCES])
    assert error(together, expected.pooled["mean"]) < 0.05
    assert error(alone, together) < 1e-5


@pytest.mark.parametrize("product", [graph.int8, graph.centred_int8, graph.unit_int8])
def test_each_int8_product_of_a_graph_is_that_of_rounded_numbers(product):
    random, largest = np.random.default_rng(0), graph.largest_weight()
    weight, rows = random.normal(size=(9, 64)), random.normal(size=(5, 64)).astype(np.float32)
    rows[1], rows[2] = 0, np.abs(rows[2])
    step = {
        graph.int8: np.ptp(np.pad(rows, [(0, 0), (0, 1)]), axis=1, keepdims=True) / 254,
        graph.centred_int8: np.abs(rows).max(axis=1, keepdims=True) / 127,
        graph.unit_int8: np.float32(1 / 28),
    }[product].clip(min=1e-30)
    scale = np.abs(weight).max(axis=1, keepdims=True) / largest
    expected = (np.rint(rows / step) * step) @ (np.rint(weight / scale) * scale).T
    tokens = ops.parameter([-1, -1, 64], np.float32)
    compiled = Compiled(openvino.Model([product(tokens, weight, largest)], [tokens]), "int8")
    np.testing.assert_allclose(compiled(rows[None])[0][0], expected, atol=1e-4)


@given(st.lists(st.integers(1, 600), min_size=1))
def test_a_sequence_is_padded_alike_in_any_batch_and_by_little(lengths):
    batches = list(buckets(lengths, 512))
    assert sorted(chain(*batches)) == list(range(len(lengths)))
    for batch in batches:
        (width,) = {padded_length(lengths[row]) for row in batch}
        assert all(lengths[row] <= width <= 1.125 * lengths[row] + 1 for row in batch)
        assert len(batch) == 1 or len(batch) * width <= 512


def test_small_batches_join_if_that_adds_little_padding():
    assert buckets([10, 30, 20, 10, 4], 512, slack=20) == [[1, 2], [0, 3, 4]]
    assert buckets([30, 20], 59, slack=20) == [[0], [1]]


def cramped(room):
    backbone = Backbone(spec_of(MINILM), device="cpu")
    pool, done, refused = backbone._pool, [], []

    def limited(batch):
        if len(batch) * len(batch[0].ids) > room:
            refused.append(batch)
            raise torch.OutOfMemoryError
        done.extend(batch)
        return pool(batch)

    backbone._pool = limited
    return backbone, done, refused


def test_after_running_out_of_memory_it_goes_on_with_smaller_batches(expected, padded):
    longest = expected.tokens.max()
    backbone, done, refused = cramped(longest)
    assert error(backbone.embed(SENTENCES).pooled["mean"], expected.pooled["mean"]) < 1e-5
    assert len(done) == len(SENTENCES)
    assert refused
    refused.clear()
    backbone.embed(SENTENCES)
    assert not refused
    with pytest.raises(InputError, match=f"on one text of {longest} tokens: use the `precision`"):
        cramped(longest - 1)[0].embed(SENTENCES)


def test_for_a_gpu_the_next_piece_is_tokenised_while_one_is_embedded(expected, monkeypatch, padded):
    monkeypatch.setattr(models, "_PIECE", 3)
    backbone, pieces, second = Backbone(spec_of(MINILM), device="cpu"), [], threading.Event()
    tokenize, pool, backbone.device = backbone.tokenize, backbone._pool, "cuda"

    def noted(piece):
        pieces.append(piece)
        if len(pieces) == 2:
            second.set()
        return tokenize(piece)

    def waiting(batch):
        assert second.wait(30)
        return pool(batch)

    backbone.tokenize, backbone._pool = noted, waiting
    actual = backbone.embed(SENTENCES)
    assert error(actual.pooled["mean"], expected.pooled["mean"]) < 1e-5
    assert list(actual.tokens) == list(expected.tokens)


def test_a_precision_that_cannot_be_had_is_refused():
    with pytest.raises(InputError, match="int8 is for the CPU"):
        Backbone(spec_of(MINILM, precision="int8"), device="cuda")
    with pytest.raises(InputError, match="'int4', and must be one of float32, int8"):
        replace(spec_of(MINILM), precision="int4")
