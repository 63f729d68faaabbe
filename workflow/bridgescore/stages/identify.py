"""Test documents of several domains -> how well each domain fits each of them."""

from pathlib import Path

import pandas as pd

from bridgescore import artifacts
from bridgescore.bridge.encoder import all_documents, mean_and_scale, unit
from bridgescore.bridge.likelihood import log_likelihood
from bridgescore.stages import loading


def run(
    *,
    documents: Path,
    trajectories: list[Path],
    embeddings: list[Path],
    covariance: Path,
    out: Path,
) -> None:
    domains = artifacts.read_frame(covariance, "covariance").domain
    matrices = {domain: loading.covariance_of(covariance, domain)[0] for domain in domains}
    # The baseline knows nothing of order: the cosine of standardised mean embeddings.
    training = loading.by_domain(embeddings, "embeddings", loading.usable(documents, "train"))
    mean, scale = mean_and_scale(all_documents(training))
    centres = {d: unit((mean_and_scale(training[d])[0] - mean) / scale) for d in domains}
    tested, rows = loading.usable(documents, "test"), []
    for paths, vectors in zip(trajectories, embeddings, strict=True):
        corpus = loading.corpus_of(paths, "trajectories")
        own = tested[tested.corpus == corpus].set_index("document").domain
        states = loading.by_name(vectors, "embeddings")
        for name, path in loading.vectors(paths, "trajectories"):
            if name not in own:
                continue
            centre = unit((states[name].mean(axis=0) - mean) / scale)
            rows += [
                {"corpus": corpus, "document": name, "domain": own[name], "candidate": domain}
                | {"loglik": float(log_likelihood(path, matrix))}
                | {"centroid": float(centre @ centres[domain])}
                for domain, matrix in matrices.items()
            ]
    inputs = [documents, *trajectories, *embeddings, covariance]
    artifacts.write_table(out, pd.DataFrame(rows), artifacts.provenance("domain-scores", inputs))
