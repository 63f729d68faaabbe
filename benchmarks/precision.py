"""How far each lower precision moves the default model's scores, and its published correlations.

`python benchmarks/precision.py RUN SET...` reads rated passages of a run of the preset default.
CSV in the long form goes to standard output.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bridgescore import Scorer
from bridgescore.coherence.causal.causal_files import listed
from bridgescore.coherence.interface import PARTS
from bridgescore.report.tables.causal import correlations
from runs import HEADER, row

PRECISIONS: Any = "float32", "bfloat16", "int8"


def scored(scorer: Scorer, texts: pd.DataFrame) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """Each text's `coherence`, and every correlation that the published table has for the set."""
    scores = pd.DataFrame(scorer.score(texts.sentences))[["coherence", "raw", *PARTS]].astype(float)
    within = texts["set"].iloc[0] == "summeval"
    found = {
        f"{column}/{task}": values[0]
        for column in ("raw", *PARTS)
        for task, values, _ in correlations(texts.join(scores), column, 1, within=within)
    }
    return scores.coherence, pd.Series(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/default")
    parser.add_argument("sets", nargs="+")
    arguments = parser.parse_args()
    scorers = [Scorer.load(device="cpu", precision=precision) for precision in PRECISIONS]
    print(HEADER)
    for name in arguments.sets:
        texts = listed(arguments.run / f"causal/passages/rated/{name}.parquet")
        (exact, published), *lower = (scored(scorer, texts) for scorer in scorers)
        for precision, (scores, found) in zip(PRECISIONS[1:], lower, strict=True):
            moves = {
                "mean_coherence_move": np.abs(scores - exact).mean(),
                "spearman_move": abs(found - published)["raw/all"],
                "largest_spearman_move": abs(found - published).max(),
            }
            for metric, value in moves.items():
                print(row(name, precision, "causal", metric, value=value, n=len(texts)), flush=True)


if __name__ == "__main__":
    main()
