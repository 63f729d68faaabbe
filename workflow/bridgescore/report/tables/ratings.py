"""Every method's scores of rated documents -> the table of their agreement with people."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.novelty import lexical_novelty, repeated
from bridgescore.evaluation import agreement
from bridgescore.evaluation.agreement import Scores
from bridgescore.registry.methods import direction
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Settings
from bridgescore.store import artifacts, loading
from bridgescore.store.layout import Files, by_corpus, place_of
from bridgescore.store.scores_file import KEYS

_COUNTS = {
    "length/words": "words",
    "length/sentences": "sentences",
    "word-length": "letters",
    "freshness": "freshness",
}


def build(table: Table, files: Files, settings: Settings) -> Content:
    samples = by_corpus(files["permutations"], "permutations")
    perplexities = by_corpus((p for p in files["scores"] if p.stem == "perplexity"), "scores")
    rows = []
    for corpus, texts, scores in _corpora(files):
        methods = scores | {method: [texts[column]] for method, column in _COUNTS.items()}
        parts = {"all": (texts, methods)}
        if texts.split.nunique() > 1 and (texts.split == "test").any():
            parts["test"] = texts[texts.split == "test"], methods
        if corpus in samples:
            read = texts.group[artifacts.read_frame(samples[corpus], "permutations").document]
            more = {name: [values] for name, values in _methods("perplexity", perplexities[corpus])}
            parts["sample"] = texts[texts.group.isin(read)], methods | more
        for task, part in parts.items():
            correlations = _rows(*part, settings["resamples"], within=corpus in settings["within"])
            rows += [row | {"corpus": corpus, "task": task} for row in correlations]
    return Content(rows, f"{_grouped(settings)} {settings['remark']}")


def confounds(table: Table, files: Files, settings: Settings) -> Content:
    rows = [
        row | {"corpus": corpus}
        for corpus, texts, scores in _corpora(files)
        for row in _confounds(
            texts, scores, settings["resamples"], within=corpus in settings["within"]
        )
    ]
    return Content(rows, _grouped(settings))


def _grouped(settings: Settings) -> str:
    corpora = ", ".join(settings["within"])
    return f"In {corpora} it is taken within each group, and averaged." if corpora else ""


def _corpora(files: Files) -> Iterator[tuple[str, pd.DataFrame, Scores]]:
    """Each rated corpus with its texts, and every method's scores of them."""
    scores: dict[str, Scores] = defaultdict(lambda: defaultdict(list))
    for path in (path for path in files["scores"] if path.stem != "perplexity"):
        corpus, scorer, _ = place_of(path)
        for method, values in _methods(scorer, path):
            scores[corpus][method].append(values)
    documents = artifacts.read_frame(files["documents"][0], "documents")
    for corpus, path in by_corpus(files["sentences"], "sentences").items():
        yield corpus, agreement.texts(path, documents).join(_counts(path)), scores[corpus]


def _counts(sentences: Path) -> pd.DataFrame:
    """Of each text that is not empty: its mean word length, lexical novelty and repeated share."""
    rows = {}
    for name, document in loading.sentences(sentences).items():
        if document:
            passage = EmbeddedDocument.of(np.ones((len(document), 1)), document)
            sizes = np.sum([(words.characters, words.size) for words in passage.words], axis=0)
            rows[name] = {
                "letters": sizes[0] / sizes[1] - 1,
                "freshness": lexical_novelty(passage, np.arange(len(document))[None])[0],
                "repeated": repeated(passage).mean(),
            }
    return pd.DataFrame.from_dict(rows, orient="index")


def _methods(scorer: str, path: Path) -> Iterator[tuple[str, "pd.Series[float]"]]:
    frame = artifacts.read_frame(path, "scores").set_index("document", drop=False)
    names = frame.columns.drop(KEYS)
    for name in names:
        yield f"{scorer}/{name}" if len(names) > 1 else scorer, frame[name] * direction(name)


def _rows(
    texts: pd.DataFrame, methods: Scores, resamples: int, *, within: bool
) -> Iterator[dict[str, Any]]:
    for row in agreement.correlations(texts, methods, "rating", "words", resamples, within=within):
        if (row["method"], row["metric"]) != ("length/words", "partial"):
            yield row


def _confounds(
    texts: pd.DataFrame, methods: Scores, resamples: int, *, within: bool
) -> Iterator[dict[str, Any]]:
    texts = texts.fillna({"repeated": 0, "letters": 0})
    people = methods | {"people": [texts.rating]}
    for task, column in (("repetition", "repeated"), ("word_length", "letters")):
        plain = agreement.correlations(texts, people, column, column, resamples, within=within)
        partial = agreement.correlations(texts, methods, "rating", column, resamples, within=within)
        yield from (row | {"task": task} for row in plain if row["metric"] == "spearman")
        yield from (row | {"task": task} for row in partial if row["metric"] == "partial")
