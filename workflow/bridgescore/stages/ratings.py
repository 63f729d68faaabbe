"""Every method's scores of rated documents -> the table of their agreement with people."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.evaluation.methods import oriented
from bridgescore.report import markup
from bridgescore.report.tables import with_paper
from bridgescore.stages import loading, rated
from bridgescore.stages.rated import Scores
from bridgescore.stages.scores_file import KEYS

CAPTION = (
    "Spearman's correlation with the ratings, mean of the seeds, with a 95% interval from "
    "resampling groups of texts. Positive is agreement. Partial: with the number of words "
    "partialled out. All: every rated text; one too short for a score takes the median. Test: the "
    "groups that played no part in fitting or choosing. Sample: those that the language model "
    "read. A trained baseline has a ranker for block shuffles and one for local shuffles. "
    "Word-length is the mean number of characters, and freshness is that part of coherence alone."
)
CONFOUNDS = (
    "Spearman's correlations over all rated texts, mean of the seeds, with a 95% interval from "
    "resampling groups. Repetition is the share of a text that repeats its own wording, and word "
    "length its words' mean number of characters. Spearman: of the score with that; positive means "
    "that the score favours it. Partial: of the score with the ratings, with that partialled out."
)
_COUNTS = {
    "length/words": "words",
    "length/sentences": "sentences",
    "word-length": "letters",
    "freshness": "freshness",
}


def run(
    *,
    documents: Path,
    sentences: list[Path],
    scores: list[Path],
    samples: list[Path],
    perplexities: list[Path],
    settings: dict[str, Any],
    out: Path,
) -> None:
    """`scores` runs in step with `settings["results"]`: each a corpus, scorer and seed."""
    found: dict[str, Scores] = defaultdict(lambda: defaultdict(list))
    for (corpus, scorer, _), path in zip(settings["results"], scores, strict=True):
        for method, values in _methods(scorer, path):
            found[corpus][method].append(values)
    sampled = {
        loading.corpus_of(sample, "permutations"): (sample, perplexity)
        for sample, perplexity in zip(samples, perplexities, strict=True)
    }
    listed, rows, confounded = artifacts.read_frame(documents, "documents"), [], []
    for path in sentences:
        corpus = loading.corpus_of(path, "sentences")
        texts = rated.texts(path, listed).join(rated.counts(path))
        methods = found[corpus] | {method: [texts[column]] for method, column in _COUNTS.items()}
        within = corpus in settings["within"]
        own = _confounds(texts, found[corpus], settings["resamples"], within=within)
        confounded += [row | {"corpus": corpus} for row in own]
        parts = {"all": (texts, methods)}
        if texts.split.nunique() > 1 and (texts.split == "test").any():
            parts["test"] = texts[texts.split == "test"], methods
        if corpus in sampled:
            sample, perplexity = sampled[corpus]
            read = texts.group[artifacts.read_frame(sample, "permutations").document]
            more = {method: [values] for method, values in _methods("perplexity", perplexity)}
            parts["sample"] = texts[texts.group.isin(read)], methods | more
        for task, part in parts.items():
            own = _rows(*part, settings["resamples"], within=within)
            rows += [row | {"corpus": corpus, "task": task} for row in own]
    grouped = ", ".join(settings["within"])
    remark = f"In {grouped} it is taken within each group, and averaged." if grouped else ""
    caption = " ".join([CAPTION, remark, settings["remark"], settings["note"]])
    markup.write_all(out / "ratings", "Agreement with people", caption, with_paper(rows), digits=3)
    caption = " ".join([CONFOUNDS, remark, settings["note"]])
    title = "What else the scores follow"
    markup.write_all(out / "confounds", title, caption, with_paper(confounded), digits=3)


def _methods(scorer: str, path: Path) -> Iterator[tuple[str, "pd.Series[float]"]]:
    frame = artifacts.read_frame(path, "scores").set_index("document", drop=False)
    names = frame.columns.drop(KEYS)
    for name in names:
        yield f"{scorer}/{name}" if len(names) > 1 else scorer, frame[name] * oriented(name)


def _rows(
    texts: pd.DataFrame, methods: Scores, resamples: int, *, within: bool
) -> Iterator[dict[str, Any]]:
    for row in rated.correlations(texts, methods, "rating", "words", resamples, within=within):
        if (row["method"], row["metric"]) != ("length/words", "partial"):
            yield row


def _confounds(
    texts: pd.DataFrame, methods: Scores, resamples: int, *, within: bool
) -> Iterator[dict[str, Any]]:
    texts = texts.fillna({"repeated": 0, "letters": 0})
    people = methods | {"people": [texts.rating]}
    for task, column in (("repetition", "repeated"), ("word_length", "letters")):
        plain = rated.correlations(texts, people, column, column, resamples, within=within)
        partial = rated.correlations(texts, methods, "rating", column, resamples, within=within)
        yield from (row | {"task": task} for row in plain if row["metric"] == "spearman")
        yield from (row | {"task": task} for row in partial if row["metric"] == "partial")
