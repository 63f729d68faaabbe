"""Run Snakemake as a user would."""

import os
import re
import subprocess
import sys
import tarfile

import preloaded
from samples import RELEASE, ROOT


def snakemake(folder, *arguments, ok=True, **environment):
    command = [sys.executable, "-m", "snakemake", *arguments]
    command += ["--snakefile", ROOT / "Snakefile", "--directory", folder]
    if "--report" not in arguments:
        command += ["--cores", "2"]
    if (folder / "run.yaml").exists():
        command += ["--configfile", folder / "run.yaml"]
    if "-n" not in arguments:
        environment |= preloaded.started(**environment)
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    output = done.stdout + done.stderr
    assert (done.returncode == 0) == ok, output
    assert "Traceback" not in output, output
    return output


def planned(folder, *arguments):
    return set(re.findall(r"^(?:local)?rule (\w+):", snakemake(folder, "-n", *arguments), re.M))


def released_run(folder):
    """Unpack a small run of the last release, with its corpus, configuration and cache."""
    with tarfile.open(RELEASE / "run.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "results/old"
