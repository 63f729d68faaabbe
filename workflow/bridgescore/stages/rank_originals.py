"""A model and test documents -> where each stands, by `coherence` and by the paper's law."""

from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bridgescore import artifacts
from bridgescore.bridge.likelihood import step_shares
from bridgescore.coherence.interface import FALSE_ALARM_RATE, FLAGGED
from bridgescore.coherence.model import Coherence
from bridgescore.evaluation.calibration import chi_square_flags, chi_square_score
from bridgescore.scoring.model import load
from bridgescore.stages import loading
from bridgescore.stages.passages import Passages

_FLOOR = 1e-12  # a text of one repeated sentence has a coherence of 0, and no standard score


def run(
    *, model: Path, covariance: Path, documents: Path, sentences: Path, embeddings: Path, out: Path
) -> None:
    fitted, passages = load(model.parent), Passages(embeddings, sentences)
    coherence = cast(Coherence, fitted.coherence)
    tested = loading.usable(documents, "test")
    tested = tested[tested.corpus == loading.corpus_of(sentences, "sentences")]
    own, _ = loading.covariance_of(covariance, tested.domain.iloc[0])
    rows = []
    for name in tested.document:
        passage = passages[loading.Version(name)]
        value = coherence(passage, np.arange(len(passage))[None])[0]
        shares = step_shares(fitted.encoder(passages.vectors[name]), own)
        rows.append(
            {
                "document": name,
                "sentences": len(passage),
                "coherence_score": ndtri(np.clip(value, _FLOOR, 1 - _FLOOR)),
                "coherence_flags": (coherence.surprises(passage) >= FLAGGED).sum(),
                "chi_square_score": chi_square_score(shares, len(own)),
                "chi_square_flags": chi_square_flags(shares, len(own), FALSE_ALARM_RATE),
            }
        )
    inputs = [model, covariance, documents, sentences, embeddings]
    artifacts.write_table(out, pd.DataFrame(rows), artifacts.provenance("standings", inputs))
