import json

import pandas as pd
import pytest

from bridgescore.corpus.datasets import questions as splitting
from bridgescore.errors import InputError
from bridgescore.stages.ood_questions import ood_questions
from samples import questions

INSIDE = questions("arithmetic")


def split(sets, by="rows", sample=None):
    rows = [
        {"set": name, "shift": name, "row": row, "question": question}
        for name, asked in sets.items()
        for row, question in enumerate(asked)
    ]
    return splitting.split(pd.DataFrame(rows), by, sample)


def test_the_first_sixty_rows_of_each_hundred_train_and_the_rest_are_halved():
    table = split({"in": [f"What is {n} and {n}?" for n in range(200)]})
    assert list(table.row[table.split == "train"]) == [*range(60), *range(100, 160)]
    assert (table.split == "validation").sum() == (table.split == "test").sum() == 40
    held, scrambled = (table.question[table.split == part] for part in ("validation", "scrambled"))
    assert [sorted(q.split()) for q in held] == [sorted(q.split()) for q in scrambled]
    assert sum(held.to_numpy() != scrambled.to_numpy()) > 35


def test_a_repeat_is_left_out_of_training_and_of_the_later_set():
    reworded = INSIDE[70].upper().replace("?", " then ?")
    near = [INSIDE[5], "Add 3 and 4.", "Add 3 and 5."]
    table = split({"near": near, "in": [reworded, *INSIDE[1:]], "far": ["add 3  and 4"]})
    left_out = table[table.split == "repeat"]
    assert left_out[["set", "row", "repeats"]].to_numpy().tolist() == [
        ["near", 0, "in:5"],
        ["in", 0, "in:70"],
        ["far", 0, "near:1"],
    ]


def test_by_wordings_no_template_is_in_two_splits():
    table = split({"in": INSIDE}, by="wordings").query("split != 'scrambled'")
    templates = table.question.str.replace(r"\d", "", regex=True)
    assert table.groupby(templates)[["split", "group"]].nunique().max().tolist() == [1, 1]
    assert table.split.value_counts().to_dict() == {"train": 60, "validation": 20, "test": 20}


def test_a_task_keeps_each_group_or_wording_in_one_split_and_validates_on_shifted_sets_too():
    rows = [{"set": "sums", "shift": "near", "question": q, "group": None} for q in INSIDE]
    rows += [
        {"set": "own", "shift": "in", "question": f"Is {n} prime?", "group": f"book {n % 10}"}
        for n in range(100)
    ]
    table = splitting.split_groups(pd.DataFrame(rows).rename_axis("row").reset_index(), 15)
    assert table.groupby(["set", "split"]).size().to_dict() == {
        ("own", "train"): 60,
        ("own", "scrambled"): 15,
        ("own", "unsampled"): 10,
        ("sums", "unsampled"): 70,
    } | {(name, part): 15 for name in ("own", "sums") for part in ("validation", "test")}
    used = table[table.split.isin(["train", "validation", "test"])]
    books = (used.row % 10).astype(str)
    sources = used.question.str.replace(r"\d", "", regex=True).where(used["set"] == "sums", books)
    assert used.groupby(sources).split.nunique().max() == 1


def test_a_sample_is_part_of_a_larger_one_and_does_not_depend_on_the_order_of_the_rows():
    def tested(frame, sample):
        table = split({"in": INSIDE, "far": frame}, sample=sample)
        return set(table.question[(table["set"] == "far") & (table.split == "test")])

    far = questions("algebra")
    assert len(tested(far, 5)) == 5
    assert tested(far, 5) == tested(far[::-1], 5) < tested(far, 9) < tested(far, None) == set(far)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (39.0, "39"),
        (100, "100"),
        ("0.50", "0.5"),
        ("2 + 3 = 5\n#### 1,200", "1200"),
        ("1,2", "1,2"),
        (" \\frac{1}{20} ", "\\frac{1}{20}"),
        (float("nan"), ""),
    ],
)
def test_an_answer_is_brought_to_one_form(given, expected):
    assert splitting.final_answer(given) == expected


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ({"question": " ", "answer": 1}, "a.jsonl, line 2: the question is empty"),
        ({"question": "Why?"}, "a.jsonl, line 2: field 'answer' has no answer"),
        ({"question": "Why?", "answer": 0}, "set 'a' has 0 validation questions"),
    ],
)
def test_a_set_that_cannot_be_trained_on_is_refused_by_place(tmp_path, last, message):
    rows = [{"question": "How?", "answer": 1}, last]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    source = {"name": "a", "shift": "in", "path": str(tmp_path / "a.jsonl")}
    source |= {"text_field": "question", "answer_field": "answer"}
    with pytest.raises(InputError, match=message):
        ood_questions(by="rows", settings={"sets": [source]}, out=tmp_path / "out.parquet")
