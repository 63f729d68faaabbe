import base64
import itertools
import pickle
import re
import textwrap

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import norm

import bridgescore
from bridgescore import Scorer
from bridgescore.evaluation.rewrites import copies
from samples import DOC, FOREIGN, ROOT, STORY, speeches

# A release that moves one of these has changed users' numbers, and must change the signature.
SIGNATURE = (
    "model:415ddea88cb2|backbone:HuggingFaceTB/SmolLM2-135M@93efa2f097d5"
    "|architecture:causal|tokens:512|precision:float32|segmenter:sentencex-1.0.32+3|language:en"
)
# The sentences, spm and raw of each.
GOLDEN = [
    (DOC, 4, 3.507, 0.5829),
    (STORY, 8, 1.0423, 1.8301),
    (STORY[::2] + STORY[1::2], 8, 1.3832, -0.1464),
    ([*STORY[:5], FOREIGN, *STORY[5:]], 9, 1.6741, 0.5635),
    ([*STORY, *STORY[-2:]], 10, 1.0278, -0.8787),
    (STORY[:2], 2, None, 1.7181),
]


@pytest.mark.slow
def test_golden_scores(scorer):
    assert scorer.signature == f"bridgescore:{bridgescore.__version__}|{SIGNATURE}"
    scores = scorer.score([text for text, *_ in GOLDEN])
    for score, (_, count, spm, raw) in zip(scores, GOLDEN, strict=True):
        assert (score.sentences, score.signature) == (count, scorer.signature)
        assert (score.spm, score.raw) == pytest.approx((spm, raw), abs=1e-3)
        assert score.coherence == pytest.approx(norm.cdf(score.raw))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.slow
def test_golden_scores_on_cuda():
    test_golden_scores(Scorer.load(device="cuda"))


@pytest.mark.parametrize(
    ("part", "perturbation"),
    [("fluency", "salad"), ("connection", "stitched"), ("order", "shuffle"), ("novelty", "loop")],
)
def test_each_part_falls_under_its_own_perturbation_and_coherence_with_it(
    scorer, part, perturbation
):
    pair = copies(STORY, speeches(8, 3), [perturbation], testing=True)
    undamaged, damaged = scorer.score([copy.sentences for copy in pair])
    assert 0 <= getattr(damaged, part) < getattr(undamaged, part) - 0.3 < 0.7
    assert damaged.coherence < undamaged.coherence - 0.6


def test_a_few_lines_of_keywords_fail_though_each_helps_to_predict_the_next(scorer):
    (spam,) = scorer.score(
        "Best cheap bread online. Buy cheap bread best price bakery near me. Fresh bread delivery "
        "cheap bread deals today. Click here best bakery bread discount cheap fresh order now."
    )
    assert spam.coherence < 0.02 < 0.8 < spam.connection


def test_longer_synonyms_and_padding_gain_nothing(scorer):
    versions = copies(STORY, [], ["synonyms", "padding"], testing=True)
    undamaged, *inflated = scorer.score([copy.sentences for copy in versions])
    assert max(score.raw for score in inflated) < undamaged.raw


def test_tokenised_text_in_lower_case_scores_as_its_clean_form(scorer):
    tokenised = [re.sub(r"([.,:])", r" \1", sentence.lower()) for sentence in STORY]
    clean, other = scorer.score([STORY, " ".join(tokenised)])
    assert (other.sentences, other.raw) == (8, pytest.approx(clean.raw, abs=1e-4))


def test_encoded_data_is_not_prose(scorer):
    lines = [base64.b64encode(np.random.default_rng(n).bytes(57)).decode() for n in range(3)]
    assert scorer.score("\n\n".join(lines))[0].reason.startswith("not prose")


def test_a_row_with_labels_is_a_record_and_an_array_of_rows_is_refused(scorer):
    frame = pd.DataFrame({"id": ["a"], "title": ["Mill"], "text": [DOC]})
    rows = [frame.iloc[0], *frame.itertuples(), *frame.to_records()]
    assert [(score.id, score.sentences) for score in scorer.score(rows)] == [("a", 4)] * 3
    with pytest.raises(TypeError, match="not a ndarray"):
        scorer.score(frame.values)


def test_two_sentences_have_a_coherence_and_can_be_explained_and_compared(scorer):
    explanation = scorer.explain(STORY[:2])
    assert (explanation.score.spm, len(explanation.transitions)) == (None, 1)
    assert explanation.score.warnings[0].startswith("short: spm needs 3 sentences")
    assert "Fluency" in explanation.html()
    pairs = [STORY[at : at + 2] for at in range(4)]
    compared = scorer.compare(pairs, [[first, FOREIGN] for first, _ in pairs])
    assert (compared.pairs, compared.spm) == (4, None)
    assert compared.coherence.difference.high < 0


