"""A model and damaged copies -> whether each copy's worst transition is the broken one."""

from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.baselines.cosine import step_distances
from bridgescore.bridge.likelihood import step_shares
from bridgescore.coherence.interface import FLAGGED
from bridgescore.coherence.model import Coherence
from bridgescore.evaluation.perturbations import broken
from bridgescore.scoring.model import load
from bridgescore.stages import loading
from bridgescore.stages.passages import Passages

LOCATED = ("insertion", "splice", "deletion")
COLUMNS = ["document", "shuffle", "row", "coherence", "spm", "cosine", "chance", "flagged"]


def run(*, model: Path, sentences: Path, embeddings: Path, permutations: Path, out: Path) -> None:
    fitted, passages = load(model.parent), Passages(embeddings, sentences)
    coherence = cast(Coherence, fitted.coherence)
    names, rows = artifacts.read_frame(permutations, "permutations", ["shuffle"])["shuffle"], []
    for row, (version, _) in enumerate(loading.versions(permutations)):
        if names[row] not in LOCATED:
            continue
        vectors = version.of(passages.vectors)
        wrong = broken(np.asarray(version.rows), len(passages.vectors[version.document]))
        surprises = coherence.surprises(passages[version])
        shares = step_shares(fitted.encoder(vectors), fitted.covariance)
        hits = [wrong[own.argmax()] for own in (surprises, shares, step_distances(vectors))]
        flagged = surprises[wrong].max() >= FLAGGED
        rows.append((version.document, names[row], row, *hits, wrong.mean(), flagged))
    record = artifacts.provenance("locations", [model, sentences, embeddings, permutations])
    artifacts.write_table(out, pd.DataFrame(rows, columns=COLUMNS), record)
