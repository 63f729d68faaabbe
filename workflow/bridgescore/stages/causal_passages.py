"""The causal model's passages, and what the language model makes of them."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from bridgescore.backbone.spec import BackboneSpec
from bridgescore.coherence.causal import examples
from bridgescore.coherence.causal.causal_files import write_readings
from bridgescore.coherence.causal.reading import FEWEST_SENTENCES, Reader
from bridgescore.coherence.findings import examples as findings
from bridgescore.corpus.configured import path_of, rating, texts
from bridgescore.corpus.segmentation import SEGMENTER, encodable
from bridgescore.corpus.sentences import Sentence, all_sentences
from bridgescore.corpus.source import Text
from bridgescore.corpus.splits import by_source
from bridgescore.errors import InputError
from bridgescore.evaluation.planting import MARKED, SOUND
from bridgescore.evaluation.rewrites import copies
from bridgescore.progress import progress
from bridgescore.store import artifacts, records
from bridgescore.store.files import fingerprint

SCHEMA = pa.schema(
    [("passage", pa.int64())]
    + [(name, pa.string()) for name in ("id", "group", "system", "perturbation")]
    + [("rating", pa.float64()), ("origins", pa.list_(pa.int64()))]
    + [("sentences", pa.list_(pa.string()))]
    + [("labels", pa.list_(pa.string())), ("after_heading", pa.list_(pa.bool_()))]
)
_FEWEST_SENTENCES = 6  # of a document that is perturbed
_FEWEST_DOCUMENTS = 8

log = logging.getLogger(__name__)


class _Document(NamedTuple):
    id: str
    group: str
    system: str | None
    rating: float | None
    sentences: list[str]
    labels: list[str] | None  # whether readers marked each sentence


Listed = Iterator[tuple[int, _Document, dict[str, Any]]]  # with the columns of a copy


def causal_list(*, use: str, name: str, settings: dict[str, Any], out: Path) -> None:
    """Sources -> the passages of one set, each with its perturbed copies, as lists of sentences.

    `use` is one of `plan.causal.KEYS`.
    """
    documents = list(_documents(settings))
    if use not in ("rated", "marked"):
        usable = (
            document for document in documents if len(document.sentences) >= _FEWEST_SENTENCES
        )
        documents = list({tuple(document.sentences): document for document in usable}.values())
    if use in ("fitting", "test"):
        listed = _perturbed(name, documents, settings["passages"], testing=use == "test")
    elif use.startswith("planted"):
        listed = _planted(documents, settings["passages"], testing=use == "planted-test")
    elif use == "distilling":
        listed = _distilling(_halves(documents)[0], settings["passages"], settings["labelled"])
    elif use == "prose":
        listed = _distilling(documents, {"fitting": 0, "calibration": 0}, 0)
    else:
        listed = _sampled(documents, settings.get("sample"), shuffled=use == "shuffled")
    rows = [document._asdict() | copy | {"passage": number} for number, document, copy in listed]
    paths = map(path_of, settings["sources"])
    record = records.provenance(
        "passages", paths, use=use, name=name, segmenter=SEGMENTER, **settings
    )
    artifacts.write_rows(out, rows, SCHEMA, record)
    log.info("%d passages and copies, from %d documents", len(rows), len(documents))


def _documents(settings: dict[str, Any]) -> Iterator[_Document]:
    field, marks = settings.get("system_field"), settings.get("marks_field")
    for source in settings["sources"]:
        for text in texts(source | {"keep": [field, marks]}):
            if not text.flaw:
                found = all_sentences(text.text, text.form, settings["language"], text.place)
                segments = [sentence.text for sentence in found]
                yield _Document(
                    encodable(str(text.id)),
                    encodable(text.group or fingerprint(segments)),
                    _system(text, field),
                    rating(text, source.get("rating_field")),
                    segments,
                    marks and _marked(text, marks, found),
                )


def _marked(text: Text, field: str, sentences: list[Sentence]) -> list[str]:
    marks: Any = text.kept.get(field)
    try:
        spans = [(int(mark["start"]), int(mark["end"])) for mark in marks]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{text.place}: '{field}' must be a list of spans, each with a `start` and an `end`"
        ) from error
    return [
        MARKED if any(start < s.end and s.start < end for start, end in spans) else SOUND
        for s in sentences
    ]


def _system(text: Text, field: str | None) -> str | None:
    return None if field is None else encodable(str(text.kept.get(field)))


def _halves(documents: list[_Document]) -> list[list[_Document]]:
    """Half of a domain's sources are for fitting and calibration, and the rest for the tests."""
    names = [fingerprint(document.sentences) for document in documents]
    halves = by_source([document.group for document in documents], names)
    return [[documents[at] for at in half] for half in halves]


