import io
import json
from pathlib import Path

import pandas as pd
import pytest

from samples import FOREIGN, STORY

pytestmark = pytest.mark.slow

ODD = "=x & 50%_\\input{$y}\x1b"
PAIRS = [STORY[at : at + 2] for at in range(3)]
ROWS = [{"Model": "good", "prompt": n, "text": " ".join(pair)} for n, pair in enumerate(PAIRS)]
ROWS += [{"Model": ODD, "prompt": n, "text": f"{PAIRS[n][0]} {FOREIGN}"} for n in (2, 0)]
BY = "rank all.csv --by model --pair-field prompt"


@pytest.fixture(autouse=True)
def files(command):
    frame = pd.DataFrame(ROWS)
    frame.to_csv("all.csv", sep=";", index=False)
    for name, (_, own) in zip(("odd.jsonl.gz", "good.jsonl"), frame.groupby("Model"), strict=True):
        own.to_json(name, orient="records", lines=True)


def test_one_file_or_a_file_each_gives_the_rows_of_the_library(command, scorer):
    expected = scorer.rank({"odd": ROWS[3:], "good": ROWS[:3]}, pair_field="prompt")
    assert [(row.system, row.scored, row.unscored) for row in expected] == [
        ("good", 3, 0),
        ("odd", 2, 1),
    ]
    for line in (BY, "rank odd.jsonl.gz good.jsonl --pair-field prompt"):
        printed = command(f"{line} --format jsonl")
        rows = list(map(json.loads, printed.out.splitlines()))
        for key in ("coherence", "high", "order", "words", "length_controlled"):
            assert [r[key] for r in rows] == pytest.approx(
                [getattr(r, key) for r in expected], abs=1e-4
            )
        assert "unscored: 1 missing" in printed.err
    assert [row["system"] for row in rows] == ["good", "odd"]


def test_a_name_stays_text_in_each_format_and_each_has_the_signature(command, scorer):
    table = command(f"{BY} --figure a.svg").out
    assert "{$y}\\x1b " in table
    assert scorer.signature in table
    assert scorer.signature.split("|")[1] in Path("a.svg").read_text()
    frame = pd.read_csv(io.StringIO(command(f"{BY} --format csv").out))
    assert frame.system[1] == f"'{ODD}"
    assert frame.signature[0].startswith(scorer.signature)
    for _ in range(2):  # an earlier table is replaced
        command(f"{BY} -o a.tex")
    latex = Path("a.tex").read_text()
    assert r"2 & =x \& 50\%\_\textbackslash{}input\{\$y\} & 0." in latex
    assert scorer.signature.split("|")[1] in latex


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("all.csv", "--by"),
        ("all.csv --by maker", "no field 'maker' among 'Model'"),
        ("all.csv --by model --pair-field question", "no field 'question'"),
        ("all.csv all.csv", "named twice"),
        ("all.csv --by model --figure a.doc", "must be a .pdf"),
    ],
)
def test_a_fault_is_named(command, line, message):
    assert message in command(f"rank {line}", status=1).err
