"""The SLURM profile, without SLURM. scripts/slurm-demo runs it on a real one."""

import re

import pytest
import yaml

from bridgescore.cli.run import snakemake_arguments
from bridgescore.registry.methods import METHODS
from bridgescore.registry.tables import BY_RULE
from samples import ROOT
from workflows import snakemake

FOLDER = ROOT / "workflow/profiles/slurm"
PROFILE = yaml.safe_load((FOLDER / "profile.yaml").read_text())
TEXT = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
RULES = dict(re.findall(r"^rule (\w+):\n((?:    .*\n|\n)*)", TEXT, re.M))
RULES["ood_tune_authors"] = RULES["ood_tune"]
GENERATED = {
    *BY_RULE,
    *(name for method in METHODS for name in (method.rule, method.training_rule)),
}


def test_it_names_real_rules_and_gives_a_gpu_to_each_that_runs_a_model():
    resources = PROFILE["set-resources"]
    assert {*resources, *PROFILE["groups"]} <= {*RULES, *GENERATED}
    assert set(PROFILE["group-components"]) <= set(PROFILE["groups"].values())
    with_gpu = {name for name, entry in resources.items() if entry.get("gpu") == 1}
    assert with_gpu == {name for name, body in RULES.items() if "--device" in body}
    assert set(PROFILE["set-threads"]) == {n for n, body in RULES.items() if "threads:" in body}
    assert "runtime" not in TEXT
    with_memory = {name for name, body in RULES.items() if "mem_mb" in body}
    assert with_memory == {name for name, entry in resources.items() if "mem_mb" not in entry}


@pytest.mark.slow
def test_each_embedding_shard_asks_for_a_gpu_and_downloads_stay_on_the_login_node(tmp_path):
    output = snakemake(tmp_path, "-n", "--profile", FOLDER, "--config", "embedding={shards: 3}")
    jobs = re.findall(r"^rule embed:\n(?:    .*\n)*", output, re.M)
    assert len(jobs) == 3
    assert all("gpu=1" in job and "slurm_partition=gpu" in job for job in jobs)
    local = {name for name, body in RULES.items() if "localrule: True" in body}
    assert local == {"download", "fetch_backbone", "fetch_filter_model"}
    assert "Group job" in output


@pytest.mark.slow
def test_the_paper_preset_asks_for_the_memory_that_its_weights_take(tmp_path):
    preset = ROOT / "workflow/presets/paper.yaml"
    output = snakemake(tmp_path, "reproduce", "-n", "--profile", FOLDER, "--configfile", preset)
    gigabytes = {"llama2-7b": 27, "llama3-3b": 13, "gpt2-xl": 6.3, "t5-3b": 11.4 + 6.3}  # float32
    checked = set()
    for job in re.findall(r"^rule \w+:\n(?:    .*\n)*", output, re.M):
        named = job.replace("baselines/mask_model", "t5-3b")
        for model in (model for model in gigabytes if model in named and "gpu=1" in job):
            assert int(re.search(r"mem_mb=(\d+)", job)[1]) > 1400 * gigabytes[model], job
            checked.add(model)
    assert checked == set(gigabytes)


def test_the_profile_goes_by_its_name(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert snakemake_arguments(["--profile", "slurm"])[-2:] == ["--profile", str(FOLDER)]
    assert snakemake_arguments(["--profile=slurm"])[-1] == f"--profile={FOLDER}"
    (tmp_path / "snakemake/slurm").mkdir(parents=True)
    assert snakemake_arguments(["--profile", "slurm"])[-1] == "slurm"
