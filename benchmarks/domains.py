"""Shuffle accuracy away from the shipped model's sources, as CSV in the long form.

The shipped model scores learners' essays, and `fit` makes a model for German news.
docs/model-card.md says what DIR holds.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from bridgescore import Accuracy, InputError, Scorer, read
from bridgescore.corpus.source import Text
from bridgescore.scoring import model
from bridgescore.scoring.engine import Engine
from bridgescore.scoring.fitting import shuffle_accuracy
from bridgescore.scoring.holdout import Held


def shipped(texts: Iterable[Text]) -> Iterator[Accuracy]:
    general = model.load(model.SHIPPED)
    documents = [
        Held(own.embeddings, [sentence.text for sentence in own.sentences], None)
        for own in Engine(general).documents(texts)
        if not own.reason
    ]
    return shuffle_accuracy(documents, general.encoder, general.covariance, general.coherence)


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
