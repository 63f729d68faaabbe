"""From a model's assessment of a document to the results that users see."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from bridgescore.arrays import MIN_SENTENCES
from bridgescore.bridge.likelihood import spm, step_shares, whiten
from bridgescore.coherence.interface import FLAGGED, Assessment
from bridgescore.corpus.prose import line_starts
from bridgescore.scoring import language
from bridgescore.scoring.documents import Document
from bridgescore.scoring.model import Model
from bridgescore.scoring.results import Explanation, Score, Transition
from bridgescore.threads import one_blas_thread


def score(model: Model, document: Document, assessment: Assessment | None) -> Score:
    count = len(document.sentences)
    if assessment is None:
        return Score(
            document.source.id,
            count,
            None,
            None,
            document.reason,
            list(document.source.warnings),
            model.signature,
        )
    with one_blas_thread():
        bridged = count >= MIN_SENTENCES
        return Score(
            id=document.source.id,
            sentences=count,
            spm=float(spm(assessment.trajectory, model.covariance)) if bridged else None,
            coherence=assessment.coherence,
            reason=None,
            warnings=list(_warnings(model, document, assessment)),
            signature=model.signature,
            **assessment.details,
        )


def _warnings(model: Model, document: Document, assessment: Assessment) -> Iterator[str]:
    count = len(document.sentences)
    yield from document.source.warnings
    yield from assessment.warnings
    if count < MIN_SENTENCES:
        yield f"short: spm needs {MIN_SENTENCES} sentences; coherence rests on one transition"
    yield from language.mismatch(document.texts, model.language)
    if assessment.truncated:
        yield (
            f"truncated: {assessment.truncated} of {count} sentences were too long for the "
            f"backbone, and were cut to at most {assessment.longest_sentence} tokens"
        )


def explanation(model: Model, document: Document, assessment: Assessment | None) -> Explanation:
    text, sentences, covariance = document.source.text, document.sentences, model.covariance
    scored = score(model, document, assessment)
    if assessment is None:
        return Explanation(scored, [], text, np.empty((0, len(covariance))))
    path, surprises = assessment.trajectory, assessment.surprises()
    parts = np.zeros(1) if scored.spm is None else step_shares(path, covariance)
    # Steps that are all of length 0 share alike.
    shares = parts / parts.sum() if parts.any() else np.full(len(parts), 1 / len(parts))
    starts = line_starts(text)
    lines = [bisect_right(starts, sentence.start) for sentence in sentences]
    transitions = [
        Transition(
            index=step + 1,
            start=sentences[step + 1].start,
            end=sentences[step + 1].end,
            line=lines[step + 1],
            surprise=float(surprises[step]),
            flagged=bool(surprises[step] >= FLAGGED),
            repeated=float(assessment.repeated[step + 1]),
            share=float(shares[step]),
            previous=sentences[step].text,
            sentence=sentences[step + 1].text,
            place=document.source.place_of(sentences[step + 1].start, lines[step + 1]),
        )
        for step in np.argsort(-surprises, kind="stable").tolist()
    ]
    return Explanation(scored, transitions, text, whiten(path, covariance))
