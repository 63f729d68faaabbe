"""The held-out scores of the causal model and of its baselines -> its tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.coherence.causal.examples import DAMAGE, TESTING
from bridgescore.coherence.interface import PARTS
from bridgescore.evaluation import held_out
from bridgescore.evaluation.bootstrap import estimate
from bridgescore.evaluation.held_out import Methods, Row
from bridgescore.report import markup
from bridgescore.report.tables import with_paper

RATINGS = (
    "Spearman's correlation with people's ratings, with a 95% interval from resampling groups of "
    "texts. Each set is scored by mixing weights that were chosen without it. All: a text that is "
    "too short for a method ranks last. Median: it takes the median instead. Scored: it is left "
    "out. Less length: all, with the number of words partialled out. Within systems: all, taken "
    "within each system's texts and averaged. The mean is over the sets that choose the weights."
)
DOMAINS = (
    "In percent, with a 95% interval from resampling passages. Each domain is scored by probes and "
    "a calibration that were fitted without it. Sound: the passages under the threshold. Openings: "
    "the same for their first 2, 3 and 5 sentences. AUROC: of all sound passages against all "
    "perturbed copies. Gain: a copy's coherence less its original's, times 100."
)
OWN_COPIES = (
    "How often a passage outranks its own perturbed copy, in percent, with a 95% interval from "
    "resampling passages. A tie counts half."
)
_INFLATING = "synonyms", "padding"


def run(*, scores: Path, baselines: list[Path], settings: dict[str, Any], out: Path) -> None:
    others = pd.concat(artifacts.read_frame(path, "passage-scores") for path in baselines)
    frame = artifacts.read_frame(scores, "passage-scores").merge(others, how="left")
    frame["perplexity"] *= -1
    name, resamples = Path(settings["baseline"]).name, settings["resamples"]
    methods = {"causal": "raw", name: "baseline", "perplexity": "perplexity", "length": "words"}
    with_parts = methods | {f"causal/{part}": part for part in PARTS}
    rated, test, shuffled = (frame[frame.use == use] for use in ("rated", "test", "shuffled"))

    def write(stem: str, title: str, caption: str, rows: Iterable[Row], digits: int = 2) -> None:
        caption = f"{caption} {settings['note']}"
        markup.write_all(out / stem, title, caption, with_paper(rows), digits=digits)

    def domain(texts: pd.DataFrame, corpus: str) -> Iterator[Row]:
        bounded = {"causal": "coherence", name: "baseline"}
        rows = chain(
            held_out.false_alarms(texts, bounded, resamples),
            held_out.damage(
                texts, methods, DAMAGE if corpus == "all" else DAMAGE[:1], resamples, "auroc"
            ),
            held_out.gains(texts, bounded, _INFLATING, resamples) if corpus == "all" else [],
        )
        return (row | {"corpus": corpus} for row in rows)

    def own_copies(texts: pd.DataFrame, corpus: str, names: Iterable[str]) -> Iterator[Row]:
        rows = held_out.damage(texts, with_parts, list(names), resamples, "accuracy")
        return (row | {"corpus": corpus} for row in rows)

    write(
        "causal-ratings", "Agreement with people", RATINGS, _ratings(rated, with_parts, settings), 3
    )
    domains = [domain(test, "all"), *(domain(own, str(key)) for key, own in test.groupby("set"))]
    write("causal-domains", "Sound and damaged prose by domain", DOMAINS, chain(*domains))
    copies = [own_copies(test, "all", TESTING)]
    copies += [
        own_copies(own, str(key), ["shuffle", "reversal"]) for key, own in shuffled.groupby("set")
    ]
    write("causal-copies", "A text against its own copies", OWN_COPIES, chain(*copies))


def _ratings(rated: pd.DataFrame, methods: Methods, settings: dict[str, Any]) -> list[Row]:
    rows: list[Row] = []
    mixed = defaultdict(list)
    for name, texts in rated.groupby("set", sort=False):
        own = settings["rated"][name]
        for method, column in methods.items():
            within = own["compare_within_groups"]
            for task, values, count in held_out.correlations(
                texts, column, settings["resamples"], within=within
            ):
                rows.append(
                    {"corpus": name, "task": task, "method": method} | estimate(values, count)
                )
                if own["mixed"]:
                    mixed[method, task].append(values)
    means: list[Row] = [
        {"corpus": "mean", "task": task, "method": method} | estimate(np.mean(own, 0), len(own))
        for (method, task), own in mixed.items()
    ]
    return [row | {"metric": "spearman"} for row in (*means, *rows)]
