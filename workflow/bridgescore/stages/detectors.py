"""Every detector's scores -> the table of human against machine text on the sampled pairs."""

from pathlib import Path
from typing import Any

from bridgescore import artifacts
from bridgescore.evaluation.detection import column
from bridgescore.report import markup
from bridgescore.report.tables import with_paper
from bridgescore.stages.detection import CAPTION, by_corpus, methods, subset_rows


def run(
    *,
    pairs: list[Path],
    scores: list[Path],
    detectors: list[Path],
    settings: dict[str, Any],
    out: Path,
) -> None:
    """`detectors` runs in step with `pairs`."""
    rows = []
    for (corpus, own, scored), path in zip(
        by_corpus(pairs, scores, settings), detectors, strict=True
    ):
        frame = artifacts.read_frame(path, "answer-scores")
        found = {name: column([frame], name) for name in frame.columns.drop(["document", "task"])}
        samples = own[own.sampled], own[own.sampled_matched]
        rows += subset_rows(corpus, *samples, found | methods(own, scored), settings["resamples"])
    models = artifacts.read_record(detectors[0], "answer-scores")["parameters"]["models"]
    sample = "Every method is on one seeded sample. {} scores text, and {} fills masks."
    caption = " ".join([CAPTION, sample.format(*models), settings["remark"], settings["note"]])
    title = "Detectors of machine text, on a sample (the paper's Tables 3 and 8)"
    markup.write_all(out / "detectors", title, caption, with_paper(rows))
