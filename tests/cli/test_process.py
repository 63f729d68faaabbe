"""The command as a process of its own: pipes, terminals, the hub, and a built wheel."""

import contextlib
import json
import os
import pty
import subprocess
import sys
import sysconfig
import threading
import venv
from pathlib import Path

import pytest

from samples import DOC, ROOT

COMMAND = [sys.executable, "-m", "bridgescore"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}
LINE = json.dumps({"text": DOC}) + "\n"


def run(*words, **options):
    options = {"env": ENVIRONMENT, "text": True, "capture_output": True} | options
    return subprocess.run(words, **options)


@pytest.mark.parametrize(
    "words", [["--help"], ["score", "--help"], ["ood", "fit", "--help"], ["run", "--help"]]
)
def test_help_imports_nothing_heavy(words):
    done = run(sys.executable, "-X", "importtime", *COMMAND[1:], *words)
    assert "usage: bridgescore" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"torch", "numpy", "snakemake"}


def peak_kilobytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.slow
def test_standard_input_streams_in_flat_memory_and_a_closed_pipe_ends_it_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    words = [*COMMAND, "score", "-", "--format", "jsonl", "--model", "e5"]
    with subprocess.Popen(words, env=ENVIRONMENT, text=True, **pipes) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.daemon = True
        watchdog.start()
        peaks = []
        padded = json.dumps({"text": DOC, "padding": "x" * 80_000}) + "\n"
        for count in (1, 400, 1300):  # each answered while the input is still open

            def feed(count=count):
                process.stdin.writelines(padded for _ in range(count))
                process.stdin.flush()

            threading.Thread(target=feed).start()
            assert all(json.loads(process.stdout.readline())["spm"] for _ in range(count))
            peaks.append(peak_kilobytes(process))
        assert peaks[2] - peaks[1] < 40_000  # of the 100,000 that passed
        process.stdout.close()
        process.stdin.write(LINE)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)
        watchdog.cancel()


def test_progress_shows_on_a_terminal_and_stays_out_of_the_results():
    reader, terminal = pty.openpty()
    options = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": terminal}
    done = run(*COMMAND, "score", "-", "--format", "jsonl", input='{"text": ""}\n', **options)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):
        while data := os.read(reader, 4096):
            shown += data
    assert b"1 documents: 0 sentences" in shown
    assert json.loads(done.stdout)["reason"].startswith("empty")


@pytest.mark.slow
def test_an_unreachable_hub_gets_a_message_that_says_what_to_do(tmp_path, host):
    host.close()
    nowhere = {"HF_ENDPOINT": host.address, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    done = run(*COMMAND, "score", "-", input=LINE, env=ENVIRONMENT | nowhere)
    assert (done.returncode, done.stdout) == (1, "")
    assert "hf download HuggingFaceTB/SmolLM2-135M --revision 93efa" in done.stderr
    assert "--backbone" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_the_wheel_scores_and_runs_the_pipeline_in_an_empty_directory(tmp_path):
    run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        "-d",
        tmp_path,
        cwd=ROOT,
        check=True,
    )
    venv.create(tmp_path / "env")
    python, work = tmp_path / "env/bin/python", tmp_path / "work"
    clean = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index"]
    run(*pip, *tmp_path.glob("*.whl"), check=True, env=clean)
    # The dependencies are borrowed. Their folder's own .pth files, and so this clone, are not.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    work.mkdir()

    def installed(*words, **options):
        done = run(python.with_name("bridgescore"), *words, cwd=work, env=clean, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    assert "<svg" in installed("explain", "-", "--format", "html", input=DOC)
    assert "rule card" in installed("run", "card", "-n")
    made = ["results/ood-demo/texts/sotu.parquet", "results/ood-demo/ood/rows/questions.parquet"]
    assert f"{packages}/bridgescore/pipeline" in installed("run", "ood-demo", *made)
    assert all((work / path).exists() for path in made)
    installed("run", "timing")
    installed("run", "timing", "--report", "report.html")
    assert "timing.png" in (work / "report.html").read_text()
