"""Shuffle accuracy away from the sources of the model e5, as CSV in the long form.

That model scores learners' essays, and `fit` makes a model for German news.
docs/e5.md says what DIR holds.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from bridgescore import Accuracy, InputError, Scorer, read
from bridgescore.coherence.features.assessor import Embedding
from bridgescore.coherence.features.model import Coherence
from bridgescore.corpus.source import Text
from bridgescore.scoring import embedding_fit, model
from bridgescore.scoring.documents import processed
from bridgescore.scoring.holdout import Held
from bridgescore.store.installation import SHIPPED


def shipped(texts: Iterable[Text]) -> Iterator[Accuracy]:
    e5 = model.load(SHIPPED["e5"])
    pairs = processed(texts, "en", Embedding(e5.backbone, e5.pooling, "auto"), progress=False)
    documents = [
        Held(embedded.vectors, document.texts, None) for document, embedded in pairs if embedded
    ]
    bridge = model.Bridge(e5.encoder, e5.covariance, {})
    return embedding_fit.accuracy(documents, bridge, cast(Coherence, e5.coherence))


def show(corpus: str, backbone: str, encoder: str, rows: Iterable[Accuracy]) -> None:
    for row in rows:
        method = (
            f"{backbone}/cosine" if row.method == "cosine" else f"{backbone}/{encoder}/{row.method}"
        )
        figures = f"{row.value:.2f},{row.low:.2f},{row.high:.2f},{row.documents}"
        print(f"{corpus},{row.task},{method},accuracy,{figures},", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, metavar="DIR")
    data: Path = parser.parse_args().data_dir

    def file(name: str) -> Path:
        return next(data.glob(f"{name}*"), data / name)  # compressed or not

    print("corpus,task,method,metric,value,low,high,n,paper")
    essays = islice(read(file("ellipse/ELLIPSE_Final_github_test.csv")), 300)
    show("ellipse", "e5", "general", shipped(essays))
    german = Scorer.fit(read(file("10kgnad/test.csv")))
    show("10kgnad", "multilingual-minilm", "fit", german.accuracy)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
