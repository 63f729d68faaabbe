"""The figures that the two papers publish, from papers.csv.

Accuracies and passes are from Tables 1 to 9 of Zhang et al. 2024, and the rest from Wang et al.
2024. A name there may be a pattern: any GPT-2 gets the figures of GPT2-XL, and the table of
thresholds does not name its model.
"""

import csv
import re
from fnmatch import fnmatchcase
from pathlib import Path

_FIGURES = list(csv.DictReader(Path(__file__).with_name("papers.csv").read_text().splitlines()))


def published(corpus: str, task: str, method: str, metric: str) -> float | None:
    """The paper's figure for the same corpus, task and method, if it has one."""
    # Either recipe of an encoder, and either protocol of TV Score, stands for the paper's; and
    # any backbone for its BiLSTM.
    method = re.sub(r"-paper(?=/)|(?<=/tv)-authors$|^[^/]+/(?=unified$)", "", method)
    metric = "accuracy" if metric.startswith("accuracy") else metric
    for row in (row for row in _FIGURES if (row["task"], row["metric"]) == (task, metric)):
        if fnmatchcase(corpus, row["corpus"]) and fnmatchcase(method, row["method"]):
            return float(row["value"])
    return None
