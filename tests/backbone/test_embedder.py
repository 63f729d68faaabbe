from dataclasses import replace

import numpy as np
import pytest

from bridgescore.backbone import embedder
from bridgescore.backbone.cache import EmbeddingCache
from bridgescore.backbone.embedder import Embedder
from bridgescore.backbone.hub import fetch
from bridgescore.backbone.spec import BackboneSpec, Embedded
from bridgescore.store.artifacts import column_matrix
from samples import MINILM

SPEC = BackboneSpec("model", "revision")


def test_each_distinct_sentence_passes_the_model_once(tmp_path):
    spec, passed = BackboneSpec(MINILM, fetch(MINILM)), []

    def embed(sentences, pooling):
        embedder = Embedder(spec, EmbeddingCache(tmp_path, spec, sentences), device="cpu")
        embedder.fill(sentences, passed.append)
        return column_matrix(embedder(sentences, pooling)["vector"])

    first = embed(["It rained.", "Go.", "It rained."], "mean")
    assert sum(passed) == 2
    assert np.array_equal(first[0], first[2])
    assert np.array_equal(embed(["New.", "Go."], "mean")[1], first[1])
    assert not np.allclose(embed(["Go."], "eot")[0], first[1])
    assert sum(passed) == 3


class Numbers:
    """Stands in for a backbone: a sentence is a number, and that is its vector."""

    def __init__(self, root, numbers, spec=SPEC):
        self.sentences, self.seen = [str(number) for number in numbers], []
        self.cache = EmbeddingCache(root, spec, self.sentences)
        self.embedder = Embedder(spec, self.cache, device="cpu")
        self.embedder._backbone = self

    def embed(self, sentences, advance):
        self.seen += map(int, sentences)
        vectors, count = np.array(sentences, dtype=np.float32)[:, None], len(sentences)
        return Embedded({"mean": vectors}, np.ones(count, np.int32), np.zeros(count, bool))

    def vectors(self):
        return column_matrix(self.embedder(self.sentences, "mean")["vector"])[:, 0].tolist()


def test_lookups_keep_their_order_across_shards(tmp_path):
    Numbers(tmp_path, range(600)).vectors()
    Numbers(tmp_path, range(600, 700)).vectors()
    wanted = [650, 3, 599, 3, 900, 256, 900, 600]
    numbers = Numbers(tmp_path, wanted)
    assert numbers.cache.lacking == 1
    assert numbers.vectors() == wanted
    assert numbers.seen == [900]


def test_new_sentences_go_in_full_shards_however_they_are_spread(tmp_path, monkeypatch):
    Numbers(tmp_path, range(0, 50, 3)).vectors()
    monkeypatch.setattr(embedder, "SHARD_SENTENCES", 10)
    numbers = Numbers(tmp_path, [*range(50), 1, 49])
    assert numbers.vectors() == [*range(50), 1, 49]
    assert numbers.seen == [number for number in range(50) if number % 3]
    assert len(list(numbers.cache.folder.iterdir())) == 1 + 4


@pytest.mark.parametrize(
    "change", [{"revision": "other"}, {"layer": 2}, {"max_tokens": 64}, {"precision": "int8"}]
)
def test_other_settings_never_share_vectors(tmp_path, change):
    Numbers(tmp_path, [1]).vectors()
    assert Numbers(tmp_path, [1]).cache.lacking == 0
    assert Numbers(tmp_path, [1], replace(SPEC, **change)).cache.lacking == 1


def flipped(content):
    place = content.index(np.float32(1234.0).tobytes())
    return content[:place] + b"\x01" + content[place + 1 :]


@pytest.mark.parametrize("damage", [lambda content: content[:-30], lambda content: b"", flipped])
def test_only_a_damaged_shard_is_embedded_again(tmp_path, damage):
    Numbers(tmp_path, [7, 1234, 9999]).vectors()
    (shard,) = tmp_path.glob("*/*.parquet")
    Numbers(tmp_path, [8]).vectors()
    shard.write_bytes(damage(shard.read_bytes()))
    numbers = Numbers(tmp_path, [8, 1234, 7])
    assert numbers.vectors() == [8, 1234, 7]
    assert numbers.seen == [1234, 7]
    assert not shard.exists()


def test_two_runs_may_add_the_same_sentences_and_lose_a_shard_under_way(tmp_path):
    one, other = Numbers(tmp_path, [1, 2, 3]), Numbers(tmp_path, [3, 2, 4])
    assert (one.vectors(), other.vectors()) == ([1, 2, 3], [3, 2, 4])
    later = Numbers(tmp_path, [4, 3, 2, 1])
    assert later.cache.lacking == 0
    next(tmp_path.glob("*/*.parquet")).unlink()
    assert later.vectors() == [4, 3, 2, 1]
