"""A set's passages and a saved model -> that model's `coherence` of each."""

from pathlib import Path

import numpy as np

from bridgescore import artifacts
from bridgescore.corpus.source import Text
from bridgescore.scoring.engine import Engine
from bridgescore.scoring.model import chosen
from bridgescore.stages.causal_files import KEYS, listed


def run(*, passages: Path, model: str, device: str, out: Path) -> None:
    frame, engine = listed(passages), Engine(chosen(model, None), device=device)
    texts = (Text(0, "", "\n".join(own), form="sentences") for own in frame.sentences)
    scores = [engine.score(document).coherence for document in engine.documents(texts)]
    record = artifacts.provenance("passage-scores", [passages], signature=engine.model.signature)
    artifacts.write_table(out, frame[KEYS].assign(baseline=np.array(scores, float)), record)
