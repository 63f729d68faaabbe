"""Fit the causal model, and score held-out sets with it and with its baseline."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.linear import Moments
from bridgescore.coherence.causal import causal_files, mixing, probing
from bridgescore.coherence.causal.calibrating import Originals, Probed, summaries
from bridgescore.coherence.causal.causal_files import (
    KEYS,
    WHOLE,
    HeldOutMixings,
    HeldOutProbes,
    listed,
    named,
    read_examples,
    read_values,
)
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.coherence.findings.classifier import Classifier
from bridgescore.coherence.interface import DETAILS, FLAGGED
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.evaluation.rewrites import START
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.scorer import Scorer
from bridgescore.scoring import validation
from bridgescore.scoring.arguments import Device
from bridgescore.scoring.model import Bridge, assemble
from bridgescore.scoring.results import Score
from bridgescore.store import artifacts, records

_VALIDATION = 5  # every so many passages, one chooses the settings of the encoder for `spm`
_LISTED = [*KEYS, "id", "group", "system", "rating", "words"]


def causal_probes(*, passages: list[Path], readings: list[Path], out: Path) -> None:
    """The readings of the fitted domains -> the probes from all, and those without each fold."""
    if len(passages) < 2:
        raise InputError(
            "causal.domains: two or more must be `fitted`, so that one can be held out"
        )
    folds = {named(path, "passages")[1]: at % probing.FOLDS for at, path in enumerate(passages)}
    examples = [
        example
        for pair in causal_files.paired(passages, readings)
        for example in read_examples(*pair)
    ]
    whole, held_out = probing.fit(examples, [folds[example.domain] for example in examples])
    probes = {str(fold): probe for fold, probe in enumerate(held_out)} | {WHOLE: whole}
    record = records.provenance("probes", [*passages, *readings], folds=folds)
    HeldOutProbes(probes).save(out, record)


def causal_values(*, passages: Path, readings: Path, probes: Path, out: Path) -> None:
    """A set's readings -> values for each sentence, from probes that have not seen its domain."""
    (use, name), (stored, made) = named(passages, "passages"), HeldOutProbes.load(probes)
    folds = made["parameters"]["folds"] if use in ("fitting", "test") else {}
    fold = str(folds.get(name, WHOLE))
    rows = [
        {"passage": example.passage, "perturbation": example.perturbation}
        | stored.without[fold](example.features)
        for example in read_examples(passages, readings)
    ]
    inputs = passages, readings, probes
    record = records.provenance("sentence-values", inputs, use=use, name=name, fold=fold)
    artifacts.write_table(out, pa.Table.from_pylist(rows), record)


def causal_mix(
    *, fitting: list[Path], passages: list[Path], values: list[Path], within: list[str], out: Path
) -> None:
    """The values of the fitted domains and the rated sets -> mixing weights, also without each set.

    The sets in `within` are compared within groups.
    """
    probed = [item for path in fitting for item in read_values(path)]
    rated = {
        listing.stem: _rated(listing, path, within=listing.stem in within)
        for listing, path in causal_files.paired(passages, values)
    }
    mixings = {
        left_out: mixing.fit(probed, [texts for name, texts in rated.items() if name != left_out])
        for left_out in (*rated, WHOLE)
    }
    record = records.provenance("mixing", [*fitting, *passages, *values], within=within)
    HeldOutMixings(mixings).save(out, record)


def _rated(passages: Path, values: Path, *, within: bool) -> mixing.Rated:
    scored = [item for item in read_values(values) if item.perturbation == ORIGINAL]
    texts = listed(passages).set_index("passage").loc[[item.passage for item in scored]]
    groups = pd.factorize(texts.group)[0] if within else np.zeros(len(texts), np.intp)
    return mixing.Rated(
        summaries([item.values for item in scored]), texts.rating.to_numpy(), groups
    )


