import hashlib

import pandas as pd
import pytest

from bridgescore.errors import InputError
from bridgescore.store import artifacts, records
from bridgescore.store.files import atomic

FRAME = pd.DataFrame({"a": [1, 2]})


def test_an_artifact_opens_in_pandas_and_records_its_inputs(tmp_path):
    source, path = tmp_path / "in.txt", tmp_path / "out.parquet"
    source.write_bytes(b"text")
    artifacts.write_table(path, FRAME, records.provenance("scores", [source], seed=4))
    assert pd.read_parquet(path).equals(FRAME)
    record = artifacts.read_record(path, "scores")
    assert record["inputs"] == {str(source): hashlib.sha256(b"text").hexdigest()}
    assert (record["format_version"], record["parameters"]) == (1, {"seed": 4})


def test_another_kind_or_a_later_version_is_refused(tmp_path):
    path = tmp_path / "out.parquet"
    artifacts.write_table(path, FRAME, records.provenance("scores") | {"format_version": 99})
    with pytest.raises(InputError, match=r"version 99.*upgrade"):
        artifacts.read_frame(path, "scores")
    with pytest.raises(InputError, match="not a bridgescore 'texts' file"):
        artifacts.read_frame(path, "texts")


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), atomic(path) as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
