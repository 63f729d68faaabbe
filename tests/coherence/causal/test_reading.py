"""The two passes, against transformers' own computation."""

from collections import Counter
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.backbone import hub
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.coherence.causal import causal_files
from bridgescore.coherence.causal import reading as reader_module
from bridgescore.coherence.causal.canonical import caseless
from bridgescore.coherence.causal.features import window_features, wording
from bridgescore.coherence.causal.network import Network
from bridgescore.coherence.causal.reading import Pass, Reader, Reading, spans
from bridgescore.scoring import model
from bridgescore.store import records
from bridgescore.store.installation import SHIPPED
from samples import STORY, tiny_model


@pytest.fixture(scope="module", params=["llama", "gpt2"])
def tiny(request, tmp_path_factory):
    return hub.pinned(tiny_model(tmp_path_factory.mktemp("tiny"), request.param), None)


def plain_passes(spec, layers):
    """A sentence's log-probabilities and states after others, with nothing packed or shared."""
    folder = hub.locate(spec.model, spec.revision)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
    opening = [tokenizer.bos_token_id, *tokenizer("So it went.")["input_ids"]]

    @torch.no_grad()
    def last(window):
        ids, size = torch.tensor([*opening, *chain(*window)]), len(window[-1])
        output = network(ids[None], output_hidden_states=True)
        likely = output.logits[0, :-1].log_softmax(1).gather(1, ids[1:, None])[-size:, 0]
        early, late = (output.hidden_states[n][0, -size:] for n in layers)
        early, late = (states / states.norm(dim=1, keepdim=True) for states in (early, late))
        return likely.numpy(), torch.stack([early.mean(0), late.mean(0), late[-1]]).numpy()

    return last


def assert_read_as_plainly(spec, layers, sentences, tolerance):
    last = plain_passes(spec, layers)
    windows = list(Reader(spec, "en", "cpu")([sentences]))
    for _, reading in windows:
        for at in range(len(reading)):
            for side, start in ((reading.context[at], 0), (reading.alone[at], at)):
                for got, expected in zip(side, last(reading.tokens[start : at + 1]), strict=True):
                    assert got == pytest.approx(expected, abs=tolerance)
    return len(windows)


def test_each_pass_of_each_window_is_what_transformers_gives(tiny):
    assert assert_read_as_plainly(tiny, (2, 2), STORY, 2e-4) > 2


@pytest.mark.slow
def test_the_default_backbone_too_and_int8_stays_near():
    spec = model.load(SHIPPED["default"]).backbone
    assert_read_as_plainly(spec, (15, 20), STORY[:2], 1e-3)
    rounded = BackboneSpec(spec.model, spec.revision, precision="int8")
    ((_, reading),) = Reader(rounded, "en", "cpu")([STORY[:2]])
    exact = plain_passes(spec, (15, 20))(reading.tokens)[0]
    assert 0 < np.abs(reading.context[1].log_probability - exact).mean() < 0.2


@pytest.mark.parametrize("precision", ["int8", "bfloat16"])
def test_a_rounded_llama_gives_the_same_digits_in_any_batch(tmp_path, precision):
    spec = replace(hub.pinned(tiny_model(tmp_path), None), precision=precision)
    reader, others = Reader(spec, "en", "cpu"), [[f"{s[:n]}." for s in STORY] for n in (9, 20, 33)]
    (_, alone), (_, among) = (next(reader([STORY[:2], *rest])) for rest in ([], others))
    for one, other in zip(
        [*alone.context, *alone.alone], [*among.context, *among.alone], strict=True
    ):
        assert one.log_probability == pytest.approx(other.log_probability, abs=1e-5)


