"""Tests of `coherence` beyond accuracy: where a break lies, calibration, and ablation."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bridgescore.arrays import MIN_SENTENCES
from bridgescore.baselines.cosine import step_distances
from bridgescore.bridge.likelihood import step_shares
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features import feature_files
from bridgescore.coherence.features.feature_files import EmbeddedCorpus
from bridgescore.coherence.features.fitting import fit, variants
from bridgescore.coherence.features.model import Coherence
from bridgescore.coherence.interface import FALSE_ALARM_RATE, FLAGGED
from bridgescore.evaluation import agreement, perturbations
from bridgescore.evaluation.accuracy import metrics_frame, summarise
from bridgescore.evaluation.calibration import chi_square_flags, chi_square_score
from bridgescore.evaluation.perturbations import broken
from bridgescore.evaluation.shuffles import ORIGINAL, draw_all
from bridgescore.scoring.model import load
from bridgescore.store import artifacts, loading, records
from bridgescore.store.layout import by_corpus

_LOCATED = ("insertion", "splice", "deletion")
_LOCATIONS = ["document", "shuffle", "row", "coherence", "spm", "cosine", "chance", "flagged"]
_FLOOR = 1e-12  # a text of one repeated sentence has a coherence of 0, and no standard score
_SHUFFLES, _SHUFFLED = ("block_1", "block_10", "local_1"), 5
_PERTURBATIONS, _PERTURBED = ("reversal", "insertion", "splice", "deletion", "swap"), 2

log = logging.getLogger(__name__)


def locate(
    *, model: Path, sentences: Path, embeddings: Path, permutations: Path, out: Path
) -> None:
    """A model and perturbed copies -> whether each copy's worst transition is the broken one."""
    fitted, passages = load(model.parent), EmbeddedCorpus(embeddings, sentences)
    coherence = cast(Coherence, fitted.coherence)
    names, rows = artifacts.read_frame(permutations, "permutations", ["shuffle"])["shuffle"], []
    for row, (version, _) in enumerate(loading.versions(permutations)):
        if names[row] not in _LOCATED:
            continue
        vectors = version.of(passages.vectors)
        wrong = broken(np.asarray(version.rows), len(passages.vectors[version.document]))
        surprises = coherence.surprises(passages[version])
        shares = step_shares(fitted.encoder(vectors), fitted.covariance)
        hits = [wrong[values.argmax()] for values in (surprises, shares, step_distances(vectors))]
        flagged = surprises[wrong].max() >= FLAGGED
        rows.append((version.document, names[row], row, *hits, wrong.mean(), flagged))
    record = records.provenance("locations", [model, sentences, embeddings, permutations])
    artifacts.write_table(out, pd.DataFrame(rows, columns=_LOCATIONS), record)


def rank_originals(
    *, model: Path, covariance: Path, documents: Path, sentences: Path, embeddings: Path, out: Path
) -> None:
    """A model and test documents -> where each stands, by `coherence` and by the paper's law."""
    fitted, passages = load(model.parent), EmbeddedCorpus(embeddings, sentences)
    coherence = cast(Coherence, fitted.coherence)
    tested = loading.usable(documents, "test")
    tested = tested[tested.corpus == loading.corpus_of(sentences, "sentences")]
    matrix, _ = loading.covariance_of(covariance, tested.domain.iloc[0])
    rows = []
    for name in tested.document:
        passage = passages[loading.Version(name)]
        value = coherence(passage, np.arange(len(passage))[None])[0]
        shares = step_shares(fitted.encoder(passages.vectors[name]), matrix)
        rows.append(
            {
                "document": name,
                "sentences": len(passage),
                "coherence_score": ndtri(np.clip(value, _FLOOR, 1 - _FLOOR)),
                "coherence_flags": (coherence.surprises(passage) >= FLAGGED).sum(),
                "chi_square_score": chi_square_score(shares, len(matrix)),
                "chi_square_flags": chi_square_flags(shares, len(matrix), FALSE_ALARM_RATE),
            }
        )
    inputs = [model, covariance, documents, sentences, embeddings]
    artifacts.write_table(out, pd.DataFrame(rows), records.provenance("standings", inputs))


def ablate(
    *,
    documents: Path,
    embeddings: list[Path],
    sentences: list[Path],
    settings: dict[str, Any],
    out: Path,
) -> None:
    """Training documents -> variants of `coherence`, and how each does on validation documents."""
    seed, resamples = settings["seed"], settings["resamples"]
    train, validation = (loading.usable(documents, split) for split in ("train", "validation"))
    train = train[train.corpus.isin(settings["train_on"])]
    corpora = feature_files.domains(train, embeddings, sentences, seed)
    if settings["every_variant"]:
        (merged,) = feature_files.domains(train, embeddings, sentences, seed, merged=True).values()
        fitted = variants(corpora, merged, seed)
    else:
        fitted = iter([("whole", fit(corpora, seed))])
    listed, judged, held = artifacts.read_frame(documents, "documents"), {}, []
    embedded = by_corpus(embeddings, "embeddings")
    for corpus, path in by_corpus(sentences, "sentences").items():
        vectors = embedded[corpus]
        texts = agreement.texts(path, listed)
        if texts.rating.isna().all():
            held.append(list(feature_files.listed(validation, [vectors], [path])))
        else:
            judged[corpus] = (
                texts[texts.split != "test"],
                feature_files.EmbeddedCorpus(vectors, path),
            )
    rows = []
    for name, model in fitted:
        log.info("measuring the variant '%s'", name)
        scores = pd.DataFrame(
            [row for documents in held for row in _scores(model, documents, seed)],
            columns=["document", "shuffle", "coherence"],
        )
        figures = [
            row | {"corpus": "validation"}
            for row in summarise({seed: scores}, "coherence", resamples)
        ]
        figures += [
            _agreement(model, *rated, resamples) | {"corpus": c} for c, rated in judged.items()
        ]
        rows += [row | {"method": f"{settings['backbone']}, {name}"} for row in figures]
    record = records.provenance("metrics", [documents, *embeddings, *sentences], **settings)
    artifacts.write_table(out, metrics_frame(rows), record)


def _scores(
    model: Coherence, corpus: list[tuple[pd.Series, EmbeddedDocument]], seed: int
) -> Iterator[tuple[str, str, float]]:
    lengths, groups = [len(document) for _, document in corpus], [row.group for row, _ in corpus]
    for copy in perturbations.draw(lengths, groups, _PERTURBATIONS, _PERTURBED, "ablation", seed):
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
    model: Coherence, texts: pd.DataFrame, corpus: feature_files.EmbeddedCorpus, resamples: int
) -> dict[str, Any]:
    scores = [
        model(corpus[loading.Version(str(name))], np.arange(length)[None])[0]
        if length >= MIN_SENTENCES
        else np.nan
        for name, length in texts.sentences.items()
    ]
    methods = {"coherence": [pd.Series(scores, texts.index, float)]}
    plain, _ = agreement.correlations(texts, methods, "rating", "words", resamples, within=False)
    return plain | {"task": "spearman"} | {k: 100 * plain[k] for k in ("value", "low", "high")}
