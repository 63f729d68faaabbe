import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from bridgescore.errors import InputError
from bridgescore.plan import recovery
from bridgescore.store import artifacts, loading, records
from bridgescore.store.files import atomic, shard_name

RUN = Path("results/mine")
HOLD = (
    "import pathlib; from bridgescore.plan.recovery import release_locks;"
    "release_locks(pathlib.Path('results/mine')); print(flush=True); input()"
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lock(number, path):
    files = [Path(f".snakemake/locks/{number}.{kind}.lock") for kind in ("input", "output")]
    files[0].parent.mkdir(parents=True, exist_ok=True)
    files[0].write_text("corpus.txt\n")
    files[1].write_text(f"{path}\n")
    return files


def holder():
    process = subprocess.Popen(
        [sys.executable, "-c", HOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    process.stdout.readline()
    return process


def test_a_lock_goes_only_once_its_process_has():
    with holder() as first:
        ours, others = lock(0, RUN / "a.parquet"), lock(1, "results/mine2/a.parquet")
        holder().communicate(b"\n")
        assert all(map(Path.exists, ours))
        first.kill()
    holder().communicate(b"\n")
    assert not any(map(Path.exists, ours))
    assert all(map(Path.exists, others))


def test_a_lock_from_another_machine_stays():
    ours = lock(0, RUN / "a.parquet")
    Path(".snakemake/running").mkdir()
    Path(".snakemake/running/mine").write_text("elsewhere")
    for _ in range(2):
        holder().communicate(b"\n")
    assert all(map(Path.exists, ours))


def written():
    folder, table = RUN / "embeddings/corpus/backbone", pa.table({"a": range(100)})
    shards = [folder / shard_name(number, 2) for number in (1, 2)]
    for path in (*shards, RUN / "a.parquet"):
        artifacts.write_table(path, table, records.provenance("embeddings"))
    records.write_tensors(RUN / "b.safetensors", {"a": np.ones(99)}, records.provenance("encoder"))
    (folder / ".snakemake_timestamp").touch()
    assert recovery.damaged_outputs(RUN) == []
    return folder, shards


@pytest.mark.parametrize("size", [0, 20, -1])
def test_a_file_that_is_cut_short_is_found(size):
    folder, shards = written()
    for path in (shards[1], RUN / "a.parquet", RUN / "b.safetensors"):
        path.write_bytes(path.read_bytes()[:size])
    assert recovery.damaged_outputs(RUN) == [RUN / "a.parquet", RUN / "b.safetensors", folder]


@pytest.mark.parametrize("lost", [0, 1])
def test_a_folder_that_lacks_a_shard_is_never_read_as_whole(lost):
    folder, shards = written()
    shards[lost].unlink()
    assert recovery.damaged_outputs(RUN) == [folder]
    with pytest.raises(InputError, match="backbone: some of its shards are missing"):
        loading.shards(folder)


def test_only_old_scratch_files_are_swept():
    old, new, other = files = [Path(name) for name in (".a.part", ".b.part", "c.part")]
    for path in files:
        path.touch()
    for path in (old, other):
        os.utime(path, (0, 0))
    recovery.sweep(Path())
    assert set(Path().iterdir()) == {new, other}


def test_a_full_disk_names_the_file_and_keeps_the_old_one():
    Path("table.csv").write_text("old")
    with (
        pytest.raises(OSError, match=r"No space.*table\.csv"),
        atomic(Path("table.csv")) as scratch,
    ):
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, "Error writing bytes to file")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
