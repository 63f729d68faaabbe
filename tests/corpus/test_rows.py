"""Rows as public dumps and chat logs have them."""

import json
import struct

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from bridgescore.corpus.readers import read
from bridgescore.corpus.source import ReadOptions
from bridgescore.errors import InputError
from samples import DOC

LINE = json.dumps({"text": DOC}) + "\n"
FRAME = pd.DataFrame({"id": [7, 8, 9], "text": [DOC] * 3})


def bodies(documents):
    return [text.problem or text.text for text in documents]


def test_a_dotted_name_leads_into_a_row_unless_a_field_has_it_whole(texts):
    rows = [{"Doc": {"text": "a", "n": [1, 2]}}, {"doc.text": "b"}, {"doc": None}]
    documents = texts("a.json", json.dumps(rows), text_field="doc.text", id_field="doc.n.-1")
    assert (bodies(documents), documents[0].id) == (["a", "b", ""], 2)
    with pytest.raises(InputError, match=r"among 'Doc\.text', 'Doc\.n'"):
        texts("a.json", json.dumps(rows[:1] * 2))


TURNS = [("system", "Be brief."), ("user", "Why?"), ("assistant", "So."), ("assistant", "Thus.")]
MESSAGES = [{"role": role, "content": content} for role, content in TURNS]
SPEAKERS = {"system": "system", "user": "human", "assistant": "gpt"}
CHATS = {
    "messages.jsonl": json.dumps({"messages": MESSAGES}),
    "sharegpt.json": json.dumps(
        [{"conversations": [{"from": SPEAKERS[role], "value": said} for role, said in TURNS]}]
    ),
    "parts.jsonl": json.dumps(
        {
            "log": [
                {"role": role, "content": [{"type": "image"}, {"type": "text", "text": said}]}
                for role, said in TURNS
            ]
        }
    ),
    "cell.csv": pd.DataFrame({"messages": [json.dumps(MESSAGES)]}).to_csv(),
    "python.csv": pd.DataFrame({"messages": [MESSAGES]}).to_csv(),
    "column.parquet": pd.DataFrame({"messages": [MESSAGES]}).to_parquet(),
}


@pytest.mark.parametrize("name", CHATS)
def test_a_chat_is_the_assistants_turns_or_the_users_prompts(texts, name):
    assert bodies(texts(name, CHATS[name])) == ["So.\n\nThus."]
    assert bodies(texts(name, CHATS[name], prompts=True)) == ["Why?"]


def test_a_line_may_be_a_bare_list_of_turns(texts):
    assert bodies(texts("a.jsonl", f"{json.dumps(MESSAGES)}\n" * 2)) == ["So.\n\nThus."] * 2


TABLES = {
    "lists.json": json.dumps(FRAME.to_dict("list")),
    **{f"{way}.json": FRAME.to_json(orient=way) for way in ("columns", "index", "split", "table")},
    "tabs.txt": FRAME.to_csv(sep="\t", index=False),
    "records.txt": FRAME.to_json(orient="records", lines=True),
    "titled.csv": "Story, draft two\n" + FRAME.to_csv(index=False),
    "counted.csv": FRAME.rename(columns={"text": "body"}).assign(sentences=4).to_csv(),
    "indexed.parquet": FRAME[["text"]].set_index(pd.RangeIndex(7, 10, name="id")).to_parquet(),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_in_any_layout_has_its_rows_and_ids(texts, name):
    assert [(int(t.id), t.text) for t in texts(name, TABLES[name])] == [
        (7, DOC),
        (8, DOC),
        (9, DOC),
    ]


def test_one_record_of_sentences_is_no_table(texts):
    record = {"sentences": ["One.", "Two."], "labels": [0, 1]}
    assert bodies(texts("a.json", json.dumps(record))) == ["One.\nTwo."]


def test_an_empty_text_in_a_table_of_one_column_is_a_row(texts):
    assert bodies(texts("a.csv", f'text\n{DOC}\n""\n\n{DOC}\n')) == [DOC, "", DOC]


def test_two_columns_of_one_name_keep_both_values(texts):
    (text,) = texts("a.csv", "tag,tag,text\na,b,c\n", keep=["*"])
    assert text.kept == {"tag": "a", "tag.1": "b", "text": "c"}


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [("a.jsonl", LINE, 2), ("a.csv", f"id,text\n1,{DOC}\n2,{DOC[:55]}", 3)],
)
def test_the_zeros_of_a_crashed_writer_are_an_unreadable_row(texts, name, content, line):
    whole, cut = texts(name, content + "\0" * 4096)
    assert whole.text == DOC
    assert f"{name}, line {line}: it ends in NUL bytes" in cut.problem


def test_zstd_may_have_a_long_window_or_start_with_a_skippable_frame(texts):
    line = LINE.encode()
    # One raw block, under a header that asks for a window of 2 GB.
    long = b"\x28\xb5\x2f\xfd\x00\xa8" + (len(line) << 3 | 1).to_bytes(3, "little") + line
    skipping = struct.pack("<III", 0x184D2A50, 4, len(long)) + long
    assert bodies(texts("a.jsonl.zstd", long) + texts("a.jsonl.zst", skipping)) == [DOC, DOC]


def test_a_value_that_python_lacks_costs_no_row(tmp_path):
    table = pa.table({"text": [DOC], "until": pa.array([3_000_000], pa.date32())})
    pq.write_table(table, tmp_path / "a.parquet")
    (text,) = read(tmp_path / "a.parquet", ReadOptions(keep=["until"]))
    assert (text.text, text.kept) == (DOC, {"until": "10183-09-21"})


@pytest.mark.parametrize("indent", [None, 1])
def test_a_wrapper_past_the_limit_is_blamed(texts, indent):
    content = json.dumps({"data": [{"text": DOC}] * 200}, indent=indent)
    with pytest.raises(InputError, match=r"wrapper .* JSON lines"):
        texts("a.json", content, max_characters=1000)


def test_a_text_past_the_limit_is_not_read_to_its_end(tmp_path):
    with xopen(tmp_path / "a.txt.gz", "wb", threads=0) as file:
        file.write(b"word " * 2_000_000)
    (tmp_path / "a.txt.gz").write_bytes((tmp_path / "a.txt.gz").read_bytes()[:-9])
    (text,) = read(tmp_path / "a.txt.gz", ReadOptions(max_characters=1000))
    assert "too long" in text.problem  # and not "cut short"
