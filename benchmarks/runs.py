"""What the benchmarks share: running the pipeline in a folder, and rows in the long form."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import yaml

from bridgescore.plan.config import Config

ROOT = Path(__file__).resolve().parents[1]
HEADER = "corpus,task,method,metric,value,low,high,n,paper"


def command(folder: Path, config: Config, cores: int, *words: str) -> list[str]:
    """To be run in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "run.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return [sys.executable, "-m", "bridgescore", "run", "run.yaml", *words, "--cores", str(cores)]


def timed(folder: Path, config: Config, cores: int, *words: str) -> float:
    """Seconds. A run that fails ends the benchmark."""
    line = command(folder, config, cores, *words)
    start = time.perf_counter()
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def receipts(folder: Path) -> dict[str, dict[str, Any]]:
    """Of each job of the only run in a folder, by its log's name."""
    (logs,) = (path for path in folder.glob("results/*/logs") if path.parent.name != "cache")
    return {
        path.relative_to(logs).with_suffix("").as_posix(): json.loads(path.read_text("utf-8"))
        for path in sorted(logs.rglob("*.json"))
    }


def row(*names: str, value: float, n: int, span: tuple[float, float] | None = None) -> str:
    """`names` are the corpus, task, method and metric."""
    limits = [f"{limit:.6g}" for limit in span] if span else ["", ""]
    return ",".join([*names, f"{value:.6g}", *limits, str(n), ""])
