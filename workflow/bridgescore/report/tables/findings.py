"""How well `explain` finds planted faults, and the sentences that readers marked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from bridgescore.coherence.interface import KINDS
from bridgescore.evaluation.bootstrap import estimate, percent, weightings
from bridgescore.evaluation.planting import MARKED
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files

_RANKED_BY = {"surprise": "surprise", "position": "index", "length": "words"}


def build(table: Table, files: Files, settings: Settings) -> Content:
    (path,) = files["sentence-findings"]
    sentences, resamples = artifacts.read_frame(path, "sentence-findings"), settings["resamples"]
    sentences = sentences.assign(flagged=sentences.kind.notna())
    planted, marked = (sentences[sentences.use == use] for use in ("planted-test", "marked"))
    rows: list[Row] = [
        row | {"corpus": name, "method": "explain"}
        for name, own in [("all", planted), *planted.groupby("set")] * bool(len(planted))
        for row in _planted(own, resamples)
    ]
    for name, own in marked[marked["index"] > 0].groupby("set"):
        rows += [row | {"corpus": name} for row in _marked(own, resamples)]
    return Content(rows)


def _planted(sentences: pd.DataFrame, resamples: int) -> Iterator[Row]:
    sentences = sentences.assign(owner=sentences.groupby(["set", "passage"]).ngroup())
    weights = weightings(sentences.owner.max() + 1, resamples)

    def share(task: str, metric: str, rows: pd.DataFrame, hits: "pd.Series[bool]") -> Iterator[Row]:
        if len(rows):
            values = percent(weights[:, rows.owner], hits.to_numpy(float))
            yield {"task": task, "metric": metric} | estimate(values, len(rows))

    faults = sentences[sentences.label.isin(KINDS)]
    for kind in KINDS:
        own = faults[faults.label == kind]
        yield from share(kind, "flagged", own, own.flagged)
    flagged = faults[faults.flagged]
    yield from share("right_kind", "flagged", flagged, flagged.kind == flagged.label)
    sound = sentences[(sentences.perturbation == ORIGINAL) & (sentences["index"] > 0)]
    yield from share("sound", "flagged", sound, sound.flagged)
    texts = sound.groupby("owner", as_index=False).agg(flagged=("flagged", "any"))
    yield from share("sound_texts", "flagged", texts, texts.flagged)


def _marked(sentences: pd.DataFrame, resamples: int) -> Iterator[Row]:
    groups, is_marked = pd.factorize(sentences.group)[0], (sentences.label == MARKED).to_numpy()
    weights = weightings(groups.max() + 1, resamples)[:, groups]
    both = [row for row in weights if row[is_marked].any() and row[~is_marked].any()]
    for method, column in _RANKED_BY.items() if both else ():
        values = [roc_auc_score(is_marked, sentences[column], sample_weight=row) for row in both]
        names = {"task": "marked", "method": method, "metric": "auroc"}
        yield names | estimate(100 * np.array(values), len(sentences))
