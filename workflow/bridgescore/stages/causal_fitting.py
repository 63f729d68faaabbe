"""Fit the causal model: its probes, its mixing weights and its calibration."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.bridge.linear import Moments
from bridgescore.coherence.causal import causal_files, mixing, probing
from bridgescore.coherence.causal.calibrating import Originals, summaries
from bridgescore.coherence.causal.causal_files import (
    WHOLE,
    HeldOutMixings,
    HeldOutProbes,
    listed,
    named,
    read_examples,
    read_values,
)
from bridgescore.coherence.causal.model import CausalCoherence
from bridgescore.errors import InputError
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.scoring import validation
from bridgescore.scoring.model import assemble
from bridgescore.store import artifacts

_VALIDATION = 5  # every so many passages, one chooses the settings of the encoder for `spm`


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
    record = artifacts.provenance("probes", [*passages, *readings], folds=folds)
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
    record = artifacts.provenance("sentence-values", inputs, use=use, name=name, fold=fold)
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
    record = artifacts.provenance("mixing", [*fitting, *passages, *values], within=within)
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
    out: Path,
) -> None:
    """Probes, mixing weights and the fitted domains -> a folder for `--model`."""
    moments = Moments(unit_length=True)
    held_out: list[Array] = []
    for pair in causal_files.paired(passages, readings):
        for example in causal_files.read_examples(*pair):
            embeddings = example.features["embedding"]
            if example.perturbation == ORIGINAL and len(embeddings) >= MIN_SENTENCES:
                (moments.add if example.passage % _VALIDATION else held_out.append)(embeddings)
    bridge = validation.chosen_bridge(moments, held_out)
    weights = causal_files.HeldOutMixings.load(mixing)[0].without[WHOLE]
    probed = [item for path in values for item in causal_files.read_values(path)]
    whole = causal_files.HeldOutProbes.load(probes)[0].without[WHOLE]
    fetched = artifacts.read_json(backbone, "backbone")
    assemble(
        BackboneSpec(fetched["model"], fetched["revision"]),
        "mean",
        language,
        bridge,
        CausalCoherence(whole, weights, Originals(probed).calibration(weights)),
        documents={"train": moments.documents, "validation": len(held_out)},
        inputs=[*values, probes, mixing, backbone],
        weights_sha256=fetched["weights_sha256"],
    ).save(out)
