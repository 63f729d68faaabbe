"""The segmenter beside other libraries: how often each is right, and how fast it is.

The gold boundaries are those of the Brown corpus and of the Penn Treebank sample in NLTK's data.
The genres have none, but the end of a paragraph is the end of a sentence, so their paragraphs
are run together and the ends are looked for. CSV in the long form goes to standard output.
"""

import argparse
import csv
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, filterfalse, pairwise
from pathlib import Path
from unittest.mock import patch

import blingfire
import nupunkt
import pysbd
import sentencex
import spacy
from syntok import segmenter as syntok

import bridgescore
from bridgescore.corpus import boundaries
from bridgescore.corpus.segmentation import one_line, segment

Split = Callable[[str], Iterable[str]]
Passage = tuple[str, set[int]]  # a text, and the letters and digits before each gold boundary
Cuts = set[tuple[int, int]]  # each in the passage of that number


def ours(text: str) -> list[str]:
    return [text[start:end] for start, end in segment(text)]


def uncorrected(text: str) -> list[str]:
    with patch.object(boundaries, "corrected", lambda cuts, *_: cuts):
        return ours(text)


def libraries(data: Path, parser: str) -> dict[str, Split]:
    punkt = pickle.loads((data / "tokenizers/punkt/PY3/english.pickle").read_bytes())
    senter = spacy.load(
        parser, exclude=["tok2vec", "tagger", "parser", "lemmatizer", "ner", "attribute_ruler"]
    )
    senter.enable_pipe("senter")
    return {
        "bridgescore": ours,
        "bridgescore/uncorrected": uncorrected,
        "sentencex": lambda text: sentencex.segment("en", text),
        "punkt": punkt.tokenize,
        "nupunkt": nupunkt.sent_tokenize,
        "pysbd": pysbd.Segmenter("en").segment,
        "syntok": lambda text: (
            "".join(token.value for token in sentence)
            for paragraph in syntok.analyze(text)
            for sentence in paragraph
        ),
        "blingfire": lambda text: blingfire.text_to_sentences(text).split("\n"),
        "spacy": lambda text: (sentence.text for sentence in senter(text).sents),
    }


def size(text: str) -> int:
    """Libraries change blanks and quotes, so a place is counted in letters and digits."""
    return sum(map(str.isalnum, text))


def ends(sentences: Iterable[str]) -> set[int]:
    counts = list(accumulate(map(size, sentences)))
    return set(counts) - {0, *counts[-1:]}


def brown(files: list[Path]) -> Iterator[Passage]:
    """Its tokens, as print would show them. It also ends "sentences" at colons and semicolons."""
    for file in files:
        for paragraph in re.split(r"\n\s*\n", file.read_text()):
            lines = [_printed(line) for line in paragraph.splitlines() if "-hl" not in line]
            text = re.sub(r"\n([),]\"?) ?", r"\1\n", "\n".join(filter(None, lines)))
            text = re.sub(r"(?<![.!?\")])\n|(?<=[:;,]\")\n", " ", text)
            if text:
                yield one_line(text), ends(text.split("\n"))


def _printed(line: str) -> str:
    text = " ".join(token.rpartition("/")[0] for token in line.split())
    text = re.sub(r"([.?!;]) \1", r"\1", text)
    text = re.sub(r"'' ([.,?!])", r"\1 ''", text).replace("`` ", '"').replace(" ''", '"')
    return re.sub(r" (?=[.,;:?!)])|(?<=\() ", "", text).replace("..", ".")


def treebank(files: list[Path]) -> Iterator[Passage]:
    """The raw text, with the boundaries of its parse trees."""
    for file in files:
        trees = re.split(r"(?m)^\(", (file.parent.parent / f"combined/{file.name}.mrg").read_text())
        leaves = (re.findall(r"\((?!-[A-Z]+-)[^() ]+ ([^() ]+)\)", tree) for tree in trees)
        counts = list(accumulate(size("".join(words)) for words in leaves))
        paragraphs = re.split(r"\n\s*\n", file.read_text("latin-1").replace(".START", ""))
        edges = [0, *accumulate(map(size, paragraphs))]
        for paragraph, (start, end) in zip(paragraphs, pairwise(edges), strict=True):
            if edges[-1] == counts[-1] and end > start:  # a few files differ from their trees
                yield one_line(paragraph), {n - start for n in counts if start < n < end}


