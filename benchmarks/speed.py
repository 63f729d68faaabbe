"""The shuffle experiment against a plain loop in one run, and its accuracy at each precision.

It needs the extra `benchmark`. The text is WikiSection if --data-dir is given, and else the
demo's speeches. No embedding is cached.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import torch
import yaml

from bridgescore import Scorer
from bridgescore.arrays import MIN_SENTENCES
from bridgescore.backbone import hub
from bridgescore.bridge.likelihood import spm
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.features.assessor import EmbeddingAssessor
from bridgescore.corpus.source import Text
from bridgescore.evaluation.selection import HeldOut
from bridgescore.plan.config import Config
from bridgescore.scoring.documents import segmented
from bridgescore.store import artifacts, loading
from limits import seconds
from peers import Peers
from runs import HEADER, ROOT, row, timed

_FAST = {"cpu": "int8", "cuda": "float16"}
_SAMPLED_COPIES = 8
_LOCAL = yaml.safe_load((ROOT / "workflow/presets/local.yaml").read_text("utf-8"))


def configuration(data_dir: Path | None, device: str) -> Config:
    """The paper's shuffles with GPT-2 and the linear encoder."""
    demo = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
    corpus = _LOCAL["corpora"]["wikisection"] if data_dir else demo["corpora"]["sotu"]
    name = "wikisection" if data_dir else "sotu"
    return {
        "data_dir": str((data_dir or Path()).resolve()),
        "corpora": {name: {key: value for key, value in corpus.items() if key != "backbones"}},
        "backbones": {"gpt2": _LOCAL["backbones"]["gpt2"]},
        "encoders": {"linear": _LOCAL["encoders"]["linear"] | {"train_on": [name]}},
        "embedding": {"device": device},
    }


def tested_documents(folder: Path, config: Config, corpus: str) -> dict[str, list[str]]:
    timed(folder, config, 1, "results/demo/documents.parquet")
    run = folder / "results/demo"
    names = set(loading.usable(run / "documents.parquet", "test").document)
    return dict(loading.sentences(run / f"sentences/{corpus}.parquet", names))


def scoring(corpus: str, texts: list[Text], device: str, precision: str) -> Iterator[str]:
    """The accuracy of the model e5."""
    scorer = Scorer.load("e5", device=cast(Any, device), precision=cast(Any, precision))
    every = (segmented(text, "en", MIN_SENTENCES) for text in texts)
    documents = [document for document in every if not document.reason]
    fitted, e5 = scorer._model, cast(EmbeddingAssessor, scorer._assessor)
    embedded = e5.embed([document.texts for document in documents], lambda _: None)
    passages = [
        EmbeddedDocument.of(e.vectors, d.texts) for e, d in zip(embedded, documents, strict=True)
    ]
    held_out = HeldOut(passages, ["block_1"], "benchmark")
    paths = [fitted.encoder(embeddings.vectors) for embeddings in embedded]
    for name, task in {
        "coherence": held_out.shuffle_tasks(passages, lambda p, o: -e5.coherence(p, o)),
        "spm": held_out.shuffle_tasks(paths, lambda p, o: spm(p[o], fitted.covariance)),
    }.items():
        accuracy = float(task["block_1"].accuracy(np.ones(len(paths))))
        method = f"e5/general/{name}/{precision}"
        yield row(corpus, "block_1", method, "accuracy", value=accuracy, n=len(paths))


def experiment(
    scratch: Path, config: Config, corpus: str, documents: dict[str, list[str]]
) -> Iterator[str]:
    """From raw corpus and an empty cache to the tables. The peer only embeds the test copies."""
    device, gpt2, times = config["embedding"]["device"], config["backbones"]["gpt2"], {}
    for precision in ("float32", _FAST[device]):
        settings = config | {"backbones": {"gpt2": gpt2 | {"precision": precision}}}
        times[precision] = timed(scratch / precision, settings, torch.get_num_threads(), "tables")
        table = pd.read_csv(scratch / precision / "results/demo/tables/shuffle.csv")
        for result in table[table.method == "gpt2/linear/spm"].to_dict("records"):
            names = corpus, result["task"], f"gpt2/linear/spm/{precision}", "accuracy"
            yield row(
                *names, value=result["value"], n=result["n"], span=(result["low"], result["high"])
            )
    permutations = scratch / f"float32/results/demo/permutations/{corpus}/seed0.parquet"
    copies = artifacts.read_table(permutations, "permutations").to_pylist()
    sample = [
        [documents[copy["document"]][index] for index in copy["order"]]
        for copy in random.Random(0).sample(copies, _SAMPLED_COPIES)
    ]
    loop = Peers(hub.locate(gpt2["model"], gpt2["revision"]), "eot", device, scratch).plain_loop()
    loop(sample[0][:2], 1)
    # A sentence at a time, or a copy at a time, whichever is faster.
    least = min(sum(seconds(partial(loop, c, n)) for c in sample) for n in (1, 10_000))
    peer = least / sum(map(len, sample)) * sum(len(copy["order"]) for copy in copies)
    line = partial(row, corpus, "shuffle_experiment")
    yield line("plain-loop/float32", "seconds_from_sample", value=peer, n=len(sample))
    for precision, own_time in times.items():
        yield line(f"bridgescore/{precision}", "seconds", value=own_time, n=len(copies))
        yield line(
            f"bridgescore/{precision}", "ratio_to_peer", value=peer / own_time, n=len(copies)
        )


def rows(scratch: Path, data_dir: Path | None, device: str) -> Iterator[str]:
    config = configuration(data_dir, device)
    (corpus,) = config["corpora"]
    documents = tested_documents(scratch / "text", config, corpus)
    yield HEADER
    yield row(corpus, "machine", device, "threads", value=torch.get_num_threads(), n=1)
    texts = [Text(name, "", " ".join(sentences)) for name, sentences in documents.items()]
    for precision in ("float32", _FAST[device]):
        yield from scoring(corpus, texts, device, precision)
    yield from experiment(scratch, config, corpus, documents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, help="as for the preset local")
    parser.add_argument("--device", choices=list(_FAST), default="cpu")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for line in rows(Path(scratch), arguments.data_dir, arguments.device):
            print(line, flush=True)


if __name__ == "__main__":
    main()
