"""Human against machine answers, prepared as in the earlier code of the first paper's authors.

`python benchmarks/hc3_protocol.py RUN FILE...` takes the encoders of a run of the preset hc3, and
files of HC3. Nothing is cleaned or left out, and a sentence ends at each full stop and blank.
CSV in the long form goes to standard output.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from xopen import xopen

from bridgescore.arrays import MIN_SENTENCES, Array
from bridgescore.backbone.model import Backbone
from bridgescore.backbone.spec import PRECISIONS, BackboneSpec, Embedded
from bridgescore.bridge.encoder import Encoder
from bridgescore.bridge.likelihood import spm
from bridgescore.evaluation.accuracy import paired
from bridgescore.evaluation.bootstrap import interval, weightings
from bridgescore.store import artifacts, loading
from runs import HEADER, row

Answer = list[str]


def pairs(file: Path, limit: int) -> list[list[Answer]]:
    """The first human and the first machine answer to each question."""
    with xopen(file, encoding="utf-8") as lines:
        rows = list(map(json.loads, islice(lines, limit)))
    texts = ([row[side][0] for side in ("human_answers", "chatgpt_answers")] for row in rows)
    return [[[f"{s}." for s in text.split(". ") if s.strip()] for text in pair] for pair in texts]


def scores(model: Path, vectors: dict[str, Array], answers: list[list[Answer]]) -> Array:
    """(pairs, 2). An answer that is too short gets 0, which is the score of a straight line."""
    encoder = Encoder.load(model / "encoder.safetensors")[0]
    covariance = loading.covariance_of(model / "covariance.parquet", None)[0]

    def score(answer: Answer) -> float:
        if len(answer) < MIN_SENTENCES:
            return 0
        return float(spm(encoder(np.stack([vectors[text] for text in answer])), covariance))

    return np.array([list(map(score, pair)) for pair in answers])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/hc3")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--limit", type=int, default=842, help="questions of each file")
    parser.add_argument("--precision", choices=PRECISIONS, default="float32")
    arguments = parser.parse_args()
    sources = {
        file.name.partition(".")[0]: pairs(file, arguments.limit) for file in arguments.files
    }
    texts = sorted({s for source in sources.values() for pair in source for a in pair for s in a})
    embedded: dict[BackboneSpec, Embedded] = {}
    accuracies = defaultdict[tuple[str, str, str, int], list[Array]](list)
    for model in sorted(arguments.run.glob("models/*/*/seed*")):
        shard = loading.shards(arguments.run / "embeddings/hc3" / model.parts[-3])[0]
        used = artifacts.read_record(shard, "embeddings")["parameters"]
        spec = BackboneSpec(used["model"], used["revision"], used["layer"], used["max_tokens"])
        if spec not in embedded:
            embedded[spec] = Backbone(replace(spec, precision=arguments.precision)).embed(texts)
        vectors = dict(zip(texts, embedded[spec].pooled[used["pooling"]], strict=True))
        method = f"{'/'.join(model.parts[-3:-1])}/spm"
        for source, answers in sources.items():
            every = scores(model, vectors, answers)
            long_enough = [min(map(len, pair)) >= MIN_SENTENCES for pair in answers]
            for task, part in (("all", every), ("scored", every[long_enough])):
                test = paired(part[:, 0], part[:, 1], np.arange(len(part)))
                accuracy = test.accuracy(weightings(len(part), 1000))
                accuracies[source, task, method, len(part)].append(accuracy)
    print(HEADER)
    for (source, task, method, count), seeds in accuracies.items():
        mean = np.mean(seeds, axis=0)
        names = source, task, method, "accuracy"
        print(row(*names, value=mean[0], n=count, span=interval(mean[1:])))


if __name__ == "__main__":
    main()