def test_a_document_without_a_score_has_a_reason_and_keeps_its_place(scorer):
    scores = scorer.score(["", " ", None, "Hi.", DOC, float("nan"), pd.NA, 7, {"prose": DOC}])
    assert [score.id for score in scores] == list(range(9))
    kinds = [score.reason and score.reason.partition(":")[0] for score in scores]
    assert kinds == [*["empty"] * 3, "too short", None, "empty", "empty", *["unreadable"] * 2]
    assert all((s.spm is None) == (s.coherence is None) == bool(s.reason) for s in scores)


@pytest.mark.slow
def test_a_score_does_not_depend_on_its_neighbours(scorer):
    others = [[f"{sentence} {n}" for sentence in STORY[n % 5 :]] for n in range(12)]
    scores = scorer.score([*others[:6], DOC, *others[6:]])
    (alone,) = scorer.score([DOC])
    assert scores[6].spm == pytest.approx(alone.spm, rel=1e-5)
    assert scores[6].coherence == pytest.approx(alone.coherence, abs=1e-5)
    assert [s.sentences for s in scores if s.id != 6] == list(map(len, others))


def test_every_way_to_give_a_document_scores_alike(scorer):
    text = " ".join(STORY)
    ways = [text, STORY, np.array(STORY), {"id": "a", "Text": text}, {"id": 0, "sentences": STORY}]
    scores = scorer.score([*ways, textwrap.fill(text, 30).replace("\n", "\r\n")])
    assert [score.id for score in scores] == [0, 1, 2, "a", 0, 5]
    assert len({score.spm for score in scores}) == 1
    marked = f"# Title\n\n{text}\n\n```\ncode. Here.\n```".replace("lamp", "[lamp](a.b)")
    assert scorer.score(marked, markdown=True)[0].spm == pytest.approx(scores[0].spm, rel=1e-5)


def test_typography_changes_no_score(scorer):
    plain = f'{DOC} "It\'s the café..." she said.'
    typeset = f"{DOC} “It’s the cafe\u0301…” she said."
    first, second = scorer.score([plain, typeset])
    assert (first.sentences, first.spm) == (second.sentences, second.spm)


def test_one_endless_word_is_cut_and_reported(scorer):
    assert scorer.score("x" * 100_000 + ". " + DOC)[0].warnings[-1].startswith("truncated: 1 of 5")


@pytest.mark.parametrize("table", [pd.DataFrame({"text": [DOC]}), {"text": [DOC]}, ROOT])
def test_column_names_are_never_scored_as_documents(scorer, table):
    with pytest.raises(TypeError, match="expected documents"):
        scorer.score(table)


def test_an_endless_stream_gives_results(scorer):
    assert len(list(itertools.islice(scorer.stream(itertools.repeat(DOC)), 600))) == 600


@pytest.mark.parametrize(
    "text",
    [
        "It rained. " * 20,
        "It rained. It poured. " * 10,
        " ".join(f"It rained on day {day}." for day in range(20)),
        DOC + " It rained." * 40,
    ],
)
def test_repetition_is_flagged_and_never_ranks_first(scorer, text):
    repeated, real = scorer.score([text, STORY])
    assert repeated.coherence < 0.1 < real.coherence
    assert repeated.warnings[0].startswith("repetitive")


def test_one_sentence_repeated_has_the_best_spm(scorer):
    assert scorer.score("It rained. " * 20)[0].spm == pytest.approx(0, abs=1e-12)


def test_another_language_and_a_cut_sentence_get_warnings_and_english_gets_none(scorer):
    texts = [
        "雨が降った。道が濡れた。皆帰った。",
        "Es regnete. Die Straße war nass. Alle gingen heim.",
        "word " * 3000 + ". " + DOC,
    ]
    japanese, german, cut, *undamaged = scorer.score([*texts, STORY, *speeches(5, 4)])
    assert re.match("language: .*'ja'.*English", japanese.warnings[-1])
    assert re.match("language: .*'de'", german.warnings[-1])
    assert cut.warnings[-1].startswith("truncated: 1 of 5")
    assert [score.warnings for score in undamaged] == [[]] * 6


def test_a_document_past_the_limit_is_refused_without_the_backbone():
    scorer = Scorer.load()
    scorer._assessor.reader._loaded = None
    characters, sentences = scorer.score(["a" * 5_000_001, ["Go."] * 100_001])
    assert characters.reason.startswith("too long: the limit is 5,000,000 characters")
    assert sentences.reason.startswith("too long: the limit is 100,000 sentences")


