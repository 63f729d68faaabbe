"""Publish a part of a finished run, or run a benchmark and publish its table.

Nothing is published unless committed code and the pinned libraries made all of it.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from bridgescore.errors import InputError
from bridgescore.registry.tables import TABLES
from bridgescore.stages.figures import figures
from bridgescore.store.installation import ROOT, SHIPPED
from bridgescore.store.integrity import Run
from bridgescore.store.published import Published
from bridgescore.store.software import Software

PUBLISHED = ROOT / "results/published"


class Part(NamedTuple):
    preset: str
    files: Mapping[str, list[str]]  # patterns in the run, by the folder that they go to
    model: tuple[str, Path] | None = None  # its folder in the run, and the shipped one


def _tables(*data: str, target: str = "") -> list[str]:
    """Those that are made from these kinds of data, or for this target."""
    names = [table.name for table in TABLES if table.data in data or table.target == target]
    return [f"tables/{name}.{kind}" for name in names for kind in ("csv", "md")]


_SHOWN = "scheme", "covariances", "windows", "length", "trajectories"
PARTS = {
    "local": Part(
        "local",
        {
            "": [
                *_tables("within", "trained", "across", "answers", "domains"),
                "tables/timing.csv",
            ],
            "summary": ["summary/[!o]*", "summary/overlap.csv"],
            "figures": ["figures/*.png"]
            + [f"figures/wikisection/gpt2/{name}.png" for name in _SHOWN],
        },
    ),
    "language-models": Part("local", {"": _tables("trained-sample", "answers-sample", "timed")}),
    "ood": Part(
        "local",
        {
            "": _tables("ood", "ood-wordings"),
            "summary": ["summary/ood-*"],
            "figures": ["figures/ood/*/*.png"],
        },
    ),
    "ood-tasks": Part("ood-tasks", {"": _tables("ood-tasks")}),
    "hc3": Part("hc3", {"hc3": _tables("answers")}),
    "default": Part(
        "default", {"default": _tables("causal")}, ("causal/model", SHIPPED["default"])
    ),
    "findings": Part("default", {"default": _tables("findings")}),
    "fast": Part("default", {"fast": _tables(target="fast")}, ("fast/model", SHIPPED["fast"])),
    # The shipped e5 stays the first release's, so that its users' scores stay the same.
    "general": Part(
        "general", {"general": [*_tables(target="coherence"), "figures/calibration.png"]}
    ),
}


def publish_run(part: Part, folder: Path) -> None:
    run, published = Run(folder), Published(PUBLISHED)
    sound = {finding.path for finding in run.findings() if finding.status == "ok"}
    files = {}
    for place, patterns in part.files.items():
        for pattern in patterns:
            paths = sorted(folder.glob(pattern))
            if not paths or not sound.issuperset(paths):
                raise InputError(f"{folder / pattern} is missing, or fails `bridgescore audit`")
            for path in paths:
                content = path.read_bytes()
                if path.name == "excluded.csv":
                    # Where the corpora lay is the publisher's own business.
                    content = re.sub(rb'(?<=[,"])/[^",]*/([^/",]+/[^/",]+)', rb"DIR/\1", content)
                files[Path(place, path.name).as_posix()] = content, run.software([path])
    published.add(files)
    if part.model:
        for path in (folder / part.model[0]).glob("*"):  # none, if the run only made the tables
            shutil.copy(path, part.model[1])


def draw_for_readme(folder: Path) -> None:
    """The trajectories of one encoder."""
    run, model = Path("results", folder.resolve().name), "gpt2/linear/seed0"
    with chdir(folder / "../.."), tempfile.TemporaryDirectory() as scratch:
        figures(
            scores=[run / f"scores/wikisection/{model}.parquet"],
            trajectories=[run / f"trajectories/wikisection/{model}.parquet"],
            permutations=[run / "permutations/wikisection/seed0.parquet"],
            covariances=[run / f"models/{model}/covariance.parquet"],
            curves=[run / f"models/{model}/curves.parquet"],
            settings={"domains": {"wikisection": "wikisection"}, "note": ""},
            out=Path(scratch),
        )
        shutil.copy(Path(scratch, "wikisection/gpt2/trajectories.png"), ROOT / "docs")


def publish_benchmark(name: str, arguments: list[str]) -> None:
    software = Software.running()
    if faults := software.faults():
        raise InputError(f"the benchmark would run with {' and '.join(faults)}")
    script = ROOT / f"benchmarks/{name.replace('-', '_')}.py"
    done = subprocess.run([sys.executable, script, *arguments], stdout=subprocess.PIPE)
    if done.returncode:
        raise InputError(f"{script} failed, so nothing is published")
    file = "figures/cost.png" if name == "cost" else f"{name}.csv"
    Published(PUBLISHED).add({file: (done.stdout, [software])})


def main() -> None:
    parser = argparse.ArgumentParser("scripts/publish", description=__doc__)
    commands = parser.add_subparsers(dest="part", required=True)
    for name, part in PARTS.items():
        command = commands.add_parser(name, help=f"from a run of the preset {part.preset}")
        command.add_argument("run", nargs="?", type=Path, default=ROOT / "results" / part.preset)
    command = commands.add_parser("benchmark", help="such as: benchmark scoring --rounds 2")
    command.add_argument("name")
    command.add_argument("arguments", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    try:
        if arguments.part == "benchmark":
            publish_benchmark(arguments.name, arguments.arguments)
        else:
            if arguments.part == "default" and (arguments.run / "causal/model").exists():
                publish_run(PARTS["findings"], arguments.run)  # the model brings a new classifier
            publish_run(PARTS[arguments.part], arguments.run)
        if arguments.part == "local":
            draw_for_readme(arguments.run)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
