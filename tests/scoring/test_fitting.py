import json
import shutil

import numpy as np
import pytest

from bridgescore import InputError, Scorer
from bridgescore.backbone import hub
from bridgescore.evaluation.rewrites import copies
from bridgescore.scoring import fitting
from samples import DOC, E5, GPT2, MINILM, SMOL, STORY, speeches

pytestmark = pytest.mark.slow


def assert_same(scores, others):
    """The last digit of a product depends on how its arrays lie in memory."""
    for score, other in zip(scores, others, strict=True):
        assert [*score.warnings, score.signature] == [*other.warnings, other.signature]
        assert (score.spm, score.raw or 0, score.coherence) == pytest.approx(
            (other.spm, other.raw or 0, other.coherence), rel=1e-9
        )


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    source = hub.locate(MINILM, hub.fetch(MINILM))
    return shutil.copytree(source, tmp_path_factory.mktemp("backbone") / "minilm")


@pytest.fixture(scope="module")
def fitted(backbone):
    return Scorer.fit(iter([*speeches(80), "", None]), backbone=backbone, device="cpu")


def test_one_pass_gives_a_model_that_tells_held_out_text_from_its_shuffles(fitted):
    rows = {(row.task, row.method): row for row in fitted.accuracy}
    block = rows["block_1", "spm"]
    assert block.documents == 8
    assert 70 < block.low <= block.value <= block.high
    assert min(rows["block_1", method].value for method in ("coherence", "cosine")) > 70


def test_a_saved_model_gives_the_same_scores_and_signature(fitted, scorer, tmp_path):
    fitted.save(tmp_path / "new" / "mine")
    again = Scorer.load(tmp_path / "new" / "mine", device="cpu")
    assert_same(again.score([STORY, DOC]), fitted.score([STORY, DOC]))
    assert again.accuracy == fitted.accuracy
    assert again.signature != scorer.signature
    record = json.loads((tmp_path / "new/mine/model.json").read_text())
    assert record["language"] == "en"
    assert list(record["parameters"]["documents"].values()) == [56, 16, 8, 2, 0]


def test_a_backbone_folder_that_has_changed_since_is_refused(fitted, backbone, tmp_path):
    fitted.save(tmp_path)
    (backbone / "added.json").write_text("{}")
    with pytest.raises(InputError, match="another backbone or revision than the model was fitted"):
        Scorer.load(tmp_path)
    (backbone / "added.json").unlink()


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([DOC] * 5, "needs 20 or more documents .* found 5"),
        (["Hello there, my friend."] * 30, "found 0"),
        ([DOC] * 30, "9 share most of their sentences with another"),
    ],
)
def test_a_corpus_that_cannot_give_a_trusted_model_is_refused(texts, message):
    with pytest.raises(InputError, match=message):
        Scorer.fit(texts)


GERMAN = "Es regnete. Die Straße war nass. Alle gingen heim."


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (GERMAN, {}, fitting.MULTILINGUAL.model),
        (DOC, {}, SMOL),
        (DOC, {"model": "e5"}, E5),
        (DOC, {"pooling": "eot"}, E5),
        (DOC, {"revision": "main"}, E5),
    ],
)
def test_the_language_and_the_options_choose_the_backbone(monkeypatch, text, options, expected):
    def unreachable(name, revision):
        raise InputError(name)

    monkeypatch.setattr(hub, "locate", unreachable)
    with pytest.raises(InputError, match=expected):
        Scorer.fit([text] * 20, **options)


def test_another_causal_backbone_gets_probes_of_its_own_and_the_corpus_sets_the_level(tmp_path):
    documents = [[" ".join(s.split()[:10]) + "." for s in speech] for speech in speeches(40, 4)]
    fitted = Scorer.fit(documents[:28], backbone=GPT2, device="cpu")
    assert "architecture:causal" in fitted.signature
    fitted.save(tmp_path)
    again = Scorer.load(tmp_path)
    undamaged = again.score(documents[28:])
    assert_same(undamaged, fitted.score(documents[28:]))
    assert again.accuracy == fitted.accuracy
    assert 0.25 < np.median([score.coherence for score in undamaged]) < 0.75
    salad = [
        copies(document, [], ["salad"], testing=True)[1].sentences for document in documents[28:32]
    ]
    assert max(score.fluency for score in again.score(salad)) < 0.05
