"""A job that holds a GPU never uses the CPU in silence."""

import pytest

from bridgescore.backbone import devices
from bridgescore.stages.__main__ import log, main


@pytest.fixture(autouse=True)
def without_cuda(monkeypatch):
    monkeypatch.setattr(devices, "_has_cuda", lambda: False)
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    devices._warn_of_idle_gpu.cache_clear()


@pytest.mark.parametrize(("gpus", "warnings"), [("0", 0), ("1", 1)])
def test_the_library_warns_once(monkeypatch, caplog, gpus, warnings):
    monkeypatch.setenv("SLURM_GPUS_ON_NODE", gpus)
    assert [devices.chosen_device(name) for name in ("auto", "cpu")] == ["cpu", "cpu"]
    assert caplog.text.count("the model runs on the CPU") == warnings


@pytest.mark.parametrize(("device", "refused"), [("auto", True), ("cpu", False)])
def test_a_stage_stops_unless_the_cpu_was_asked_for(monkeypatch, tmp_path, device, refused):
    monkeypatch.setenv("SLURM_GPUS_ON_NODE", "1")
    monkeypatch.setattr("bridgescore.stages.__main__.limit_threads", lambda: None)
    flags = f"--log {tmp_path}/log --out o --passages p --backbone b --settings {{}}"
    assert main("causal_read", *flags.split(), "--device", device) == 1
    assert ("SLURM gave this job a GPU, but torch" in (tmp_path / "log").read_text()) == refused
