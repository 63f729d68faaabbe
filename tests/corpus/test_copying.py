"""A copy of a file without its second row is that file, less the row."""

import io
import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from bridgescore.corpus import copying
from bridgescore.corpus.entries import single_file
from bridgescore.corpus.source import ReadOptions
from documents import docx, paragraph


@pytest.fixture
def copied(tmp_path):
    def copy(name, content, kept=(True, False, True), **options):
        (tmp_path / name).write_bytes(content)
        out = io.BytesIO()
        copying.copy(single_file(tmp_path / name), ReadOptions(**options), kept, out)
        return out.getvalue()

    return copy


# What stands between two carets is dropped.
FILES = {
    "numbers.jsonl": '{"a":12345678901234567890.5, "b": 1e400,"text":"\\u00e9"}\r\n^{"text":"b"}\n^'
    '\n{"text": "é", "a": 1, "a": 2}',
    "broken.jsonl": '{"text": "a"}\n^{"text": "cut\n^{"text": "c"}\n',
    "twice.csv": 'Export\n\ntag;tag;text\r\na;b;"Café"\r\n^c;d;"Two\r\nlines"\r\n^007;1.50;x\r\n',
    "tabs.tsv": 'id\ttext\n1\t"Go," he said.\n^2\tNo.\n^3\tYes.',
    "mac.csv": "id,text\r1,a\r^2,b\r^3,c\r",
    "table.txt": "id\ttext\n1\ta\n^2\tb\n^3\tc\n",
    "array.json": '[\n {"text": "é",\n  "n": 1.10},\n ^{"text": "b"},\n ^{"text": "c"}\n]\n',
    "line.json": '[{"text":"a"},^{"text":"b"},^{"text":"c"}]',
    "strings.json": '["a", ^"b", ^"c"]',
    "wrapped.json": '{"version": 1.0, "data": [{"text": "a"}, ^{"text": "b"}, ^{"text": "c"}]}',
    "columns.json": '{"id": [1, ^2, ^3], "text": ["a", ^"b", ^"c"]}',
    "pandas.json": '{"id":{"0":1,^"1":2,^"2":3},"text":{"0":"a",^"1":"b",^"2":"c"}}',
    "index.json": '{"x":{"text":"a"},^"y":{"text":"b"},^"z":{"text":"c"}}',
    "split.json": '{"columns":["text"],"index":[0,^1,^2],"data":[["a"],^["b"],^["c"]]}',
    "spread.json": '{\n "text": "a"\n}\n^{\n "text": "b"\n}\n^{\n "text": "c"\n}\n',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_kept_rows_are_as_they_were_read(copied, name, encoding):
    parts = FILES[name].split("^")
    assert copied(name, "".join(parts).encode(encoding)) == "".join(parts[::2]).encode(encoding)


def test_a_file_with_no_kept_row_is_still_of_its_format(copied):
    nothing = [False, False]
    assert copied("a.csv", b"id,text\n1,a\n2,b\n", nothing) == b"id,text\n"
    assert json.loads(copied("a.json", b'[{"text": "a"}, {"text": "b"}]', nothing)) == []


def test_lines_and_whole_documents(copied):
    assert copied("a.txt", b"One.\r\n\nTwo\rstill.", format="lines") == b"One.\r\nTwo\rstill."
    word = docx(paragraph("One."))
    assert (copied("a.docx", word, [True]), copied("a.docx", word, [False])) == (word, b"")


@pytest.mark.parametrize("compression", ["zstd", "gzip", "lz4", "brotli", None])
@pytest.mark.parametrize(
    "index", [pd.RangeIndex(100, 103, name="id"), pd.RangeIndex(9, 0, -3), pd.Index([*"xyz"])]
)
def test_parquet_keeps_its_index_types_and_compression(copied, index, compression):
    frame = pd.DataFrame({"text": [*"abc"], "kind": pd.Categorical([*"uvu"])}, index)
    files = [frame.to_parquet(compression=compression)]
    files = [io.BytesIO(content) for content in (*files, copied("a.parquet", *files))]
    pd.testing.assert_frame_equal(
        pd.read_parquet(files[1]), frame.iloc[[0, 2]], check_categorical=False
    )
    before, after = (pq.read_metadata(file).row_group(0).column(0).compression for file in files)
    assert after == before
