"""Shuffle accuracy away from the shipped model's sources, as CSV in the long form.

The shipped model scores news and essays from sources that it has not seen, and `fit` makes a model
for German news. docs/model-card.md says what DIR holds.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from bridgescore import Accuracy, InputError, Scorer, read
from bridgescore.corpus.source import Text
from bridgescore.corpus.splits import assign
from bridgescore.scoring import model
from bridgescore.scoring.engine import Engine
from bridgescore.scoring.fitting import shuffle_accuracy


def shipped(texts: Iterable[Text]) -> Iterator[Accuracy]:
    general = model.load(model.SHIPPED)
    documents = [d.embeddings for d in Engine(general).documents(texts) if not d.reason]
    return shuffle_accuracy(documents, general.encoder, general.covariance)


def show(corpus: str, backbone: str, encoder: str, rows: Iterable[Accuracy]) -> None:
    for row in rows:
        method = f"{backbone}/{encoder}/spm" if row.method == "spm" else f"{backbone}/cosine"
        figures = f"{row.value:.2f},{row.low:.2f},{row.high:.2f},{row.documents}"
        print(f"{corpus},{row.task},{method},accuracy,{figures},", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, metavar="DIR")
    data: Path = parser.parse_args().data_dir

    def file(name: str) -> Path:
        return next(data.glob(f"{name}*"), data / name)  # compressed or not

    print("corpus,task,method,metric,value,low,high,n,paper")
    news = [text for text in read(file("onestopenglish/Texts")) if "Adv-Txt/" in str(text.id)]
    # The other articles were looked at while the method was being chosen.
    splits = assign([str(t.id) for t in news], [None] * len(news), validation=0, test=0.35, seed=0)
    unseen = [text for text, split in zip(news, splits, strict=True) if split == "test"]
    show("onestopenglish", "minilm", "general", shipped(unseen))
    essays = islice(read(file("ellipse/ELLIPSE_Final_github_test.csv")), 300)
    show("ellipse", "minilm", "general", shipped(essays))
    german = Scorer.fit(read(file("10kgnad/test.csv")))
    show("10kgnad", "multilingual-minilm", "fit", german.accuracy)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
