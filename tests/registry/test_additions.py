"""A method, a format and a table are each one file and one line, in a copy of the project."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from bridgescore import InputError
from bridgescore.registry.methods import direction
from samples import ROOT
from workflows import released_run

METHOD = '''
import numpy as np

def score(orders, sentences, weight):
    """Neighbours of the original order, which no real method may look at."""
    return {"steps": weight * (np.diff(orders) == 1).mean(axis=1), "length": np.ones(len(orders))}
'''
FORMAT = """
from bridgescore.corpus.source import Text

def read(entry, stream, options):
    for number, text in enumerate(stream.read().decode().removeprefix("TOY").split("%")):
        yield Text(number, entry.label, text)
"""
TABLE = """
import pandas as pd
from bridgescore.report.rows import Content

def build(table, files, settings):
    metrics = pd.concat(map(pd.read_parquet, files["metrics"])).query("task == 'block_1'")
    return Content(metrics[metrics.seed.isna()].assign(metric="accuracy").to_dict("records"))
"""
# The file, its text, the table of the registry, and the line.
ADDITIONS = [
    (
        "baselines/toy.py",
        METHOD,
        "METHODS",
        'Method("toy", "baselines.toy", "score_toy", ("sentences",), '
        '{"steps": HIGHER, "length": LOWER}, ("toys",), section=("baselines", "toy"), '
        'schema={"weight": {"type": "number", "default": 1}}),',
    ),
    (
        "corpus/formats/toy.py",
        FORMAT,
        "FORMATS",
        'Format("toy", "corpus.formats.toy", (".toy",), b"TOY"),',
    ),
    (
        "report/tables/toy.py",
        TABLE,
        "TABLES",
        'Table("toys", "report.tables.toy", "within", "all", "Toys", "A caption.", '
        '("toys", "control")),',
    ),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    copy = tmp_path_factory.mktemp("project")
    for name in ("workflow", "envs"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("*.safetensors"))
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, copy)
    for file, text, table, line in ADDITIONS:
        (copy / "workflow/bridgescore" / file).write_text(text)
        registry = copy / f"workflow/bridgescore/registry/{table.lower()}.py"
        opening = f"\n{table} = [\n"
        registry.write_text(registry.read_text().replace(opening, opening + line + "\n"))
    return copy


def python(project, folder, *words, stdin=None):
    environment = os.environ | {"PYTHONPATH": str(project / "workflow")}
    done = subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env=environment,
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_toy_table_compares_a_toy_method_with_its_settings_and_direction(project, tmp_path):
    run = released_run(tmp_path)
    python(
        project,
        tmp_path,
        "-m",
        "bridgescore",
        "run",
        "run.yaml",
        "toys",
        "--config",
        "baselines={toy: {weight: -1}}",
    )
    table = pd.read_csv(run / "tables/toys.csv").set_index("method").value
    assert table.to_dict() == {"toy/steps": 0, "toy/length": 50, "length": 50}
    assert "A caption." in (run / "tables/toys.md").read_text()


@pytest.mark.slow
def test_a_toy_format_is_known_to_the_command_python_and_the_pipeline(project, tmp_path):
    (tmp_path / "a.toy").write_text("One.%Two.")
    program = (
        "from bridgescore import read; print([t.text for p in ('a.toy', '-') for t in read(p)])"
    )
    assert (
        python(project, tmp_path, "-c", program, stdin="TOYThree.")
        == "['One.', 'Two.', 'Three.']\n"
    )
    assert "toy," in python(project, tmp_path, "-m", "bridgescore", "score", "--help")
    corpora = {"mine": {"sources": [{"path": "a.toy", "format": "toy"}]}}
    (tmp_path / "run.yaml").write_text(yaml.safe_dump({"corpora": corpora}))
    texts = "results/demo/texts/mine.parquet"
    python(project, tmp_path, "-m", "bridgescore", "run", "run.yaml", texts)
    assert list(pd.read_parquet(tmp_path / texts).text) == ["One.", "Two."]


def test_a_score_without_a_direction_is_an_error_and_not_inverted():
    assert (direction("cosine"), direction("spm")) == (1, -1)
    with pytest.raises(InputError, match="'cosines' needs one direction"):
        direction("cosines")
