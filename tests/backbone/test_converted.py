"""A model is converted once, whatever else runs and whatever happens to its files."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bridgescore.backbone import graph
from bridgescore.backbone.converted import VARIABLE, Conversion, converted
from bridgescore.backbone.runtime import Compiled, openvino, ops


@pytest.fixture
def conversions(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "cache"))
    return []


def scaled(factor, conversions):
    """What the graph with that key makes of 1."""

    def convert():
        conversions.append(factor)
        time.sleep(0.1)
        rows = ops.parameter([1, 1], np.float32)
        return Conversion(openvino.Model([graph.product(rows, [[factor]])], [rows]), {"by": factor})

    conversion = converted("toy", factor, convert)
    assert conversion.details == {"by": factor}
    return Compiled(conversion.graph, "float32")(np.ones((1, 1), np.float32))[0].item()


def test_of_many_at_once_only_one_converts_and_each_key_has_its_own(conversions):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda n: scaled(n, conversions), [2, 3] * 3)) == [2, 3] * 3
    assert sorted(conversions) == [2, 3]


@pytest.mark.parametrize("file", ["graph.xml", "graph.bin", "details.json"])
def test_an_entry_that_is_cut_short_is_made_again(conversions, tmp_path, file):
    scaled(2, conversions)
    (path,) = tmp_path.glob(f"cache/*/{file}")
    path.write_bytes(path.read_bytes()[:2])
    assert [scaled(2, conversions), scaled(2, conversions)] == conversions == [2, 2]


def test_without_a_cache_it_warns_and_works(conversions, tmp_path, monkeypatch):
    warnings = []
    monkeypatch.setattr("bridgescore.backbone.converted.log.warning", lambda *w: warnings.append(w))
    (tmp_path / "cache").touch()
    assert (scaled(2, conversions), conversions, warnings[0][-1]) == (2, [2], VARIABLE)


def test_openvinos_usage_reports_are_not_even_imported():
    program = "import sys, bridgescore.backbone.runtime; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "openvino.opset15" in modules
    assert "telemetry" not in modules
