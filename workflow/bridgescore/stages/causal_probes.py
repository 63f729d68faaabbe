"""The readings of the fitted domains -> the probes from all, and those without each fold."""

from pathlib import Path

from bridgescore import artifacts
from bridgescore.coherence.causal import probing
from bridgescore.errors import InputError
from bridgescore.stages.causal_files import WHOLE, HeldOutProbes, named, read_examples


def run(*, passages: list[Path], readings: list[Path], out: Path) -> None:
    if len(passages) < 2:
        raise InputError(
            "causal.domains: two or more must be `fitted`, so that one can be held out"
        )
    folds = {named(own, "passages")[1]: at % probing.FOLDS for at, own in enumerate(passages)}
    examples = [
        own for pair in zip(passages, readings, strict=True) for own in read_examples(*pair)
    ]
    whole, held_out = probing.fit(examples, [folds[own.domain] for own in examples])
    probes = {str(fold): own for fold, own in enumerate(held_out)} | {WHOLE: whole}
    record = artifacts.provenance("probes", [*passages, *readings], folds=folds)
    HeldOutProbes(probes).save(out, record)
