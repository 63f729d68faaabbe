import json
import shutil

import pytest

from bridgescore import InputError, Scorer
from bridgescore.backbone import hub
from bridgescore.scoring import fitting
from samples import DOC, MINILM, STORY, speeches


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
    assert again.score([STORY, DOC]) == fitted.score([STORY, DOC])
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


def test_text_in_another_language_gets_the_multilingual_backbone(monkeypatch):
    def unreachable(name, revision):
        raise InputError(name)

    monkeypatch.setattr(hub, "locate", unreachable)
    with pytest.raises(InputError, match=fitting.MULTILINGUAL.model):
        Scorer.fit(["Es regnete. Die Straße war nass. Alle gingen heim."] * 20)
