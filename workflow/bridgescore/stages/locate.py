"""A model, embeddings and insertions -> where each copy's worst transition lies."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.baselines.cosine import step_distances
from bridgescore.bridge.likelihood import step_shares
from bridgescore.evaluation.insertion import worst_steps
from bridgescore.scoring.model import load
from bridgescore.stages import loading


def run(*, model: Path, embeddings: Path, insertions: Path, out: Path) -> None:
    fitted = load(model.parent)
    frame = artifacts.read_frame(insertions, "insertions")
    names = pd.Index(frame.document.unique())
    vectors = dict(loading.vectors(embeddings, "embeddings"))
    documents = [vectors[name] for name in names]
    columns = [frame.position, names.get_indexer(pd.Index(frame.donor)), frame.donor_index]
    drawn = np.stack(columns, axis=-1).reshape(len(names), -1, 3)
    shares = partial(step_shares, covariance=fitted.covariance)
    located = frame[["document", "position"]].assign(
        sentences=[len(vectors[name]) for name in frame.document],
        spm=worst_steps(list(map(fitted.encoder, documents)), drawn, shares).ravel(),
        cosine=worst_steps(documents, drawn, step_distances).ravel(),
    )
    record = artifacts.provenance("locations", [model, embeddings, insertions])
    artifacts.write_table(out, located, record)
