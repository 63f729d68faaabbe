"""Under --use-conda, a stage has only the libraries that its environment lists."""

import re
import subprocess
import sys

import grimp
import pytest
import yaml

from samples import ROOT

STAGES = sorted(ROOT.glob("workflow/bridgescore/stages/*.py"))
PACKAGES = {"charset_normalizer": "charset-normalizer", "markdown_it": "markdown-it-py"}
PACKAGES |= {"mdit_py_plugins": "mdit-py-plugins", "sklearn": "scikit-learn", "yaml": "pyyaml"}


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(
        "bridgescore",
        include_external_packages=True,
        cache_dir=None,
        exclude_type_checking_imports=True,
    )


def lacking(modules, environment):
    listed = re.findall(r"- ([\w-]+)", (ROOT / f"envs/{environment}.yaml").read_text())
    libraries = {name for name in modules if not name.startswith("bridgescore")}
    return {PACKAGES.get(name, name) for name in libraries - sys.stdlib_module_names} - set(listed)


def test_the_main_environment_lacks_only_the_parser_and_what_the_adapters_need(graph):
    assert lacking(graph.modules, "bridgescore") == {"spacy", "datasets", "datatrove", "evaluate"}


def test_the_parsers_environment_has_what_its_stage_imports(graph):
    entry_points = "bridgescore.stages.__main__", "bridgescore.stages.parse"
    modules = set().union(*map(graph.find_upstream_modules, entry_points))
    # These two are imported on use, and only by the stages that score or take a device.
    assert lacking(modules, "parser") == {"threadpoolctl", "torch"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("envs/*.yaml")), ids=lambda path: path.stem)
def test_conda_installs_the_versions_that_pip_does(path):
    *own, libraries = yaml.safe_load(path.read_text())["dependencies"]
    assert own == ["python=3.11", "pip"]
    assert set(libraries["pip"]) < set((ROOT / "envs/constraints.txt").read_text().splitlines())


def test_no_two_stages_have_one_name():
    names = [
        name for path in STAGES for name in re.findall(r"^def ([a-z]\w+)", path.read_text(), re.M)
    ]
    assert len(names) == len(set(names)) > 40


@pytest.mark.slow
def test_only_the_stages_that_always_run_a_model_import_torch():
    modules = [f"bridgescore.stages.{path.stem}" for path in STAGES if path.stem != "ood_models"]
    program = f"import sys, {', '.join(modules)}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
