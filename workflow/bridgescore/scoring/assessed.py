"""From a model's assessment of a document to the results that users see."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.bridge.likelihood import spm, step_shares, whiten
from bridgescore.coherence.findings.faults import Fault, by_wording, faults
from bridgescore.coherence.interface import Assessment
from bridgescore.corpus.prose import line_starts
from bridgescore.corpus.sentences import title_lines
from bridgescore.scoring import language
from bridgescore.scoring.documents import Document
from bridgescore.scoring.messages import message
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
    text, covariance = document.source.text, model.covariance
    scored = score(model, document, assessment)
    if assessment is None:
        return Explanation(scored, [], text, np.empty((0, len(covariance))))
    sentences, texts, path = document.sentences, document.texts, assessment.trajectory
    parts = np.zeros(1) if scored.spm is None else step_shares(path, covariance)
    # Steps that are all of length 0 share alike.
    shares = parts / parts.sum() if parts.any() else np.full(len(parts), 1 / len(parts))
    starts = line_starts(text)
    lines = [bisect_right(starts, sentence.start) for sentence in sentences]
    surprises, found = _faults(document, assessment)

    def place(index: int) -> str:
        return document.source.place_of(sentences[index].start, lines[index])

    def transition(index: int) -> Transition:
        sentence, fault = sentences[index], found.get(index)
        return Transition(
            index=index,
            start=sentence.start,
            end=sentence.end,
            line=lines[index],
            surprise=float(surprises[index]),
            flagged=fault is not None,
            repeated=float(assessment.repeated[index]),
            share=float(shares[index - 1]),
            previous=texts[index - 1],
            sentence=sentence.text,
            place=place(index),
            column=sentence.start - starts[lines[index] - 1] + 1,
            kind=fault.kind if fault else None,
            message=message(index, fault, texts, place, assessment) if fault else None,
        )

    worst_first = (np.argsort(-surprises[1:], kind="stable") + 1).tolist()
    transitions = list(map(transition, worst_first))
    return Explanation(scored, transitions, text, whiten(path, covariance), sentences)


def _faults(document: Document, assessment: Assessment) -> tuple[Array, dict[int, Fault]]:
    titles, texts = title_lines(document.sentences), document.texts
    opens = [
        bool(sentence.headings) or any(titles[max(index - 1, 0) : index + 1])
        for index, sentence in enumerate(document.sentences)
    ]
    with one_blas_thread():
        judgement = (
            assessment.judge(opens)
            if assessment.judge
            else by_wording(assessment.surprises(), texts, opens)
        )
    judgement.surprises[titles] = judgement.surprises[titles].clip(max=1)
    return faults(texts, judgement, classified=assessment.judge is not None)