def test_no_sentence_of_a_long_text_passes_the_model_more_than_twice(tiny, monkeypatch):
    monkeypatch.setattr(reader_module, "_BLOCK_TOKENS", 200)
    read, call, widest = Counter(), Network.__call__, []

    def counted(self, windows):
        read.update(chain(*windows))
        widest.append(sum(map(len, chain(*windows))))
        return call(self, windows)

    monkeypatch.setattr(Network, "__call__", counted)
    sentences = [f"{STORY[n % 8][: 20 + n % 31]} on day {n}." for n in range(200)]
    readings = [reading for _, reading in Reader(tiny, "en", "cpu")([sentences])]
    assert sum(len(reading) - 1 for reading in readings) == 199
    assert (len(read), max(read.values())) == (200, 2)
    assert max(widest) < 400 < sum(widest) / 10


def test_a_reread_is_the_plain_reading_of_the_rearranged_sentences(tiny):
    reader, sentences = Reader(tiny, "en", "cpu"), ["It rained.", "We ran.", "Go home.", "No."]
    ((_, reading),) = reader([sentences], rereads=True)
    (_, backward), (_, odd) = reader([sentences[::-1], sentences[1::2]])
    for ours, plain in (
        (reading.backward[1], backward.context[2]),
        (reading.skipping[3], odd.context[1]),
    ):
        assert ours.log_probability == pytest.approx(plain.log_probability, abs=1e-4)


@given(st.lists(st.integers(1, 10), min_size=1, max_size=40))
def test_windows_fit_and_hold_each_transition_once(lengths):
    windows = list(spans(lengths, 20))
    assert [pair for span in windows for pair in pairwise(span)] == [*pairwise(range(len(lengths)))]
    assert all(sum(lengths[index] for index in span) <= 20 for span in windows)


@pytest.mark.parametrize(
    ("clean", "other"),
    [
        ("She didn't go, and Tom's dog barked.", "she did n't go , and tom 's dog barked ."),
        ("She didn't go.", "She didn ' t go ."),
        ('"Stop," he said (twice).', "`` Stop , '' he said -LRB- twice -RRB- ."),
        ("A well-known firm paid $3.50.", "A WELL @-@ KNOWN FIRM PAID $ 3 . 50 ."),
        ("It cannot be so.", "it can not be so ."),
    ],
)
def test_a_tokenised_sentence_has_the_spelling_of_its_clean_form(clean, other):
    assert caseless(other) == caseless(clean) != caseless(clean + " Or")


def test_the_gain_is_clipped_and_leaves_out_repeated_trigrams():
    def passes(*sentences):
        return [Pass(np.array(values, float), np.ones((3, 2))) for values in sentences]

    context, alone = passes([-1] * 3, [-2, -1, 0, -1]), passes([-1] * 3, [-1.5, -2, -9, -9])
    actual = window_features(Reading(((1, 2, 3), (1, 2, 3, 4)), context, alone, [False] * 2))
    assert (actual["counted"][1], actual["gain"][1]) == (3, pytest.approx((-0.5 + 1 + 2) / 3))


def test_a_whole_sentence_is_a_repeat_however_far_back_it_stood():
    between = [f"{number * 7919} {number * 104729}." for number in range(1, 60)]
    shares = wording([STORY[0], "Yes.", *between, STORY[0].upper(), "Yes."])["repeated"]
    assert list(shares[-2:]) == [1, 0]


def test_the_wording_of_a_long_text_is_the_same_in_pieces(monkeypatch):
    sentences = [f"{STORY[n % 8][: 10 + n % 47]} {n % 90}." for n in range(200)]
    whole = wording(sentences)
    monkeypatch.setattr("bridgescore.coherence.causal.features._PIECE", 7)
    assert {name: list(column) for name, column in wording(sentences).items()} == {
        name: list(column) for name, column in whole.items()
    }


def test_readings_come_back_from_their_file(tiny, tmp_path):
    written = list(Reader(tiny, "en", "cpu")([STORY, STORY[:2]]))
    causal_files.write_readings(tmp_path / "a.parquet", written, records.provenance("readings"))
    stored = causal_files.readings(tmp_path / "a.parquet")
    for (row, reading), (number, expected) in zip(stored, written, strict=True):
        assert (row, reading.tokens) == (number, expected.tokens)
        for name, values in window_features(expected).items():
            if "similarity" not in name:
                assert window_features(reading)[name] == pytest.approx(values, abs=5e-3), name