def test_explain_finds_a_foreign_sentence_and_accounts_for_the_whole_score(scorer):
    sentences = [*STORY[:5], FOREIGN, *STORY[5:]]
    text = "Café 😀 notes\r\n\r\n" + "\r\n".join(sentences)
    explanation = scorer.explain(text)
    steps = explanation.transitions
    assert FOREIGN in (steps[0].previous, steps[0].sentence)
    assert sorted(step.index for step in steps) == list(range(1, 10))
    for step in steps:
        assert text[step.start : step.end] == step.sentence == sentences[step.index - 1]
        assert step.line == step.index + 2
    surprises = [step.surprise for step in steps]
    assert surprises == sorted(surprises, reverse=True)
    assert [step.flagged for step in steps] == list(np.exp(-np.array(surprises)) <= 0.01)
    moves = np.diff(explanation.trajectory, axis=0)
    sizes = np.square(moves - moves.mean(axis=0)).sum(axis=1)
    assert [s.share for s in steps] == pytest.approx(
        [sizes[s.index - 1] / sum(sizes) for s in steps]
    )
    (score,) = scorer.score(text)
    assert (explanation.score.raw, explanation.score.spm) == pytest.approx((score.raw, score.spm))


def test_explain_says_how_much_of_a_sentence_is_repeated(scorer):
    explanation = scorer.explain([*STORY, STORY[2].replace("The lamp", "It")])
    repeated = {step.index: step.repeated for step in explanation.transitions}
    assert repeated.pop(8) > 0.8
    assert max(repeated.values()) < 0.1


@pytest.mark.slow
def test_a_text_outranks_its_reverse_which_has_the_same_spm(scorer):
    texts = speeches(12, 5)[::2]
    pairs = zip(scorer.score(texts), scorer.score([text[::-1] for text in texts]), strict=True)
    wins, ratios = zip(*((a.coherence > b.coherence, a.spm / b.spm) for a, b in pairs), strict=True)
    assert sum(wins) >= 5
    assert ratios == pytest.approx([1] * 6, rel=1e-4)


@pytest.mark.slow
def test_compare_tells_real_text_from_shuffled(scorer, e5):
    real = speeches(12, 6)
    shuffled = [np.random.default_rng(0).permutation(sentences) for sentences in real]
    comparison = scorer.compare([*real, ""], [*shuffled, DOC])
    assert (comparison.pairs, comparison.unscored) == (12, (1, 0))
    assert comparison.coherence.difference.high < 0 < e5.compare(real, shuffled).spm.difference.low
    assert comparison.coherence.p_value < 0.05
    assert comparison.sentences.p_value == 1


@pytest.mark.slow
def test_a_scorer_goes_to_another_process_without_its_backbone(scorer):
    expected = scorer.score(DOC)
    packed = pickle.dumps(scorer)
    assert len(packed) < 5_000_000
    assert pickle.loads(packed).score(DOC) == expected


def test_every_public_name_is_documented():
    manual = (ROOT / "docs/python.md").read_text()
    for name in bridgescore.__all__:
        assert getattr(bridgescore, name).__doc__
        assert f"`{name}" in manual


@pytest.mark.slow
def test_the_recipes_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": [" ".join(STORY), None, " ".join(GOLDEN[4][0])]}, index=[7, 3, 5]).to_csv(
        "stories.csv"
    )
    manual = (ROOT / "docs/python.md").read_text().partition("## Recipes")[2]
    names = {}
    for recipe in re.findall(r"```python\n(.*?)```", manual, re.S):
        exec(recipe, names)
    expected = norm.cdf([GOLDEN[1][3], np.nan, GOLDEN[4][3]]).tolist()
    assert list(names["frame"].coherence) == pytest.approx(expected, abs=1e-3, nan_ok=True)
    assert list(names["scored"].to_pandas().coherence) == pytest.approx(
        expected, abs=1e-3, nan_ok=True
    )
    assert list(names["kept"]["text"]) == [" ".join(STORY)]
    assert names["result"].flagged


@pytest.mark.slow
def test_int8_is_in_the_signature_and_a_score_does_not_depend_on_its_neighbours(scorer):
    fast = Scorer.load(precision="int8")
    assert fast.signature == scorer.signature.replace("precision:float32", "precision:int8")
    (exact,), (alone,) = scorer.score(DOC), fast.score(DOC)
    beside = fast.score([DOC.upper() + " Go.", DOC, "It rained. " + DOC])[1]
    assert (beside.spm, beside.coherence) == pytest.approx((alone.spm, alone.coherence), rel=1e-6)
    assert alone.spm != exact.spm
    assert alone.spm == pytest.approx(exact.spm, rel=0.05)
