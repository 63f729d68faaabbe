"""What each threshold would keep of some scored texts, with samples from either side."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from bridgescore.corpus.segmentation import encodable, one_line
from bridgescore.corpus.source import Text
from bridgescore.scoring.templates import template
from bridgescore.store import artifacts

THRESHOLDS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5

_SAMPLES, _EXTREMES = 3, 10  # on each side of a threshold, and at the two ends
_SHOWN = 600  # characters of a sample
_BINS = 20


class Preview:
    """It holds one file of scores at a time, and a few rows of the others."""

    def __init__(self, scores: Mapping[str, Path], chosen: float | None = None) -> None:
        self._chosen = chosen
        self._thresholds = np.unique([*THRESHOLDS, THRESHOLDS[0] if chosen is None else chosen])
        self._counts = np.zeros((len(self._thresholds), 2), int)  # of kept texts and sentences
        self._histogram, self._total, self._texts = np.zeros(_BINS, int), 0.0, 0
        self._sentences, self._rows = 0, pd.DataFrame()
        for name, path in scores.items():
            frame = artifacts.read_frame(path, "filter-scores")
            self._signature = artifacts.read_record(path, "filter-scores")["signature"]
            self._add(frame.assign(file=name, row=range(len(frame))))

    def _add(self, frame: pd.DataFrame) -> None:
        scored = frame[frame.coherence.notna()]
        self._texts, self._total = self._texts + len(frame), self._total + scored.coherence.sum()
        self._sentences += int(scored.sentences.sum())
        self._histogram += np.histogram(scored.coherence, _BINS, (0, 1))[0]
        kept = (scored.sentences[scored.coherence >= least] for least in self._thresholds)
        self._counts += [(len(counts), counts.sum()) for counts in kept]
        rows = pd.concat([self._rows, scored], ignore_index=True)
        self._rows = rows = rows.sort_values("coherence", kind="stable")
        samples = [rows.head(_EXTREMES), rows.tail(_SAMPLES)]
        samples += [side for least in self._thresholds for side in self._sides(least)]
        self._rows = rows[rows.index.isin(pd.concat(samples).index)]

    def _sides(self, threshold: float) -> tuple[pd.DataFrame, pd.DataFrame]:
        is_kept = self._rows.coherence >= threshold
        return self._rows[~is_kept].tail(_SAMPLES), self._rows[is_kept].head(_SAMPLES)

    def table(self) -> pd.DataFrame:
        """A text without a score is neither kept nor dropped here."""
        scored, (kept, sentences) = self._histogram.sum(), self._counts.T
        return pd.DataFrame(
            {
                "threshold": list(map("{:g}".format, self._thresholds)),
                "kept": kept,
                "dropped": scored - kept,
                "unscored": self._texts - scored,
                "kept_share": kept / max(scored, 1),
                "kept_share_of_sentences": sentences / max(self._sentences, 1),
            }
        )

    def page(self, title: str, texts: Callable[[str], Iterable[Text]]) -> str:
        """`texts` reads a file again, by its name among the scores, up to its last sample."""
        openings = {}
        for name, rows in self._rows.groupby("file").row:
            wanted = set(rows)
            for row, text in zip(range(rows.max() + 1), texts(str(name)), strict=False):
                if row in wanted:
                    openings[name, row] = one_line(text.text[: 2 * _SHOWN])
        page = template("report/thresholds.html").render(
            title=title,
            rows=zip(
                self.table().to_dict("records"), map(self._sides, self._thresholds), strict=True
            ),
            chosen=None if self._chosen is None else f"{self._chosen:g}",
            histogram=self._histogram.tolist(),
            texts=self._texts,
            total=self._total,
            lowest=self._rows.head(_EXTREMES),
            highest=self._rows.tail(_SAMPLES)[::-1],
            openings=openings,
            signature=self._signature,
            SHOWN=_SHOWN,
        )
        return encodable(page)
