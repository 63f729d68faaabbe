"""Who wrote a text, and which domain it is from."""

from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore.arrays import Array
from bridgescore.baselines.bbscore import bbscore, fit_variance
from bridgescore.bridge.covariance import fit_covariance
from bridgescore.bridge.encoder import all_documents, mean_and_scale, unit
from bridgescore.bridge.likelihood import log_likelihood, shuffled_spm, spm
from bridgescore.errors import InputError
from bridgescore.evaluation.answers import (
    AUTHORS,
    TASKS,
    TRAINING,
    cases,
    marked,
    pair_up,
    trajectory,
)
from bridgescore.store import artifacts, loading, records
from bridgescore.store.layout import by_corpus


def pair(*, documents: Path, sentences: Path, sample: int, out: Path) -> None:
    """A corpus of answers -> a human and a machine answer to each question."""
    corpus = loading.corpus_of(sentences, "sentences")
    frame = artifacts.read_frame(documents, "documents")
    pairs = pair_up(frame[frame.corpus == corpus])
    for split in ("train", "test"):
        if not (pairs.split == split).any():
            raise InputError(
                f"corpus '{corpus}' has no {split} question with both a usable human and a usable "
                f"machine answer; {documents} gives the reason for each that is left out"
            )
    rows = {row["document"]: row for row in artifacts.read_rows(sentences, "sentences")}
    for author in AUTHORS:
        texts = [rows[name]["sentences"] for name in pairs[author]]
        pairs[f"{author}_words"] = [len(" ".join(text).split()) for text in texts]
        pairs[f"{author}_sentences"] = list(map(len, texts))
    # The first release stored no source, and then the file's name stands for it.
    pairs["source"] = [
        rows.get(name, {}).get("source") or name.rpartition(":")[0] for name in pairs.question
    ]
    record = records.provenance("pairs", [documents, sentences], corpus=corpus, sample=sample)
    artifacts.write_table(out, marked(pairs, sample), record)


def score_answers(
    *, pairs: Path, trajectories: Path, covariance: Path, shrinkage: float, out: Path
) -> None:
    """Answers and their trajectories -> each test answer's scores under three covariances."""
    frame = artifacts.read_frame(pairs, "pairs")
    vectors = loading.by_name(trajectories, "trajectories")
    fitting = frame[frame.split == "train"].to_dict("records")
    fitted = {task: {TRAINING: loading.covariance_of(covariance, None)} for task in TASKS}
    for task, covariances in fitted.items():
        for author in AUTHORS:
            paths = [trajectory(vectors, pair, task, author) for pair in fitting]
            covariances[author] = fit_covariance(paths, shrinkage=shrinkage), fit_variance(paths)
    rows = []
    for pair, task, author in cases(frame[frame.split == "test"]):
        path = trajectory(vectors, pair, task, author)
        row: dict[str, Array] = {}
        for text, (matrix, variance) in fitted[task].items():
            row |= {f"spm_{text}": spm(path, matrix), f"bbscore_{text}": bbscore(path, variance)}
        human, machine = (log_likelihood(path, fitted[task][side][0]) for side in AUTHORS)
        row["likelihood-ratio"] = (machine - human) / (len(path) - 2)
        row["spm-shuffled"] = spread = shuffled_spm(path, fitted[task][TRAINING][0])
        row["spm-order"] = row[f"spm_{TRAINING}"] / spread if spread else np.ones(())
        rows.append(
            {"document": pair[author], "task": task} | {k: float(v) for k, v in row.items()}
        )
    record = records.provenance(
        "answer-scores",
        [pairs, trajectories, covariance],
        corpus=loading.corpus_of(pairs, "pairs"),
        shrinkage=shrinkage,
    )
    artifacts.write_table(out, pd.DataFrame(rows), record)


def identify(
    *,
    documents: Path,
    trajectories: list[Path],
    embeddings: list[Path],
    covariance: Path,
    out: Path,
) -> None:
    """Test documents of several domains -> how well each domain fits each of them."""
    domains = artifacts.read_frame(covariance, "covariance").domain
    matrices = {domain: loading.covariance_of(covariance, domain)[0] for domain in domains}
    # The baseline knows nothing of order: the cosine of standardised mean embeddings.
    training = loading.by_domain(embeddings, "embeddings", loading.usable(documents, "train"))
    mean, scale = mean_and_scale(all_documents(training))
    centres = {d: unit((mean_and_scale(training[d])[0] - mean) / scale) for d in domains}
    tested, rows = loading.usable(documents, "test"), []
    embedded = by_corpus(embeddings, "embeddings")
    for corpus, paths in by_corpus(trajectories, "trajectories").items():
        domain_of = tested[tested.corpus == corpus].set_index("document").domain
        states = loading.by_name(embedded[corpus], "embeddings")
        for name, path in loading.vectors(paths, "trajectories"):
            if name not in domain_of:
                continue
            centre = unit((states[name].mean(axis=0) - mean) / scale)
            rows += [
                {"corpus": corpus, "document": name, "domain": domain_of[name], "candidate": domain}
                | {"loglik": float(log_likelihood(path, matrix))}
                | {"centroid": float(centre @ centres[domain])}
                for domain, matrix in matrices.items()
            ]
    inputs = [documents, *trajectories, *embeddings, covariance]
    artifacts.write_table(out, pd.DataFrame(rows), records.provenance("domain-scores", inputs))
