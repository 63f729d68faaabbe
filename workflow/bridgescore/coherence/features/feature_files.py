"""Embeddings and sentences, read as `coherence` needs them."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import pandas as pd

from bridgescore.coherence.document import Passage
from bridgescore.coherence.features.corpus import Corpus
from bridgescore.store import loading
from bridgescore.store.layout import by_corpus

_FEWEST = 20  # documents of a corpus that is a kind of its own


class Passages:
    """One corpus's documents and their copies."""

    def __init__(
        self, embeddings: Path, sentences: Path, wanted: Container[str] | None = None
    ) -> None:
        self.vectors = loading.by_name(embeddings, "embeddings", wanted)
        self._texts = loading.sentences(sentences, wanted)

    def __getitem__(self, version: loading.Version) -> Passage:
        return Passage.of(version.of(self.vectors), list(version.of(self._texts)))


def listed(
    documents: pd.DataFrame, embeddings: Sequence[Path], sentences: Sequence[Path]
) -> Iterator[tuple[pd.Series, Passage]]:
    """Each of these documents that is in one of the corpora, with its row."""
    segmented = by_corpus(sentences, "sentences")
    for corpus, vectors in by_corpus(embeddings, "embeddings").items():
        own, texts = documents[documents.corpus == corpus], segmented[corpus]
        places = {name: place for place, name in enumerate(own.document)}
        words = (found for _, found in loading.documents(texts) if found)
        for (name, matrix), found in zip(
            loading.vectors(vectors, "embeddings"), words, strict=True
        ):
            if name in places:
                yield own.iloc[places[name]], Passage.of(matrix, found)


def kinds(
    documents: pd.DataFrame,
    embeddings: Sequence[Path],
    sentences: Sequence[Path],
    seed: int,
    *,
    merged: bool = False,
) -> dict[str, Corpus]:
    """Each corpus is a kind of text. A tiny one joins the largest; if `merged`, all do."""
    sizes, folds = documents.corpus.value_counts(), dict[str, int]()
    found: dict[str, Corpus] = {}
    for row, passage in listed(documents, embeddings, sentences):
        kind = row.corpus if sizes[row.corpus] >= _FEWEST and not merged else sizes.index[0]
        if kind not in found:
            found[kind] = Corpus(seed, folds)
        found[kind].add(passage, row.group)
    return found


def fitted_on(documents: Path, train_on: Sequence[str], corpora: Sequence[Path]) -> pd.DataFrame:
    """The training documents of `train_on`, and the validation documents of these corpora."""
    train, validation = (loading.usable(documents, split) for split in ("train", "validation"))
    names = [loading.corpus_of(path, "sentences") for path in corpora]
    return pd.concat(
        [train[train.corpus.isin(train_on)], validation[validation.corpus.isin(names)]]
    )
