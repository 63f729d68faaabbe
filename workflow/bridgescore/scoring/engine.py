"""Score and explain texts with a model. The command and the `Scorer` both come through here."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from bridgescore.backbone import hub
from bridgescore.bridge.likelihood import MIN_SENTENCES, spm, step_shares, whiten
from bridgescore.coherence.interface import FLAGGED, Assessment
from bridgescore.corpus.segmentation import line_starts
from bridgescore.scoring import language
from bridgescore.scoring.documents import Document, Texts, processed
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
        self.assessor = model.assessor(spec, device)

    def documents(self, texts: Texts, *, progress: bool = False) -> Iterator[Document]:
        found = processed(texts, self.model.language, self.assessor, progress=progress)
        return (replace(document, assessment=assessment) for document, assessment in found)

    def score(self, document: Document) -> Score:
        count, model, assessment = len(document.sentences), self.model, document.assessment
        if assessment is None:
            return Score(
                document.source.id, count, None, None, document.reason, [], model.signature
            )
        with one_blas_thread():
            bridged = count >= MIN_SENTENCES
            return Score(
                id=document.source.id,
                sentences=count,
                spm=float(spm(assessment.trajectory, model.covariance)) if bridged else None,
                coherence=assessment.coherence,
                reason=None,
                warnings=list(self._warnings(document, assessment)),
                signature=model.signature,
                **assessment.details,
            )

    def _warnings(self, document: Document, assessment: Assessment) -> Iterator[str]:
        count = len(document.sentences)
        yield from assessment.warnings
        if count < MIN_SENTENCES:
            yield f"short: spm needs {MIN_SENTENCES} sentences; coherence rests on one transition"
        yield from language.mismatch(document.texts, self.model.language)
        if assessment.truncated:
            yield (
                f"truncated: {assessment.truncated} of {count} sentences were too long for the "
                f"backbone, and were cut to at most {self.assessor.longest_sentence} tokens"
            )

    def explain(self, document: Document) -> Explanation:
        text, found, covariance = document.source.text, document.sentences, self.model.covariance
        score, assessment = self.score(document), document.assessment
        if assessment is None:
            return Explanation(score, [], text, np.empty((0, len(covariance))))
        path, surprises = assessment.trajectory, assessment.surprises()
        parts = np.zeros(1) if score.spm is None else step_shares(path, covariance)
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
                repeated=float(assessment.repeated[step + 1]),
                share=float(shares[step]),
                previous=found[step].text,
                sentence=found[step + 1].text,
            )
            for step in np.argsort(-surprises, kind="stable").tolist()
        ]
        return Explanation(score, transitions, text, whiten(path, covariance))
