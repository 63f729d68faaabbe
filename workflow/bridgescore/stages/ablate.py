"""Training documents -> variants of `coherence`, and how each does on validation documents."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.bridge.likelihood import MIN_SENTENCES
from bridgescore.coherence.fitting import fit
from bridgescore.coherence.model import Coherence
from bridgescore.coherence.passage import Passage
from bridgescore.coherence.variants import variants
from bridgescore.evaluation import perturbations
from bridgescore.evaluation.shuffles import ORIGINAL, draw_all
from bridgescore.evaluation.summary import summarise
from bridgescore.stages import loading, passages, rated
from bridgescore.stages.measure import COLUMNS

_SHUFFLES, _SHUFFLED = ("block_1", "block_10", "local_1"), 5
_DAMAGE, _DAMAGED = ("reversal", "insertion", "splice", "deletion", "swap"), 2

log = logging.getLogger(__name__)


def run(
    *,
    documents: Path,
    embeddings: list[Path],
    sentences: list[Path],
    settings: dict[str, Any],
    out: Path,
) -> None:
    seed, resamples = settings["seed"], settings["resamples"]
    train, validation = (loading.usable(documents, split) for split in ("train", "validation"))
    train = train[train.corpus.isin(settings["train_on"])]
    corpora = passages.kinds(train, embeddings, sentences, seed)
    if settings["every_variant"]:
        (merged,) = passages.kinds(train, embeddings, sentences, seed, merged=True).values()
        fitted = variants(corpora, merged, seed)
    else:
        fitted = iter([("whole", fit(corpora, seed))])
    listed, judged, held = artifacts.read_frame(documents, "documents"), {}, []
    for vectors, path in zip(embeddings, sentences, strict=True):
        texts = rated.texts(path, listed)
        if texts.rating.isna().all():
            held.append(list(passages.listed(validation, [vectors], [path])))
        else:
            judged[texts.corpus.iloc[0]] = (
                texts[texts.split != "test"],
                passages.Passages(vectors, path),
            )
    rows = []
    for name, model in fitted:
        log.info("measuring the variant '%s'", name)
        scores = pd.DataFrame(
            [row for own in held for row in _scores(model, own, seed)],
            columns=["document", "shuffle", "coherence"],
        )
        found = [
            row | {"corpus": "validation"}
            for row in summarise({seed: scores}, "coherence", resamples)
        ]
        found += [_agreement(model, *own, resamples) | {"corpus": c} for c, own in judged.items()]
        rows += [row | {"method": f"{settings['backbone']}, {name}"} for row in found]
    record = artifacts.provenance("metrics", [documents, *embeddings, *sentences], **settings)
    artifacts.write_table(
        out, pd.DataFrame(rows, columns=COLUMNS).astype({"seed": "Int64"}), record
    )


def _scores(
    model: Coherence, corpus: list[tuple[pd.Series, Passage]], seed: int
) -> Iterator[tuple[str, str, float]]:
    lengths, groups = [len(own) for _, own in corpus], [row.group for row, _ in corpus]
    for copy in perturbations.draw(lengths, groups, _DAMAGE, _DAMAGED, "ablation", seed):
        row, passage = corpus[copy.document]
        document = f"{row.corpus}/{row.document}"
        if copy.name == ORIGINAL:
            names, orders = draw_all(len(passage), _SHUFFLES, _SHUFFLED, "ablation", seed, document)
        else:
            both = passage if copy.donor is None else passage + corpus[copy.donor][1]
            passage, names = both.take(copy.order), [copy.name]
            orders = np.arange(len(passage), dtype=np.int32)[None]
        values = model(passage, orders)
        yield from ((document, name, value) for name, value in zip(names, values, strict=True))


def _agreement(
    model: Coherence, texts: pd.DataFrame, corpus: passages.Passages, resamples: int
) -> dict[str, Any]:
    scores = [
        model(corpus[loading.Version(str(name))], np.arange(length)[None])[0]
        if length >= MIN_SENTENCES
        else np.nan
        for name, length in texts.sentences.items()
    ]
    methods = {"coherence": [pd.Series(scores, texts.index, float)]}
    plain, _ = rated.correlations(texts, methods, "rating", "words", resamples, within=False)
    return plain | {"task": "spearman"} | {k: 100 * plain[k] for k in ("value", "low", "high")}
