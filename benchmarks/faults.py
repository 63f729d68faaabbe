"""Break a small run in every way listed in docs/cluster.md, run it again, and compare the tables.

CSV in the long form goes to standard output. It exits 1 if a table differs or finished work is
done again. Filling a disk mounts a tmpfs, and so needs root; without it, that is left out.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import yaml

from bridgescore.plan.config import Config
from runs import HEADER, ROOT, command, receipts, row, timed

_DEMO = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
_CONFIG: Config = {
    # More than one shard of sentences, through one layer.
    "corpora": {
        "sotu": _DEMO["corpora"]["sotu"]
        | {"passages": {"shortest": 12, "longest": 32, "per_text": 1}}
    },
    "backbones": {"minilm": _DEMO["backbones"]["minilm"] | {"layer": 1}},
    "encoders": {"cl": {"kind": "cl", "epochs": 3}},
    "resamples": 100,
}
_RUN, _CACHE = Path("results/demo"), Path("results/cache/embeddings")

Outcome = tuple[str, Path, dict[str, int]]  # a fault, its run, and counts that must be 0


def started(folder: Path, config: Config, *words: str) -> "subprocess.Popen[bytes]":
    line, quiet = command(folder, config, 2, *words), subprocess.DEVNULL
    return subprocess.Popen(line, cwd=folder, stdout=quiet, stderr=quiet, start_new_session=True)


def kill_when(process: "subprocess.Popen[bytes]", ready: Callable[[], bool]) -> None:
    """Snakemake and all of its jobs, with no chance to clean up."""
    while not ready():
        if process.poll() is not None:
            sys.exit("a run ended before it could be killed")
        time.sleep(0.002)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def stamps(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in (folder / _CACHE).glob("*/*.parquet")}


def finished(folder: Path) -> dict[Path, int]:
    """The cache's shards, and the receipts of jobs that Snakemake has seen end."""
    logs = [log.read_text("utf-8") for log in (folder / ".snakemake/log").glob("*.log")]
    ended = {}
    for text in logs:
        for job in text.split("localrule ")[1:]:
            fields = dict(line.strip().partition(": ")[::2] for line in job.splitlines()[1:6])
            if "log" in fields and f"Finished jobid: {fields['jobid']} " in text:
                receipt = (folder / fields["log"]).with_suffix(".json")
                ended[receipt] = receipt.stat().st_mtime_ns
    return ended | stamps(folder)


def changed(before: dict[Path, int]) -> int:
    return sum(not path.exists() or path.stat().st_mtime_ns != was for path, was in before.items())


def kills(top: Path) -> Iterator[Outcome]:
    """One run, killed once within each stage, and in the embedding after its first shard too."""
    folder, redone, done = top / "kills", 0, set[str]()
    stages = {receipt["parameters"]["stage"] for receipt in receipts(top / "whole").values()}

    def running() -> bool:
        """A job has opened its log, and has left no receipt yet."""
        for log in (folder / _RUN / "logs").rglob("*.log"):
            words = log.read_text("utf-8").split()
            stage = words[3] if len(words) > 3 else None
            fresh = log.stat().st_mtime > start and not log.with_suffix(".json").exists()
            if fresh and stage in stages - done and (stage != "embed" or stamps(folder)):
                done.add(str(stage))
                return True
        return False

    while stages - done:
        before, start = finished(folder), time.time()
        kill_when(started(folder, _CONFIG), running)
        redone += changed(before)
    before = finished(folder)
    if len(before) < len(stages):
        sys.exit("Snakemake's logs do not tell which jobs had ended")
    timed(folder, _CONFIG, 2)
    yield f"killed in each of {len(done)} stages", folder, {"redone": redone + changed(before)}


def truncation(top: Path) -> Iterator[Outcome]:
    """A shard of the cache and one of the run are cut in half, and the scores deleted."""
    folder = shutil.copytree(top / "whole", top / "cut")
    kept = stamps(folder)
    lost = min(kept, key=lambda path: path.stat().st_size)
    del kept[lost]
    for path in (lost, min((folder / _RUN).glob("embeddings/*/*/*.parquet"))):
        os.truncate(path, path.stat().st_size // 2)
    for name in ("scores", "metrics", "tables"):
        shutil.rmtree(folder / _RUN / name)
    timed(folder, _CONFIG, 2)
    yield "truncated shards", folder, {"redone": changed(kept)}


def full_disk(top: Path) -> Iterator[Outcome]:
    """It fills while the sentences, the cache and then the run's embeddings are written."""
    disk = top / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk]).returncode:
        print("no tmpfs could be mounted, so no disk is filled", file=sys.stderr)
        return
    try:
        counts = {"redone": 0, "unexplained": 0}
        for megabytes in (6, 16, 30, 500):
            subprocess.run(["mount", "-o", f"remount,size={megabytes}m", disk], check=True)
            before, line = stamps(disk), command(disk, _CONFIG, 2)
            done = subprocess.run(line, cwd=disk, capture_output=True, text=True)
            full = "No space left on device" in done.stderr
            counts["unexplained"] += bool(done.returncode) != full or full != (megabytes < 500)
            counts["redone"] += changed(before)
        yield "full disk", shutil.copytree(disk, top / "filled"), counts
    finally:
        subprocess.run(["umount", disk], check=True)


def rivals(top: Path) -> Iterator[Outcome]:
    """Two runs at once on one cache, with one core each and with other shards."""
    folders = [top / "one shard", top / "three shards"]
    config = _CONFIG | {"cache_dir": str(top / "shared")}
    processes = [
        subprocess.Popen(
            command(folder, config | {"embedding": {"shards": shards}}, 1, "--quiet", "all"),
            cwd=folder,
            stdout=subprocess.DEVNULL,
        )
        for folder, shards in zip(folders, (1, 3), strict=True)
    ]
    statuses = [process.wait() for process in processes]
    for folder, status in zip(folders, statuses, strict=True):
        yield f"two runs on one cache: {folder.name}", folder, {"failed": int(status != 0)}


def figures(folder: Path) -> pd.DataFrame:
    tables = map(pd.read_csv, sorted((folder / _RUN).glob("tables/*.csv")))
    return pd.concat(tables, ignore_index=True)[["value", "low", "high"]]


def audit_faults(folder: Path) -> int:
    line = [sys.executable, "-m", "bridgescore", "audit", str(_RUN), "--format", "jsonl"]
    printed = subprocess.run(line, cwd=folder, capture_output=True, text=True).stdout
    return (
        sum(json.loads(finding)["status"] != "ok" for finding in printed.splitlines())
        if printed
        else 1
    )


def main() -> int:
    drills = {drill.__name__: drill for drill in (kills, truncation, full_disk, rivals)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=drills)
    wanted, failed = parser.parse_args().only or drills, False
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        timed(top / "whole", _CONFIG, 2)
        expected = figures(top / "whole")
        print(HEADER)
        for fault, folder, counts in (outcome for name in wanted for outcome in drills[name](top)):
            differences = (figures(folder) - expected).abs().to_numpy()
            measures = counts | {
                "audit": audit_faults(folder),
                "table_difference": differences.max(),
            }
            for metric, value in measures.items():
                print(
                    row("sotu", fault, "pipeline", metric, value=value, n=len(expected)), flush=True
                )
            failed |= any(measures.values())
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