def causal_model(
    *,
    passages: list[Path],
    readings: list[Path],
    values: list[Path],
    probes: Path,
    mixing: Path,
    backbone: Path,
    language: str,
    classifier: list[Path],
    out: Path,
) -> None:
    """Probes, mixing weights and the fitted domains -> a folder for `--model`.

    `classifier` has one file or none.
    """
    bridge, documents = bridge_of(
        (example.passage, example.features["embedding"])
        for pair in causal_files.paired(passages, readings)
        for example in causal_files.read_examples(*pair)
        if example.perturbation == ORIGINAL
    )
    weights = causal_files.HeldOutMixings.load(mixing)[0].without[WHOLE]
    probed = [item for path in values for item in causal_files.read_values(path)]
    whole = causal_files.HeldOutProbes.load(probes)[0].without[WHOLE]
    fetched = records.read_json(backbone, "backbone")
    model = assemble(
        BackboneSpec(fetched["model"], fetched["revision"]),
        "mean",
        language,
        bridge,
        CausalCoherence(weights, Originals(probed).calibration(weights), whole),
        documents=documents,
        inputs=[*values, probes, mixing, backbone],
        weights_sha256=fetched["weights_sha256"],
    )
    replace(model, classifier=Classifier.load(classifier[0])[0] if classifier else None).save(out)


def bridge_of(passages: Iterable[tuple[int, Array]]) -> tuple[Bridge, dict[str, int]]:
    """From each original's number and embeddings. Also how many were fitted on and held out."""
    moments = Moments(unit_length=True)
    held_out: list[Array] = []
    for number, embeddings in passages:
        if len(embeddings) >= MIN_SENTENCES:
            (moments.add if number % _VALIDATION else held_out.append)(embeddings)
    documents = {"train": moments.documents, "validation": len(held_out)}
    return validation.chosen_bridge(moments, held_out), documents


def causal_score(
    *,
    fitting: list[Path],
    passages: list[Path],
    values: list[Path],
    probes: Path,
    mixing: Path,
    out: Path,
) -> None:
    """Every tested set's values -> its scores, from a model that was fitted without that set.

    A domain is left out of the probes and the calibration, and a rated set out of the mixing.
    """
    originals = [item for path in fitting for item in causal_files.read_values(path)]
    whole = causal_files.HeldOutProbes.load(probes)[0].without[WHOLE]
    mixings, frames = causal_files.HeldOutMixings.load(mixing)[0].without, []
    for listing, path in causal_files.paired(passages, values):
        use, name = causal_files.named(listing, "passages")
        weights = mixings[name if use == "rated" and name in mixings else WHOLE]
        others = [item for item in originals if (use, name) != ("test", item.domain)]
        model = CausalCoherence(weights, Originals(others).calibration(weights), whole)
        scores = pd.DataFrame(_scores(model, causal_files.read_values(path)))
        frames.append(causal_files.listed(listing)[_LISTED].merge(scores, how="left"))
        if use == "test":
            frames.append(scores[scores.perturbation == START].assign(use=use, set=name))
    record = records.provenance("passage-scores", [*fitting, *passages, *values, probes, mixing])
    artifacts.write_table(out, pd.concat(frames), record)


def _scores(model: CausalCoherence, probed: list[Probed]) -> Iterator[dict[str, object]]:
    scores = model(summaries([item.values for item in probed]))
    for row, (_, passage, perturbation, values) in enumerate(probed):
        mean = np.average(values["log_probability"], weights=values["tokens"])
        yield {name: column[row] for name, column in scores.items()} | {
            "passage": passage,
            "perturbation": perturbation,
            "perplexity": np.exp(-mean),
            "transitions": len(values["tokens"]) - 1,
            "flagged": (model.surprises(values) >= FLAGGED).sum(),
        }


def causal_baseline(*, passages: Path, model: str, device: Device, out: Path) -> None:
    """A set's passages and a saved model -> that model's `coherence` of each."""
    frame, scorer = listed(passages), Scorer.load(model, device=device)
    scores = [score.coherence for score in _stream(scorer, frame)]
    record = records.provenance("passage-scores", [passages], signature=scorer.signature)
    artifacts.write_table(out, frame[KEYS].assign(baseline=np.array(scores, float)), record)


def fast_score(
    *, passages: Path, role: str, settings: dict[str, Any], device: Device, out: Path
) -> None:
    """A set's passages and a saved model -> its scores, as a user would get them."""
    device = device if role == "teacher" else "cpu"
    scorer = Scorer.load(settings[role], device=device, precision=settings.get("precision"))
    frame = listed(passages)
    scores = pd.DataFrame(map(vars, _stream(scorer, frame)))[["coherence", *DETAILS]].astype(float)
    record = records.provenance("passage-scores", [passages], role=role, signature=scorer.signature)
    artifacts.write_table(out, frame[_LISTED].join(scores).assign(role=role), record)


def _stream(scorer: Scorer, listing: pd.DataFrame) -> Iterator[Score]:
    texts = (Text(0, "", "\n".join(lines), form="sentences") for lines in listing.sentences)
    return scorer.stream(texts)
