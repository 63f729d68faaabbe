"""Batched, cached generation against one prompt at a time with no cache."""

import numpy as np
import pytest
import torch

from bridgescore.backbone import hub
from bridgescore.backbone.dropout import Dropout
from bridgescore.backbone.generation import Generator
from bridgescore.backbone.spec import Prompting
from bridgescore.backbone.tuning import Tuning, tune
from bridgescore.errors import InputError
from samples import GPT2, MINILM, questions, tiny_model

PROMPTS = ["Why?", *questions("arithmetic")[:2], "Name a colour, please.", "7"]
ASKED = Prompting("Q: {prompt}\nA:", new_tokens=5, averaged=3)


def generator(model, prompting=ASKED, device="cpu"):
    return Generator(hub.pinned(model, None), prompting, device=device)


@torch.no_grad()
def plainly(answerer, prompt, ends):
    ids = answerer.tokenizer(f"Q: {prompt}\nA:")["input_ids"]
    start, logs = len(ids), []
    while len(logs) < 5 and (not logs or ids[-1] not in ends):
        output = answerer.model(torch.tensor([ids]), output_hidden_states=True)
        log, token = output.logits[0, -1].log_softmax(dim=-1).max(dim=-1)
        ids.append(int(token))
        logs.append(float(log))
    states = torch.cat(output.hidden_states).numpy()
    steps = states[:, start - 1 : start + 2]
    authors = np.concatenate([states[:, :1], steps[:, 1:]], axis=1)
    return ids[start:], logs, states[:, :start].mean(1), steps.mean(1), authors.mean(1)


def assert_plain(answerer, ends):
    generations = answerer.generate(PROMPTS)
    for prompt, generation in zip(PROMPTS, generations, strict=True):
        ids, logs, prompt_states, answer_states, authors_states = plainly(answerer, prompt, ends)
        assert generation.answer_ids == ids
        assert generation.log_probabilities == pytest.approx(logs, abs=1e-3)
        np.testing.assert_allclose(generation.prompt_states, prompt_states, atol=1e-3)
        np.testing.assert_allclose(generation.answer_states, answer_states, atol=1e-3)
        np.testing.assert_allclose(generation.authors_states, authors_states, atol=1e-3, rtol=1e-4)
    return generations


def test_a_real_models_results_do_not_depend_on_the_batch_or_the_cache():
    assert assert_plain(generator(GPT2), [50256])[0].answer_states.shape == (7, 768)


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_rows_that_end_at_once_or_early_leave_the_others_as_they_are(tmp_path, kind):
    first = generator(tiny_model(tmp_path / "a", kind)).generate(PROMPTS)
    ends = [first[1].answer_ids[0], first[3].answer_ids[1]]
    generations = assert_plain(generator(tiny_model(tmp_path / "b", kind, ends)), ends)
    assert (generations[1].answer, len(generations[1].answer_ids)) == ("", 1)
    assert max(len(generation.answer_ids) for generation in generations) == 5


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


def test_a_long_prompt_is_cut_within_its_template_and_control_tokens_stay_text(tiny):
    answerer = generator(tiny)
    ids, truncated = answerer.frame("word " * 10_000)
    assert (len(ids), truncated) == (64 - 5, True)
    assert answerer.tokenizer.decode(ids).endswith(" word\nA:")
    assert 50256 not in answerer.frame("a <|endoftext|> b")[0]
    assert answerer.frame.answered("a", "<|endoftext|>").count(50256) == 1
    assert generator(tiny, Prompting("<|endoftext|>{prompt}")).frame("a")[0] == [50256, 64]


def test_a_model_or_template_that_cannot_generate_is_refused(tiny):
    with pytest.raises(InputError, match="model"):
        generator(MINILM)
    with pytest.raises(InputError, match="leave no room for a prompt in the model's 64 tokens"):
        generator(tiny, Prompting("word " * 60 + "{prompt}"))


@pytest.mark.parametrize("kind", ["gpt2", "llama"])  # a Llama is trained with no dropout
def test_dropout_depends_on_the_seed_and_the_prompt_alone(tmp_path, kind):
    answerer, answer = generator(tiny_model(tmp_path, kind)), [5, 6, 7]
    ids = answerer.frame("Why?")[0] + answer
    with torch.no_grad():
        logits = answerer.model(torch.tensor([ids])).logits[0, -4:-1]
    without = float(torch.distributions.Categorical(logits=logits).entropy().mean())
    first = Dropout(answerer, 4, seed=0).entropy("Why?", answer)
    other = Dropout(answerer, 4, seed=1).entropy("Why?", answer)
    assert Dropout(answerer, 4, seed=0).entropy("Why?", answer) == first
    assert min(abs(first - other), abs(first - without)) > 1e-4
    dropout = Dropout(answerer, 4, seed=0)
    answerer.model.eval()
    assert dropout.entropy("Why?", answer) == pytest.approx(without, abs=1e-4)


def test_fine_tuning_learns_the_answers_and_their_end_and_repeats_under_a_seed(tiny):
    examples = [("Sky?", "blue"), ("And the grass?", "green")]
    runs = []
    for answerer in (generator(tiny), generator(tiny)):
        runs.append(
            [e[:2] for e in tune(answerer, examples, examples, Tuning(0.05, 50, 2), seed=0)]
        )
    assert runs[0] == runs[1]
    assert runs[0][-1][1] < 0.5 < 9 < runs[0][0][1]
    assert [generation.answer for generation in answerer.generate(["Sky?", "And the grass?"])] == [
        " blue",
        " green",
    ]


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_lora_trains_an_update_of_its_rank_and_the_merged_weights_give_the_same_model(
    tmp_path, kind
):
    answerer, plain = (generator(tiny_model(tmp_path, kind)) for _ in range(2))
    examples, settings = [("Sky?", "blue")], Tuning(0.02, 20, 1, lora_rank=2)
    first, *_, last = tune(answerer, examples, examples, settings, seed=0)
    assert last.validation < first.validation - 1
    updates = [last.weights()[name] - old for name, old in plain.model.state_dict().items()]
    assert {int(torch.linalg.matrix_rank(u, atol=1e-4)) for u in updates if u.any()} == {2}
    plain.model.load_state_dict(last.weights())
    ids = torch.tensor([[5, 6, 7]])
    torch.testing.assert_close(
        plain.model(ids).logits, answerer.model(ids).logits, atol=1e-3, rtol=0
    )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu():
    cpu, gpu = (generator(GPT2, device=device).generate(PROMPTS) for device in ("cpu", "cuda"))
    for here, there in zip(cpu, gpu, strict=True):
        np.testing.assert_allclose(there.answer_states, here.answer_states, atol=1e-2)
