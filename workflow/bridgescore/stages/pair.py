"""A corpus of answers -> a human and a machine answer to each question."""

from pathlib import Path

from bridgescore import artifacts
from bridgescore.errors import InputError
from bridgescore.evaluation.answers import AUTHORS, marked, pair_up
from bridgescore.stages import loading


def run(*, documents: Path, sentences: Path, sample: int, out: Path) -> None:
    corpus = loading.corpus_of(sentences, "sentences")
    frame = artifacts.read_frame(documents, "documents")
    pairs = pair_up(frame[frame.corpus == corpus])
    for split in ("train", "test"):
        if not (pairs.split == split).any():
            raise InputError(
                f"corpus '{corpus}' has no {split} question with both a usable human and a usable "
                f"machine answer; {documents} gives the reason for each that is left out"
            )
    texts = loading.sentences(sentences)
    for author in AUTHORS:
        pairs[f"{author}_words"] = [len(" ".join(texts[name]).split()) for name in pairs[author]]
        pairs[f"{author}_sentences"] = [len(texts[name]) for name in pairs[author]]
    pairs["source"] = [name.rpartition(":")[0] for name in pairs.question]
    record = artifacts.provenance("pairs", [documents, sentences], corpus=corpus, sample=sample)
    artifacts.write_table(out, marked(pairs, sample), record)
