"""Fit the classifier of `explain`, and run it on sentences whose faults are known."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore.coherence.causal import causal_files
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.findings import features
from bridgescore.coherence.findings.classifier import Classifier, probed
from bridgescore.coherence.findings.faults import faults
from bridgescore.errors import InputError
from bridgescore.evaluation.planting import Labelled
from bridgescore.store import artifacts, records


def findings_fit(*, passages: list[Path], readings: list[Path], backbone: Path, out: Path) -> None:
    """The readings of passages with planted faults -> the classifier."""
    from bridgescore.coherence.findings import training  # scikit-learn is slow to import

    if len(passages) < 2:
        raise InputError("causal.findings: two or more domains must be `fitted` and not `held_out`")
    examples = []
    for number, pair in enumerate(causal_files.paired(passages, readings)):
        for row, windows in _read(*pair):
            columns = (row[name] for name in ("sentences", "labels", "after_heading", "origins"))
            sentences, fold = list(map(Labelled, *columns)), number % training.FOLDS
            examples.append(training.Example(fold, sentences, features.joined(windows)))
    record = records.provenance("findings", [*passages, *readings, backbone])
    made_for = {"weights_sha256": records.read_json(backbone, "backbone")["weights_sha256"]}
    training.fit(examples).save(out, record | made_for)


def findings_judge(
    *, passages: list[Path], readings: list[Path], classifier: Path, backbone: Path, out: Path
) -> None:
    """The readings of the tested sets -> each sentence's label, beside what `explain` says."""
    model, made_for = Classifier.load(classifier)
    if made_for["weights_sha256"] != records.read_json(backbone, "backbone")["weights_sha256"]:
        raise InputError(f"{classifier}: it was fitted with another backbone than causal.backbone")
    frames = []
    for listing, path in causal_files.paired(passages, readings):
        use, name = causal_files.named(listing, "passages")
        for row, windows in _read(listing, path):
            sentences = row["sentences"]
            values = [probed(model.probes, window) for window in windows]
            surprises, found = faults(sentences, model(values, sentences, [False] * len(sentences)))
            indices = range(len(sentences))
            columns = {"use": use, "set": name} | {
                key: row[key] for key in ("passage", "group", "perturbation")
            }
            columns |= {
                "index": indices,
                "words": [len(sentence.split()) for sentence in sentences],
                "label": row["labels"],
                "origin": row["origins"],
                "surprise": surprises,
                "kind": [found[at].kind if at in found else None for at in indices],
                "other": pd.array(
                    [found[at].other if at in found else None for at in indices], "Int64"
                ),
            }
            frames.append(pd.DataFrame(columns).astype({"kind": "str"}))
    record = records.provenance("sentence-findings", [*passages, *readings, classifier])
    artifacts.write_table(out, pd.concat(frames), record)


def _read(passages: Path, readings: Path) -> Iterator[tuple[dict[str, Any], list[Features]]]:
    rows = list(artifacts.read_rows(passages, "passages"))
    for number, windows in groupby(causal_files.readings(readings), itemgetter(0)):
        yield rows[number], [features.window_features(reading) for _, reading in windows]
