"""HC3 (Guo et al. 2023): questions, each with answers by people and by ChatGPT."""

import io
import re
from collections.abc import Iterator, Mapping

from bridgescore.corpus.datasets.detokenise import detokenise
from bridgescore.corpus.decoding import pieces
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import json_rows
from bridgescore.corpus.segmentation import letters
from bridgescore.corpus.source import Broken, ReadOptions, Role, Text
from bridgescore.errors import InputError
from bridgescore.store.files import fingerprint

_ANSWERS: dict[Role, str] = {"human": "human_answers", "machine": "chatgpt_answers"}
_FLAWS = {
    "text of the chat page, not an answer": re.compile(
        r"There was an error generating a response|Too many requests in 1 hour"
        r"|^\W*network error|Free Research Preview|Updates & FAQ|^New chat "
    ),
    "a refusal": re.compile(r"^(?:I'm sorry|I am sorry|I apologi[sz]e),? but\b"),
}
_FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z]|note \d+|update|[a-z ]+ needed)\]")
_GLUED = re.compile(r"(?<=[a-z)][.!?])(?=[A-Z])|(?<=\.\.)(?=[A-Z])")


def clean(text: str) -> str:
    """Without the line breaks, footnote marks and spacing that tell the two sides apart."""
    return _GLUED.sub(" ", detokenise(_FOOTNOTE.sub("", text.replace("\\n", " "))))


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    rows = json_rows.rows(pieces(stream, entry.label, options.encoding), entry.label, options)
    for number, (place, row, _) in enumerate(rows, 1):
        if isinstance(row, Broken):
            raise InputError(f"{place}: {row.cause}")
        if not isinstance(row, Mapping) or not isinstance(row.get("question"), str):
            raise InputError(f"{place}: not an HC3 record (no text in a field 'question')")
        name, question = f"{entry.name}:{number}", clean(row["question"])
        group = fingerprint(letters(question) or name)[:16]  # a question may be asked twice
        source = str(row.get("source") or entry.name)  # only all.jsonl has the field
        yield Text(f"{name}/question", place, question, group, role="question", source=source)
        for role, field in _ANSWERS.items():
            answers = row.get(field)
            if not isinstance(answers, list) or not all(isinstance(a, str) for a in answers):
                raise InputError(f"{place}: not an HC3 record (no list of texts in '{field}')")
            for count, answer in enumerate(map(clean, answers), 1):
                flaws = (flaw for flaw, sign in _FLAWS.items() if sign.search(answer))
                flaw = next(flaws, None) if role == "machine" else None
                yield Text(
                    f"{name}/{role}{count}",
                    place,
                    answer,
                    group,
                    role=role,
                    flaw=flaw,
                    source=source,
                )
