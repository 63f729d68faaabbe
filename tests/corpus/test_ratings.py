import re

import pandas as pd
import pytest

from bridgescore.errors import InputError
from bridgescore.stages.corpus import read


def texts(tmp_path, name, content, **keys):
    (tmp_path / name).write_text(content)
    source = {"path": str(tmp_path / name), "rating_field": "grade"} | keys
    read(settings={"sources": [source]}, out=tmp_path / "texts.parquet")
    return pd.read_parquet(tmp_path / "texts.parquet")


def test_a_skipped_row_needs_no_rating_and_keeps_its_place_in_the_cycle(tmp_path):
    content = "text,by,grade\nA.,ann,\nB.,bot, 2.5\nC.,bot,-1\nD.,bot,4\n"
    stored = texts(tmp_path, "a.csv", content, skip={"by": "ann"}, group_cycle=2)
    assert stored[["text", "group", "rating"]].values.tolist() == [
        ["B.", "1", 2.5],
        ["C.", "0", -1],
        ["D.", "1", 4],
    ]


@pytest.mark.parametrize(
    ("value", "shown"),
    [('"good"', "'good'"), ("null", "nothing"), ('"inf"', "'inf'"), ("[1, 2]", "'[1, 2]'")],
)
def test_a_rating_that_is_no_number_is_refused_with_its_place(tmp_path, value, shown):
    content = f'{{"text": "A.", "grade": 3}}\n{{"text": "B.", "grade": {value}}}\n'
    message = f"a.jsonl, line 2: the rating 'grade' must be a number, and is {shown}"
    with pytest.raises(InputError, match=re.escape(message)):
        texts(tmp_path, "a.jsonl", content)


@pytest.mark.parametrize("keys", [{"rating_field": "mark"}, {"skip": {"mark": "1"}}])
def test_a_field_that_the_file_lacks_is_named(tmp_path, keys):
    with pytest.raises(InputError, match=r"a\.csv.*'mark'"):
        texts(tmp_path, "a.csv", "text,grade\nA.,1\n", **keys)
