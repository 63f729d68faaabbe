"""A corpus's documents with their ratings, and what can be counted in them with no model."""

from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore import artifacts
from bridgescore.coherence.freshness import freshness, repeated
from bridgescore.coherence.passage import Passage
from bridgescore.stages import loading


def texts(sentences: Path, documents: pd.DataFrame) -> pd.DataFrame:
    """The corpus's rows of `documents`. In a corpus that has none, each rating is NaN."""
    own = artifacts.read_frame(sentences, "sentences").set_index("document")
    words = own.sentences.map(lambda found: len(" ".join(found).split()))
    rows = documents[documents.corpus == loading.corpus_of(sentences, "sentences")]
    return rows.set_index("document").assign(rating=own.get("rating", np.nan), words=words)


def counts(sentences: Path) -> pd.DataFrame:
    """Of each text that is not empty: its words' mean length, freshness and repeated share."""
    rows = {}
    for name, found in loading.sentences(sentences).items():
        if found:
            passage = Passage.of(np.ones((len(found), 1)), found)
            sizes = np.sum([(own.characters, own.size) for own in passage.words], axis=0)
            rows[name] = {
                "letters": sizes[0] / sizes[1] - 1,
                "freshness": freshness(passage, np.arange(len(found))[None])[0],
                "repeated": repeated(passage).mean(),
            }
    return pd.DataFrame.from_dict(rows, orient="index")
