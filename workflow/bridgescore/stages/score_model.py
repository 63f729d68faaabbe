"""A model, embeddings and permutations -> `spm` and `coherence` as `bridgescore score` has them."""

from pathlib import Path

import numpy as np

from bridgescore import artifacts
from bridgescore.baselines.cosine import cosine
from bridgescore.bridge.likelihood import Array, spm
from bridgescore.corpus.segmentation import letters
from bridgescore.evaluation.shuffles import Orders
from bridgescore.scoring.coherence import coherence
from bridgescore.scoring.model import load
from bridgescore.stages import loading, scores_file


def run(*, model: Path, sentences: Path, embeddings: Path, permutations: Path, out: Path) -> None:
    fitted = load(model.parent)
    vectors = dict(loading.vectors(embeddings, "embeddings"))
    texts = artifacts.read_frame(sentences, "sentences").set_index("document").sentences

    def score(document: str, orders: Orders) -> dict[str, Array]:
        path, keys = fitted.encoder(vectors[document]), list(map(letters, texts[document]))
        calibrated = [
            coherence(path[order], [keys[i] for i in order], fitted.covariance, fitted.calibration)
            for order in orders
        ]
        return {
            "spm": spm(path[orders], fitted.covariance),
            "coherence": np.array([value for value, _ in calibrated]),
            "cosine": cosine(vectors[document], orders),
        }

    scores_file.write(out, permutations, [model, sentences, embeddings], score)
