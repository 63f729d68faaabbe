"""Train the student, and make a model of it."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from bridgescore.backbone import hub
from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.backbone.tokens import FramingTokenizer
from bridgescore.coherence.causal import causal_files
from bridgescore.coherence.causal.calibrating import Probed
from bridgescore.coherence.causal.features import joined, wording
from bridgescore.coherence.distilled import student
from bridgescore.coherence.distilled.batches import Labelled, batches
from bridgescore.coherence.distilled.reading import Reader
from bridgescore.evaluation.rewrites import START
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.scoring.model import assemble
from bridgescore.stages.causal_fitting import bridge_of
from bridgescore.stages.fast_passages import causal_teacher
from bridgescore.store import records

_LONGEST = 256  # tokens of a sentence
_HELD_OUT = 4  # every so many generated passages, one is kept for the last step


def fast_train(
    *,
    passages: list[Path],
    prose: list[Path],
    teacher: list[Path],
    backbone: Path,
    settings: dict[str, Any],
    device: str,
    out: Path,
) -> None:
    """Passages, the teacher's values for some, and a pretrained encoder -> the student."""
    from bridgescore.backbone.memory import reported
    from bridgescore.coherence.distilled import training

    fetched = records.read_json(backbone, "backbone")
    folder = hub.locate(fetched["model"], fetched["revision"])
    config, weights, definition = student.pretrained(folder, settings["layers"])
    labelled: dict[str, list[Labelled]] = {}
    for listing, values in causal_files.paired(passages, teacher):
        use = causal_files.named(listing, "passages")[0]
        for sentences, probed in causal_files.with_sentences(listing, values):
            if probed.perturbation != START and _trains_student(use, probed):
                columns = probed.values["fluency"], probed.values["log_probability"]
                labelled.setdefault(use, []).extend(map(Labelled, sentences, *columns))
    domains = [
        causal_files.read_originals(path)
        for path in (*passages, *prose)
        if causal_files.named(path, "passages")[0] != "generated"
    ]
    tokenize = FramingTokenizer(definition, training.LONGEST)
    stream = batches([*filter(None, domains)], _standardised(labelled), tokenize)
    precision, device = settings["training_precision"], chosen_device(device)
    with reported(fetched["model"]):
        trained = training.fit(config, weights, stream, settings["steps"], precision, device)
    inputs = [*passages, *prose, *teacher, backbone]
    trained.save(out, records.provenance("student", inputs, **settings))


def _trains_student(use: str, probed: Probed) -> bool:
    return use == "distilling" or (use == "generated" and probed.passage % _HELD_OUT > 0)


def _standardised(labelled: dict[str, list[Labelled]]) -> dict[str, list[Labelled]]:
    values = np.array([item[1:] for items in labelled.values() for item in items])
    mean, spread = values.mean(axis=0), values.std(axis=0)
    return {
        use: [Labelled(item.sentence, *(item[1:] - mean) / spread) for item in items]
        for use, items in labelled.items()
    }


def fast_model(
    *,
    passages: list[Path],
    teacher: list[Path],
    student_file: Path,
    backbone: Path,
    settings: dict[str, Any],
    out: Path,
) -> None:
    """The student, and the teacher's values for texts that it has not seen -> a model's folder."""
    from bridgescore.coherence.distilled import fitting

    trained, made = student.Student.load(student_file)
    fetched = records.read_json(backbone, "backbone")
    layers = made["parameters"]["layers"]
    spec = BackboneSpec(fetched["model"], fetched["revision"], layers, _LONGEST, "int8")
    reader = Reader(spec, trained, lambda: spec)
    examples: dict[str, list[fitting.Example]] = {"fitting": [], "generated": []}
    for listing, values in causal_files.paired(passages, teacher):
        use = causal_files.named(listing, "passages")[0]
        rows = [
            (sentences, probed)
            for sentences, probed in causal_files.with_sentences(listing, values)
            if not _trains_student(use, probed)
        ]
        windows = groupby(reader([sentences for sentences, _ in rows]), itemgetter(0))
        examples[use] += [
            fitting.Example(probed, joined(map(itemgetter(1), group)) | wording(sentences))
            for (_, group), (sentences, probed) in zip(windows, rows, strict=True)
        ]
    bridge, documents = bridge_of(
        (probed.passage, features["embedding"])
        for probed, features in examples["fitting"]
        if probed.perturbation == ORIGINAL
    )
    assemble(
        spec,
        "mean",
        settings["language"],
        bridge,
        fitting.fit(trained, causal_teacher(settings)[1], *examples.values()),
        documents=documents,
        inputs=[*teacher, student_file, backbone],
        weights_sha256=fetched["weights_sha256"],
    ).save(out)
