"""Sentences and a spaCy model -> each sentence's entities and their roles."""

from pathlib import Path

import pyarrow as pa

from bridgescore.baselines.roles import load_parser, roles
from bridgescore.store import artifacts, loading, records

_LONGEST = 10_000  # characters of a sentence that are parsed; spaCy takes 10 kB for each
SCHEMA = pa.schema(
    {"document": pa.string(), "index": pa.int32()}
    | {"entities": pa.list_(pa.string()), "roles": pa.string()}
)


def parse(*, sentences: Path, parser: Path, out: Path) -> None:
    model = load_parser(parser)
    wanted = (
        (sentence[:_LONGEST], {"document": document, "index": index})
        for document, texts in loading.sentences(sentences).items()
        for index, sentence in enumerate(texts)
    )
    rows = []
    for tokens, place in model.pipe(wanted, as_tuples=True, batch_size=128):
        entities = roles(tokens)
        rows.append(place | {"entities": list(entities), "roles": "".join(entities.values())})
    record = records.provenance(
        "entities",
        [sentences, parser],
        corpus=loading.corpus_of(sentences, "sentences"),
        parser="{lang}_{name} {version}".format(**model.meta),
    )
    artifacts.write_table(out, pa.Table.from_pylist(rows, SCHEMA), record)
