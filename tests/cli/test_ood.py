import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest

from bridgescore import OODDetector
from samples import questions, tiny_model

INSIDE = questions("arithmetic")


@pytest.fixture
def fitted(command):
    tiny_model("tiny")
    Path("own.txt").write_text("\n".join([*INSIDE, INSIDE[0]]))
    return command("ood fit own.txt --input-format lines --backbone tiny -o detector --method tv")


def test_the_command_and_the_class_give_the_same_results(command, fitted):
    assert "67 to fit, 33 to set the threshold" in fitted.out
    assert "1 repeated" in fitted.out
    prompts = [*INSIDE[:3], "Two\nlines"]
    table = pd.DataFrame({"Prompt": [*prompts[:3], "Two\r\nlines ", ""], "score": "=1+1"})
    table.to_csv("new.csv", index=False, sep=";", encoding="utf-16")
    output = command("ood score new.csv --model detector --format csv --keep score")
    *rows, empty = csv.DictReader(io.StringIO(output.out))
    expected = OODDetector.fit(INSIDE, backbone="tiny", method="tv").score(prompts)
    assert [float(r["score"]) for r in rows] == pytest.approx([e.score for e in expected], 1e-3)
    assert [row["flagged"] for row in rows] == [str(score.flagged) for score in expected]
    assert (empty["reason"][:14], empty["input_score"]) == ("empty: no text", "'=1+1")
    assert (
        f"4 scored, {sum(score.flagged for score in expected)} of them flagged; 1 with"
        in output.err
    )
    header, *lines = command("ood score new.csv --model detector").out.splitlines()
    assert header.split() == ["id", "score", "p_value", "flagged", "notes"]
    assert float(lines[0].split()[1]) == pytest.approx(expected[0].score, 1e-3)


def test_a_broken_row_gets_a_reason_and_a_broken_file_leaves_the_others(command, fitted):
    Path("a.jsonl").write_text('{"question": "Why?"}\n{"question": \n{"question": "How?"}\n')
    Path("b.jsonl").write_text('{"question": "Why?", "input": "So."}\n')
    output = command("ood score b.jsonl a.jsonl --model detector --format jsonl", 1)
    rows = list(map(json.loads, output.out.splitlines()))
    assert [row["score"] is None for row in rows] == [False, True, False]
    assert rows[1]["reason"].startswith("unreadable: a.jsonl, line 2")
    assert "b.jsonl, line 1: no clear text field among 'question', 'input'" in output.err


def test_each_mistake_is_named_as_the_user_typed_it(command, fitted):
    fit, lines = "ood fit own.txt --backbone tiny -o", "--input-format lines"
    for line, message in {
        f"{fit} detector {lines}": "holds a model already; add --force",
        f"{fit} new": "one prompt, unless --input-format is lines",
        f"{fit} new {lines} --template Q:": "--template must hold {prompt} once",
        f"{fit} new {lines} --false-alarm-rate 5": "--false-alarm-rate is 5",
        f"{fit} new {lines} --precision int8 --device cuda": "--precision int8 is for the CPU",
        "ood score own.txt --model tiny": "tiny: no detector.safetensors",
        "ood score gone.txt --model detector": "gone.txt",
    }.items():
        assert message in command(line, 1).err
    assert not Path("new").exists()
