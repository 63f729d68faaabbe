import json
import shutil

import pytest

from bridgescore import InputError, Scorer
from bridgescore.backbone import hub
from bridgescore.scoring.model import FILES, chosen
from bridgescore.store.installation import SHIPPED
from samples import DOC, E5, GPT2, SMOL


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED["e5"], tmp_path / "model")


def edit(folder, change):
    record = json.loads((folder / "model.json").read_text())
    change(record)
    (folder / "model.json").write_text(json.dumps(record))


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_models_are_small(name):
    assert sum(file.stat().st_size for file in SHIPPED[name].iterdir()) < (
        2_500_000 if name == "fast" else 2_000_000
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda r: r["backbone"].update(pooling="eot"),
            "pooling 'mean', but model.json names 'eot'",
        ),
        (
            lambda r: r["backbone"].update(revision="abc"),
            r"revision 'ffb93\w+', but .* names 'abc'",
        ),
        (lambda r: r["backbone"].update(layer=3), "layer 10, but model.json names 3"),
        (lambda r: r["covariance"][0].reverse(), "do not give the recorded hash"),
        (lambda r: r.pop("language"), "damaged .it lacks 'language'"),
        (lambda r: r.update(covariance="x"), "damaged"),
        (lambda r: r.update(architecture="later"), "no architecture 'later'; upgrade"),
        (lambda r: r.update(architecture="causal"), "not a bridgescore 'causal-coherence' file"),
        (lambda r: r.update(format_version=2), "version 2 .* upgrade bridgescore"),
    ],
)
def test_a_model_that_does_not_hold_together_is_refused(folder, change, message):
    edit(folder, change)
    with pytest.raises(InputError, match=message):
        Scorer.load(folder)


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_or_missing_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:5000])
    with pytest.raises(InputError, match=f"{name}: cannot be read"):
        Scorer.load(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"no {name}, so this is not a model"):
        Scorer.load(folder)


@pytest.mark.slow
def test_a_copy_of_the_backbone_serves_and_another_backbone_is_refused(scorer):
    copy, other = (hub.locate(name, hub.fetch(name)) for name in (SMOL, GPT2))
    assert Scorer.load(backbone=copy, device="cpu").score(DOC) == scorer.score(DOC)
    with pytest.raises(InputError, match=f"another backbone or revision .*{SMOL}, revision 93efa"):
        Scorer.load(backbone=other)


def test_a_copy_of_the_backbone_of_e5_chooses_that_model_unless_one_is_named(e5):
    copy = hub.locate(E5, chosen("e5", None).backbone.revision)
    assert Scorer.load(backbone=copy, device="cpu").score(DOC) == e5.score(DOC)
    with pytest.raises(InputError, match="another backbone"):
        Scorer.load("default", backbone=copy)


def test_a_users_model_in_a_folder_named_default_comes_first(folder, e5, scorer, monkeypatch):
    monkeypatch.chdir(folder.parent)
    (folder.parent / "default").mkdir()
    assert Scorer.load("default").signature == scorer.signature
    folder.rename("default")
    assert Scorer.load("default").signature == e5.signature