def genres(files: list[Path], documents: int) -> Iterator[Passage]:
    for file in files:
        for text in list(bridgescore.read(file))[1::2][:documents]:
            for first, second in pairwise(map(one_line, text.text.split("\n\n"))):
                if re.search(r"[.!?][\"'”’)]?$", first):
                    yield f"{first[-300:]} {second[:300]}", {size(first[-300:])}


def corrections(
    passages: list[Passage], gold: Cuts, cuts: dict[str, Cuts]
) -> Iterator[tuple[str, str, int]]:
    """How often our rules are right where they overrule sentencex.

    Brown ends a sentence within '"Why?" Ann asked.', and we do not, so those count apart too.
    """

    def is_quoted(cut: tuple[int, int]) -> bool:
        return bool(re.match(rf"(?:[\W_]*[^\W_]){{{cut[1]}}}[!?]\"", passages[cut[0]][0]))

    moved = cuts["bridgescore"] ^ cuts["bridgescore/uncorrected"]
    for name, some in (
        ("corrections", moved),
        ("unquoted_corrections", set(filterfalse(is_quoted, moved))),
    ):
        right = sum((cut in gold) == (cut in cuts["bridgescore"]) for cut in some)
        yield f"{name}_right", f"{100 * right / len(some):.2f}", len(some)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="nltk_data, with brown, treebank and punkt")
    parser.add_argument("--genres", type=Path, help="a folder with a file of texts for each genre")
    parser.add_argument("--parser", default="en_core_web_sm", help="spaCy's model")
    parser.add_argument(
        "--development", action="store_true", help="the half that the rules were written on"
    )
    arguments = parser.parse_args()
    half = slice(not arguments.development, None, 2)
    corpora = {
        "brown": list(brown(sorted(arguments.data.glob("corpora/brown/c[a-r][0-9][0-9]"))[half])),
        "treebank": list(treebank(sorted(arguments.data.glob("corpora/treebank/raw/wsj_*"))[half])),
        "genres": list(genres(sorted(arguments.genres.glob("*.jsonl*")), 30))
        if arguments.genres
        else [],
    }
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["corpus", "method", "metric", "value", "n"])
    splits, seconds = libraries(arguments.data, arguments.parser), {}
    for corpus, passages in filter(lambda item: item[1], corpora.items()):
        gold = {(number, end) for number, (_, true) in enumerate(passages) for end in true}
        cuts = {}
        for name, split in splits.items():
            list(split("It starts. It ends."))
            start = time.perf_counter()
            sentences = [list(split(text)) for text, _ in passages]
            seconds[corpus, name] = time.perf_counter() - start
            cuts[name] = {
                (number, end) for number, parts in enumerate(sentences) for end in ends(parts)
            }
            right = len(cuts[name] & gold)
            figures = {"recall": 100 * right / len(gold)}
            if corpus != "genres":
                figures["f1"] = 200 * right / (len(gold) + len(cuts[name]))
                figures["time_ratio"] = seconds[corpus, name] / seconds[corpus, "bridgescore"]
            writer.writerows(
                [corpus, name, metric, f"{v:.2f}", len(gold)] for metric, v in figures.items()
            )
        if corpus != "genres":
            writer.writerows(
                [corpus, "bridgescore", *row] for row in corrections(passages, gold, cuts)
            )
    texts, scorer = (
        [text for text, true in corpora["brown"] if len(true) > 3][:30],
        bridgescore.Scorer.load(),
    )
    scorer.score(texts[:2])
    times = []
    for work in (lambda: list(map(ours, texts)), lambda: scorer.score(texts)):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    writer.writerow(
        ["brown", "bridgescore", "share_of_scoring", f"{100 * times[0] / times[1]:.2f}", len(texts)]
    )


if __name__ == "__main__":
    main()
