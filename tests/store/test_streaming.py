"""Work that goes through the disk in pieces gives what it would give in memory."""

from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bridgescore.bridge import contrastive, encoder, linear, stochastic
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.likelihood import spm
from bridgescore.corpus import recurring
from bridgescore.registry.methods import METHODS
from bridgescore.stages import methods
from bridgescore.stages.metrics import measure, metrics
from bridgescore.stages.permutations import permute
from bridgescore.store import artifacts, loading, records
from bridgescore.store.spool import Joined, Named, Spool


def spooled(items):
    spool = Spool(in_memory=1)
    for item in items:
        spool.append(item)
    return spool


def test_spools_give_back_what_they_were_given():
    joined = Joined([spooled("ab"), spooled([]), ["c"], spooled([["d", "\ud800"]])])
    assert list(joined) == ["a", "b", "c", ["d", "\ud800"]]
    assert (joined[np.int64(1)], joined[-2]) == ("b", "c")
    assert dict(Named([("x", [1]), ("y", [])])) == {"x": [1], "y": []}


@pytest.mark.parametrize("held", [60, 10**6])
def test_shared_hashes_are_counted_as_sets_would_count_them(monkeypatch, held):
    monkeypatch.setattr(recurring, "_HELD", held)
    random = np.random.default_rng(0)
    pool = random.integers(-(2**62), 2**62, 300)
    documents = [{7, *random.choice(pool, random.integers(40)).tolist()} for _ in range(70)]
    ranks, counter = random.integers(3, size=70), recurring.Recurring()
    for hashes in documents:
        counter.add(np.array([*hashes, *hashes]))
    common = {h for h in [7, *pool] if sum(h in hashes for hashes in documents) > 5}
    expected = {
        (a, b): count / min(len(documents[a]), len(documents[b]))
        for a, b in product(range(70), repeat=2)
        if ranks[a] > ranks[b] and (count := len(documents[a] & documents[b] - common))
    }
    assert len(expected) > 100
    assert counter.pairs(ranks, 5).set_index(["checked", "other"]).share.to_dict() == expected


def walks(count, seed):
    """Two dimensions drift, and six are noise."""
    random = np.random.default_rng(seed)
    noises = [random.normal(size=(random.integers(10, 30), 8)) for _ in range(count)]
    return [np.hstack([noise[:, :2].cumsum(axis=0), 3 * noise[:, 2:]]) for noise in noises]


class Watched(list):
    reads = 0

    def __getitem__(self, index):
        self.reads += 1
        return super().__getitem__(index)


def test_the_linear_grid_reads_its_documents_once():
    documents, known = Watched(walks(30, 0)), {}
    for dimension in (2, 3):
        (shared,) = linear.fit({"a": documents}, 0, dimension=dimension, ridge=0.1, known=known)
        (alone,) = linear.fit({"a": walks(30, 0)}, 0, dimension=dimension, ridge=0.1)
        assert np.array_equal(shared.encoder.layers[0][0], alone.encoder.layers[0][0])
    assert documents.reads == 30


@pytest.mark.parametrize(
    ("module", "settings"),
    [
        (contrastive, {"batch_size": 64, "pin": 0}),
        (stochastic, {"batch_size": 8, "triplets": False, "shrinkage": 1e-3, "fix_scale": True}),
    ],
)
def test_an_encoder_learns_from_a_corpus_of_many_blocks(monkeypatch, module, settings):
    monkeypatch.setattr(encoder, "BLOCK_SENTENCES", 300)
    layout = {"dimension": 2, "hidden_layers": 0, "hidden_width": 1, "learning_rate": 0.03}
    *_, last = module.fit({"a": spooled(walks(100, 0))}, 0, epochs=6, **settings, **layout)
    weight = np.abs(last.encoder.layers[0][0])
    assert weight[:2].max() > 5 * weight[2:].max()
    covariance, random = fit_covariance(map(last.encoder, walks(100, 0))), np.random.default_rng(0)
    paths = list(map(last.encoder, walks(50, 1)))
    assert (
        np.mean([spm(p, covariance) < spm(random.permutation(p), covariance) for p in paths]) > 0.9
    )


def test_blocks_hold_each_document_once_and_keep_near_the_limit(monkeypatch):
    monkeypatch.setattr(encoder, "BLOCK_SENTENCES", 100)
    lengths, order = np.arange(3, 43), np.random.default_rng(0).permutation(40)
    groups = encoder.blocks(lengths, order)
    assert list(np.concatenate(groups)) == list(order)
    assert max(lengths[block].sum() for block in groups) < 100 + lengths.max()
    assert len(encoder.blocks(np.array([500]), np.array([0]))) == 1


def test_scores_and_metrics_do_not_depend_on_the_row_groups(tmp_path, monkeypatch):
    names = [f"d{number}" for number in range(25)]  # not in sorted order
    listed = pd.DataFrame({"document": names, "sentences": range(4, 29)})
    listed = listed.assign(corpus="c", split="test", reason="", role="")
    documents = tmp_path / "documents.parquet"
    artifacts.write_table(documents, listed, records.provenance("documents"))
    settings = {"block": [1, 5], "local": [1], "copies": 5, "seed": 0}
    for size in (1, 10**9):
        monkeypatch.setattr(artifacts, "_GROUP_BYTES", size)
        drawn, scores, out = (tmp_path / f"{name}{size}.parquet" for name in "abc")
        permute(corpus="c", documents=documents, settings=settings, seed=0, out=drawn)
        assert pq.ParquetFile(drawn).num_row_groups == (25 if size == 1 else 1)
        assert [name for name, _ in loading.orders(drawn)] == names
        methods.score_method(
            next(m for m in METHODS if m.name == "length"), permutations=drawn, out=scores
        )
        measure(corpus="c", scorer="length", scores=[scores], resamples=40, out=out)
        whole = metrics("c", "length", {0: pd.read_parquet(scores)}, 40)
        pd.testing.assert_frame_equal(pd.read_parquet(out), whole, check_dtype=False)
    assert whole.query("task == 'mixed_5'").low.iloc[0] < whole.value.max()


def test_a_stream_that_fails_leaves_no_file(tmp_path):
    def rows():
        yield from ({"text": "x" * 50_000} for _ in range(200))
        raise KeyboardInterrupt

    schema = pa.schema({"text": pa.string()})
    with pytest.raises(KeyboardInterrupt):
        artifacts.write_rows(tmp_path / "a.parquet", rows(), schema, records.provenance("texts"))
    assert list(tmp_path.iterdir()) == []
