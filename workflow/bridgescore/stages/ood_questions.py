"""Read and split the questions of an out-of-distribution task."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore.corpus import configured
from bridgescore.corpus.datasets import questions
from bridgescore.corpus.segmentation import encodable
from bridgescore.errors import InputError
from bridgescore.store import artifacts, records

_FEWEST = 2

log = logging.getLogger(__name__)


def ood_questions(*, by: str, settings: dict[str, Any], out: Path) -> None:
    """Sets of questions -> one table, with each question's split and what it repeats.

    `by` is rows or wordings for the paper's task, and else the name of one of `ood.tasks`.
    """
    sets, is_task = settings["sets"], by not in ("rows", "wordings")
    rows = pd.DataFrame(row for source in sets for row in _rows(source, settings.get("words")))
    if is_task:
        table = questions.split_groups(rows, settings.get("sample"))
    else:
        table = questions.split(rows, by, settings.get("sample"))
    for source in sets:
        counts = table.split[table["set"] == source["name"]].value_counts().to_dict()
        log.info("%s: %s", source["name"], counts)
        is_inside = source["shift"] == "in"
        for split in ["train"] * is_inside + ["validation"] * (is_inside or is_task) + ["test"]:
            if counts.get(split, 0) < _FEWEST:
                how = (
                    "Questions of one group, or else of one wording, stay in one split."
                    if is_task
                    else f"Of the set of `shift: in`, the first 60 of each 100 {by} are trained on."
                )
                raise InputError(
                    f"{source['path']}: set '{source['name']}' has {counts.get(split, 0)} {split} "
                    f"questions once repeats are left out, and needs {_FEWEST}. {how}"
                )
    record = records.provenance("questions", map(configured.path_of, sets), by=by, **settings)
    artifacts.write_table(out, table, record)


def _rows(source: dict[str, Any], words: int | None) -> Iterator[dict[str, object]]:
    field = source.get("answer_field", "")  # a task has none, since no model is trained for it
    for number, text in enumerate(configured.texts(source | {"keep": [field]})):
        question = encodable(text.text).strip()
        answer = questions.final_answer(text.kept.get(field))
        if not question:
            raise InputError(f"{text.place}: the question is empty")
        if field and not answer and source["shift"] == "in":
            raise InputError(f"{text.place}: field '{field}' has no answer to train on")
        yield {
            "set": source["name"],
            "shift": source["shift"],
            "row": number,
            "id": encodable(str(text.id)),
            "question": " ".join(question.split()[:words]) if words else question,
            "answer": encodable(answer),
            "group": text.group and encodable(text.group),
        }
