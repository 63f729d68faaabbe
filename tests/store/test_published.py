"""What made a file, in a run's receipts and in a folder of published results."""

import subprocess
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import pytest

from bridgescore.errors import InputError
from bridgescore.registry.tables import TABLES
from bridgescore.store import software
from bridgescore.store.files import write_text
from bridgescore.store.integrity import Run
from bridgescore.store.published import Published
from bridgescore.store.receipts import receipt
from bridgescore.store.software import Software, pinned
from samples import ROOT

PINNED = Software("a" * 40, pinned() | {"bridgescore": "1", "torch": f"{pinned()['torch']}+cpu"})


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Runs git in an empty folder, which the package takes for its own clone."""

    def run(*words):
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *identity, *words], cwd=tmp_path, text=True).strip()

    pinned()  # cached while the pins can still be found
    monkeypatch.setattr(software, "ROOT", tmp_path)
    return run


def test_the_commit_is_that_of_the_clone_and_is_marked_once_the_code_is_edited(tmp_path, git):
    assert Software.running().commit is None
    git("init", "-q")
    git("commit", "--allow-empty", "-m", "first")
    (tmp_path / "README.md").touch()
    assert Software.running().commit == git("rev-parse", "HEAD")
    (tmp_path / "Snakefile").touch()
    assert Software.running().commit == git("rev-parse", "HEAD") + "-dirty"
    assert Software.running().faults() == ["code that is in no known commit"]


def test_the_versions_are_the_installed_ones():
    assert Software.running().versions["pandas"] == version("pandas")


def test_a_file_was_made_by_every_job_that_led_to_it_and_by_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Path("results/mine")
    for name, sources in {"a": [], "b": ["a"], "c": ["b"], "d": ["a"]}.items():
        monkeypatch.setattr(Software, "running", lambda name=name: replace(PINNED, commit=name))
        with receipt(name, run / f"logs/{name}.log", {"files": [run / s for s in sources]}, 0):
            write_text(run / name, name)
    assert [each.commit for each in Run(run).software([run / "c"])] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("used", "cause"),
    [
        (replace(PINNED, commit=f"{PINNED.commit}-dirty"), "in no known commit"),
        (None, "in no known commit"),
        (replace(PINNED, versions={"numpy": "1.0"}), "numpy 1.0, where 2"),
    ],
)
def test_nothing_is_published_that_other_code_or_libraries_had_a_part_in(tmp_path, used, cause):
    with pytest.raises(InputError, match=f"b.csv was made with .*{cause}"):
        Published(tmp_path).add({"a.csv": (b"1", [PINNED]), "b.csv": (b"2", [PINNED, used])})
    assert not list(tmp_path.iterdir())


def test_the_audit_finds_each_fault_of_a_published_folder(command, monkeypatch, git):
    def statuses():
        return {finding.path.name: finding.status for finding in Published(Path()).findings()}

    Published(Path()).add({name: (b"1", [PINNED]) for name in ("a", "b", "more/c")})
    assert "Made by bridgescore 1 at commit aaaaaaaaaa, with torch 2" in command("audit .").out
    Path("a").write_text("2")
    Path("b").rename("d")
    assert statuses() == {"a": "changed", "b": "missing", "c": "ok", "d": "unrecorded"}
    monkeypatch.setattr(software, "pinned", lambda: {"numpy": "9"})
    assert statuses()["c"] == "stale"
    assert "where 9 is pinned" in command("audit .", 1).out


def test_a_commit_that_was_rewritten_no_longer_vouches_for_a_file(tmp_path, git, monkeypatch):
    published = Published(tmp_path / "published")
    git("init", "-q")
    for name in ("kept", "rewritten"):
        git("commit", "--allow-empty", "-m", name)
        published.add({name: (b"1", [replace(PINNED, commit=git("rev-parse", "HEAD"))])})
    git("commit", "--allow-empty", "--amend", "-m", "reworded")
    assert [finding.status for finding in published.findings()] == ["ok", "unrecorded"]

    git("clone", "-q", "--depth=1", tmp_path.as_uri(), "shallow")
    monkeypatch.setattr(software, "ROOT", tmp_path / "shallow")
    assert [finding.status for finding in published.findings()] == ["ok", "ok"]


def test_our_own_published_results_pass_the_audit(command):
    assert "0 stale, 0 changed, 0 missing" in command(f"audit {ROOT}/results/published").out


def test_every_table_of_the_workflow_is_published():
    published = {path.stem for path in (ROOT / "results/published").rglob("*.md")}
    assert published == {table.name for table in TABLES}
