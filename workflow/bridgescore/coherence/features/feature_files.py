"""Embeddings and sentences, read as `coherence` needs them."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import pandas as pd

from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features.corpus import Corpus
from bridgescore.store import loading
from bridgescore.store.layout import by_corpus

_FEWEST = 20  # documents of a corpus that is a domain of its own


class EmbeddedCorpus:
    """One corpus's documents and their copies."""

    def __init__(
        self, embeddings: Path, sentences: Path, wanted: Container[str] | None = None
    ) -> None:
        self.vectors = loading.by_name(embeddings, "embeddings", wanted)
        self._texts = loading.sentences(sentences, wanted)

    def __getitem__(self, version: loading.Version) -> EmbeddedDocument:
        return EmbeddedDocument.of(version.of(self.vectors), list(version.of(self._texts)))


def listed(
    documents: pd.DataFrame, embeddings: Sequence[Path], sentences: Sequence[Path]
) -> Iterator[tuple[pd.Series, EmbeddedDocument]]:
    """Each of these documents that is in one of the corpora, with its row."""
    segmented = by_corpus(sentences, "sentences")
    for corpus, vectors in by_corpus(embeddings, "embeddings").items():
        listing, texts = documents[documents.corpus == corpus], segmented[corpus]
        places = {name: place for place, name in enumerate(listing.document)}
        words = (part for _, part in loading.documents(texts) if part)
        for (name, matrix), segments in zip(
            loading.vectors(vectors, "embeddings"), words, strict=True
        ):
            if name in places:
                yield listing.iloc[places[name]], EmbeddedDocument.of(matrix, segments)


def domains(
    documents: pd.DataFrame,
    embeddings: Sequence[Path],
    sentences: Sequence[Path],
    seed: int,
    *,
    merged: bool = False,
) -> dict[str, Corpus]:
    """Each corpus is a domain. A tiny one joins the largest; if `merged`, all do."""
    sizes, folds = documents.corpus.value_counts(), dict[str, int]()
    corpora: dict[str, Corpus] = {}
    for row, passage in listed(documents, embeddings, sentences):
        domain = row.corpus if sizes[row.corpus] >= _FEWEST and not merged else sizes.index[0]
        if domain not in corpora:
            corpora[domain] = Corpus(seed, folds)
        corpora[domain].add(passage, row.group)
    return corpora


def fitted_on(documents: Path, train_on: Sequence[str], corpora: Sequence[Path]) -> pd.DataFrame:
    """The training documents of `train_on`, and the validation documents of these corpora."""
    train, validation = (loading.usable(documents, split) for split in ("train", "validation"))
    names = [loading.corpus_of(path, "sentences") for path in corpora]
    return pd.concat(
        [train[train.corpus.isin(train_on)], validation[validation.corpus.isin(names)]]
    )
