"""The findings of the shipped model, in Python and from the command."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from bridgescore import InputError, Scorer
from bridgescore.store.installation import SHIPPED
from samples import FAULTY, GARBLED, REPORT, ROOT, STORY

pytestmark = pytest.mark.slow

FINDING = re.compile(r"^(.+):(\d+):(\d+): (off-topic|out-of-order|repeat|garbled): (.+)$", re.M)


def test_each_fault_is_reported_at_its_line_and_column_with_its_evidence(command):
    Path("a.md").write_text(FAULTY)
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    printed = command(hook["entry"].removeprefix("bridgescore ") + " a.md", status=3).out
    found, lines = FINDING.findall(printed), FAULTY.splitlines()
    assert [(kind, lines[int(n) - 1][int(c) - 1 :][:9]) for _, n, c, kind, _ in found] == [
        ("garbled", GARBLED[:9]),
        ("off-topic", "Whisk the"),
        ("repeat", "The libra"),
    ]
    garbled, foreign, repeat = (finding[-1] for finding in found)
    assert garbled.split('"')[1] in GARBLED
    assert '"batter"' in foreign.split("mention")[1]
    assert repeat.endswith('repeats "The library also began to open on Sundays." (line 7).')
    assert "3 findings" in printed


@pytest.mark.parametrize("text", [REPORT, re.sub("#+ ", "", REPORT)], ids=["markdown", "plain"])
def test_a_sound_text_that_changes_its_subject_at_a_heading_has_no_findings(command, text):
    name = "a.md" if "#" in text else "a.txt"
    Path(name).write_text(text)
    assert ", no findings\n" in command(f"explain --check {name}").out


def test_a_moved_sentence_is_the_weakest(scorer):
    moved = REPORT[REPORT.index("Both times") : REPORT.index(" The council")]
    text = REPORT.replace(f" {moved}", "").replace(" Loans of", f" {moved} Loans of")
    assert scorer.explain(text, markdown=True).transitions[0].sentence == moved


def test_a_row_is_placed_at_its_line_in_the_file_and_only_check_changes_the_status(command):
    rows = [{"text": "Hi."}, {"id": "x\x1b", "sentences": [*STORY[:3], STORY[0]]}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (finding,) = FINDING.findall(command("explain a.jsonl").out)
    assert finding[:4] == ("a.jsonl", "2", "1", "repeat")
    assert finding[4].endswith("[x\\x1b, line 4]")
    Path("a.docx").write_text("PK")
    command("explain a.docx --check", status=1)


def test_a_saved_model_keeps_its_classifier_and_one_for_another_backbone_is_refused(
    scorer, e5, tmp_path
):
    scorer.save(tmp_path)
    path = tmp_path / "findings.safetensors"
    assert Scorer.load(tmp_path)._model.classifier.sha256 == scorer._model.classifier.sha256
    e5.save(tmp_path)
    assert not path.exists()
    shutil.copy(SHIPPED["default"] / path.name, path)
    with pytest.raises(InputError, match="another backbone"):
        Scorer.load(tmp_path)
