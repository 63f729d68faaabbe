import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.backbone import hub
from bridgescore.backbone.causal import CausalModel
from bridgescore.backbone.language_models import cached
from bridgescore.backbone.mask_filling import MaskFiller, mask_starts, substituted
from bridgescore.backbone.spec import BackboneSpec, Surprise
from bridgescore.baselines import detectors
from bridgescore.errors import InputError
from samples import DOC, GPT2, MINILM, STORY, T5


def spec(name):
    return BackboneSpec(name, hub.fetch(name))


@pytest.fixture(scope="module")
def model():
    return CausalModel(spec(GPT2), "cpu")


def test_the_sums_are_those_of_the_librarys_own_distributions(model):
    tokenizer = transformers.AutoTokenizer.from_pretrained(GPT2)
    ids = tokenizer(f"<|endoftext|>What of it? {DOC}", return_tensors="pt").input_ids
    with torch.no_grad():
        logits = transformers.AutoModelForCausalLM.from_pretrained(GPT2)(ids).logits
    given = len(tokenizer("What of it?").input_ids)
    following = torch.distributions.Categorical(logits=logits[0, given:-1].double())
    second = (following.probs * following.logits**2).sum(dim=-1)
    expected = [
        len(second),
        following.log_prob(ids[0, given + 1 :]).sum(),
        -following.entropy().sum(),
        (second - following.entropy() ** 2).sum(),
    ]
    actual = model.surprise(DOC, "What of it?", moments=True)
    assert actual == pytest.approx(list(map(float, expected)), rel=1e-3)


@pytest.mark.parametrize("context", ["", DOC * 3])
def test_a_text_past_the_window_has_each_token_scored_once(model, monkeypatch, context):
    whole = model.surprise(" ".join(STORY), context)
    monkeypatch.setattr(model, "window", 48)
    parts = model.surprise(" ".join(STORY), context)
    assert parts.tokens == whole.tokens > 96
    assert parts.log_probability == pytest.approx(whole.log_probability, rel=0.15)
    monkeypatch.setattr(model, "_sums", lambda window, scored, moments: torch.tensor(scored))
    assert model.surprise(" ".join(STORY), context).log_probability == whole.tokens


def test_a_control_token_in_a_text_is_text(model):
    assert model.surprise("<|endoftext|>").tokens > 3


def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(InputError, match=f"model '{MINILM}' (lacks|is not a causal)"):
        CausalModel(spec(MINILM))
    with pytest.raises(InputError, match=f"model '{GPT2}' cannot be loaded"):
        MaskFiller(spec(GPT2))


def test_the_detectors_formulas():
    text = Surprise(10, -20.0, -26.0, 9.0)
    variants = [Surprise(10, -30.0, 0, 0), Surprise(20, -80.0, 0, 0), Surprise(5, -25.0, 0, 0)]
    assert detectors.log_likelihood(text) == -2
    assert detectors.fast_detectgpt(text) == 2
    assert detectors.detectgpt(text, variants[:1]) == 1
    assert detectors.detectgpt(text, variants) == 2


@given(st.integers(2, 120), st.integers(0, 2**32))
def test_masks_lie_within_the_text_and_never_touch(words, seed):
    starts = mask_starts(words, np.random.default_rng(seed))
    assert 0 <= starts[0] <= starts[-1] <= words - 2
    assert (np.diff(starts) > 2).all()
    assert len(starts) == max(round(0.075 * words), 1)


def test_a_mask_with_no_fill_keeps_its_words():
    assert substituted(list("abcdefg"), [0, 4], {0: "", 1: "x y z"}) == "a b c d x y z g"


def test_variants_change_a_few_words_and_depend_on_the_text_alone():
    mask_filler, text = MaskFiller(spec(T5), "cpu"), " ".join(STORY[:4])
    variants = mask_filler.variants(text, 3)
    assert len({text, *variants}) == 4
    for variant in variants:
        assert "<" not in variant
        assert sum(word in variant.split() for word in text.split()) > 0.8 * len(text.split())
    assert mask_filler.variants("Go", 1) == ["Go"]
    assert mask_filler.variants(text, 3) == variants


def test_results_outlive_a_failed_job_and_belong_to_one_model(tmp_path):
    with pytest.raises(ZeroDivisionError), cached(tmp_path, lambda x: 1 / x, of="a") as stored:
        assert [stored(4), stored(0)]
    with cached(tmp_path, str, of="a") as same, cached(tmp_path, str, of="b") as other:
        assert (same(4), same(5), other(4)) == (0.25, "5", "4")