def _planted(documents: list[_Document], counts: dict[str, int], *, testing: bool) -> Listed:
    """In a test, a foreign sentence comes from the other half, and so from another source."""
    own, others = _halves(documents)[:: -1 if testing else 1]
    make = findings.for_testing if testing else findings.for_training
    for number, document in enumerate(own[: counts["test" if testing else "fitting"]]):
        donors = [d.sentences for d in (others if testing else own) if d is not document]
        for perturbation, copy in make(document.sentences, donors, counts["words"]):
            names = "sentences", "labels", "after_heading", "origins"
            columns = dict(zip(names, zip(*copy, strict=True), strict=True))
            yield number, document, columns | {"perturbation": perturbation}


def _perturbed(
    name: str, documents: list[_Document], counts: dict[str, int], *, testing: bool
) -> Listed:
    half = _halves(documents)[testing]
    if len(half) < _FEWEST_DOCUMENTS:
        raise InputError(
            f"causal.domains.{name}: half of its sources have only {len(half)} documents of "
            f"{_FEWEST_SENTENCES} sentences or more, and {_FEWEST_DOCUMENTS} are needed"
        )
    count = counts["test" if testing else "fitting"]
    whole = [examples.within(document.sentences, counts["words"]) for document in half]
    passages = (
        whole[:count]
        if testing
        else [examples.opening(document.sentences) for document in half[:count]]
    )
    schedule = examples.TESTING if testing else examples.FITTING
    for number, copy in examples.scheduled(passages, schedule, testing=testing):
        yield number, half[number], copy._asdict()
    if not testing:  # longer passages, so that their length is calibrated too
        for number, passage in islice(enumerate(whole), count, count + counts["calibration"]):
            yield number, half[number], copies(passage, [], [], testing=False)[0]._asdict()


def _distilling(documents: list[_Document], counts: dict[str, int], labelled: int) -> Listed:
    """All that the use `fitting` leaves. Only the first passages get copies, and a teacher."""
    fitting, used = counts["fitting"], counts["fitting"] + counts["calibration"]
    starts = [len(examples.opening(document.sentences)) for document in documents[:fitting]]
    starts += [len(examples.within(d.sentences, counts["words"])) for d in documents[fitting:used]]
    pieces = [
        [(document, piece) for piece in examples.openings(document.sentences[start:])]
        for document, start in zip_longest(documents, starts)
    ]
    # Documents take turns, and those that no other use has seen come first.
    turns = [pair for turn in zip_longest(*pieces[used:], *pieces[:used]) for pair in turn if pair]
    passages = [piece for _, piece in turns[:labelled]]
    schedule = examples.DISTILLING if passages[1:] else {}
    for number, copy in examples.scheduled(passages, schedule, testing=False):
        yield number, turns[number][0], copy._asdict()
    for number, (document, piece) in islice(enumerate(turns), labelled, None):
        yield number, document, copies(piece, [], [], testing=False)[0]._asdict()


def _sampled(documents: list[_Document], size: int | None, *, shuffled: bool) -> Listed:
    """In whole groups, until there are `size`."""
    groups = defaultdict(list)
    for document in documents:
        groups[document.group].append(document)
    chosen: list[_Document] = []
    for group in sorted(groups, key=fingerprint):
        if size is None or len(chosen) < size:
            chosen += groups[group]
    perturbations = ["shuffle", "reversal"] if shuffled else []
    for number, document in enumerate(chosen):
        for copy in copies(document.sentences, [], perturbations, testing=True):
            yield number, document, copy._asdict()


def causal_read(
    *, passages: Path, backbone: Path, settings: dict[str, Any], device: str, out: Path
) -> None:
    """A set's passages -> what the language model makes of each window of each."""
    fetched = records.read_json(backbone, "backbone")
    spec = BackboneSpec(fetched["model"], fetched["revision"], precision=settings["precision"])
    documents = artifacts.read_table(passages, "passages", ["sentences"])["sentences"].to_pylist()
    rows = [row for row, document in enumerate(documents) if len(document) >= FEWEST_SENTENCES]
    reader = Reader(spec, settings["language"], device)
    record = records.provenance("readings", [passages, backbone], **settings)
    with progress(len(rows), passages.stem, " passages") as bar:

        def counted(number: int) -> int:
            bar.update(number + 1 - bar.n)
            return rows[number]

        readings = reader(
            [documents[row] for row in rows], {}, rereads=settings.get("rereads", False)
        )
        write_readings(out, ((counted(number), reading) for number, reading in readings), record)
