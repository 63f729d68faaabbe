"""Score and explain texts with a model. The command and the `Scorer` both come through here."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from bridgescore.backbone import hub
from bridgescore.bridge.likelihood import Array, spm, step_shares, whiten
from bridgescore.coherence.freshness import repeated
from bridgescore.coherence.interface import FLAGGED
from bridgescore.coherence.passage import Passage
from bridgescore.corpus.segmentation import line_starts
from bridgescore.scoring.cautions import cautions
from bridgescore.scoring.documents import Document, Embedding, Texts
from bridgescore.scoring.model import Model
from bridgescore.scoring.results import Explanation, Score, Transition
from bridgescore.threads import one_blas_thread


class Engine:
    def __init__(
        self,
        model: Model,
        *,
        backbone: Path | None = None,
        device: str = "auto",
        precision: str | None = None,
    ) -> None:
        """`backbone` is a folder with a copy of the model's backbone."""
        if precision is not None:
            model = replace(model, backbone=replace(model.backbone, precision=precision))
        self.model, device = model, model.backbone.device(device)
        spec = hub.verified(model.backbone, model.weights_sha256, backbone)
        self._embed = Embedding(spec, model.pooling, model.language, device)

    def documents(self, texts: Texts, *, progress: bool = False) -> Iterator[Document]:
        return self._embed(texts, progress=progress)

    def score(self, document: Document) -> Score:
        if document.reason:
            count, signature = len(document.sentences), self.model.signature
            return Score(document.source.id, count, None, None, document.reason, [], signature)
        with one_blas_thread():
            path = self.model.encoder(document.embeddings)
            return self._score(document, path, document.passage())

    def _score(self, document: Document, path: Array, passage: Passage) -> Score:
        model = self.model
        return Score(
            id=document.source.id,
            sentences=len(passage),
            spm=float(spm(path, model.covariance)),
            coherence=float(model.coherence(passage, np.arange(len(passage))[None])[0]),
            reason=None,
            warnings=list(cautions(document, passage, model)),
            signature=model.signature,
        )

    def explain(self, document: Document) -> Explanation:
        text, found, covariance = document.source.text, document.sentences, self.model.covariance
        if document.reason:
            return Explanation(self.score(document), [], text, np.empty((0, len(covariance))))
        path, passage = self.model.encoder(document.embeddings), document.passage()
        surprises, stale = self.model.coherence.surprises(passage), repeated(passage)
        parts = step_shares(path, covariance)
        # Steps that are all of length 0 share alike.
        shares = parts / parts.sum() if parts.any() else np.full(len(parts), 1 / len(parts))
        starts = line_starts(text)
        transitions = [
            Transition(
                index=step + 1,
                start=found[step + 1].start,
                end=found[step + 1].end,
                line=bisect_right(starts, found[step + 1].start),
                surprise=float(surprises[step]),
                flagged=bool(surprises[step] >= FLAGGED),
                repeated=float(stale[step + 1]),
                share=float(shares[step]),
                previous=found[step].text,
                sentence=found[step + 1].text,
            )
            for step in np.argsort(-surprises, kind="stable").tolist()
        ]
        score = self._score(document, path, passage)
        return Explanation(score, transitions, text, whiten(path, covariance))
