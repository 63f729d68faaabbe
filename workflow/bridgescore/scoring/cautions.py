"""The warnings of a score."""

from collections.abc import Iterator

from bridgescore.coherence.freshness import repeated
from bridgescore.coherence.passage import Passage
from bridgescore.scoring import language
from bridgescore.scoring.documents import Document
from bridgescore.scoring.model import Model

# The shares of repeated sentences, and of repeated wording, from which a warning is given.
_SENTENCES, _WORDING = 0.1, 1 / 3
_PLAIN = -2.5  # a standard score
_FLATTERS = "which flatters spm; coherence is lowered for it"


def cautions(document: Document, passage: Passage, model: Model) -> Iterator[str]:
    count, distinct = len(passage), len({words.key for words in passage.words})
    if (repeats := count - distinct) >= _SENTENCES * count:
        yield f"repetitive: {repeats} of {count} sentences repeat an earlier one, {_FLATTERS}"
    elif (share := repeated(passage).mean()) >= _WORDING:
        yield f"repetitive: {share:.0%} of the wording repeats earlier sentences, {_FLATTERS}"
    elif model.coherence.freshness(passage) < _PLAIN:
        yield (
            "plain: its words are shorter or less varied than in nearly all of the model's "
            "documents, and coherence is lowered for it"
        )
    if distinct > 2 * model.coherence.longest:
        yield (
            f"length: the model is calibrated on documents of up to {model.coherence.longest} "
            "sentences, and coherence compares this one with those"
        )
    yield from language.mismatch([sentence.text for sentence in document.sentences], model.language)
    if document.truncated:
        yield (
            f"truncated: {document.truncated} of {count} sentences were too long for the "
            f"backbone, and were cut to at most {model.backbone.max_tokens} tokens"
        )
