import pandas as pd
import pytest

from bridgescore.registry.tables import BY_NAME
from bridgescore.report.tables.findings import build
from bridgescore.store import artifacts, records

# perturbation, label, kind, surprise
PLANTED = [("original", "sound", kind, 0) for kind in (None, None, "repeat", None, None)]
PLANTED += [("garbled", "garbled", "off-topic", 0), ("garbled", "sound", "garbled", 0)]
PLANTED += [("repeat", "repeat", "repeat", 0), ("off-topic", "off-topic", None, 0)]
MARKED = [
    ("original", label, None, n) for n, label in enumerate(["marked", "sound"] * 2 + ["marked"])
]


def test_the_shares_and_the_auroc_are_those_counted_by_hand(tmp_path):
    frames = [
        pd.DataFrame(rows, columns=["perturbation", "label", "kind", "surprise"])
        .assign(use=use, set=use, passage=0, group="g", words=9)
        .reset_index()
        for use, rows in (("planted-test", PLANTED), ("marked", MARKED))
    ]
    record = records.provenance("sentence-findings")
    artifacts.write_table(tmp_path / "a.parquet", pd.concat(frames), record)
    files = {"sentence-findings": [tmp_path / "a.parquet"]}
    rows = build(BY_NAME["findings"], files, {"resamples": 20}).rows
    assert {r["task"]: r["value"] for r in rows if r["corpus"] == "all"} == pytest.approx(
        {"off-topic": 0, "repeat": 100, "garbled": 100, "right_kind": 50}
        | {"sound": 25, "sound_texts": 100}
    )
    aurocs = {r["method"]: r["value"] for r in rows if r["task"] == "marked"}
    assert aurocs == pytest.approx({"surprise": 75, "position": 75, "length": 50})
