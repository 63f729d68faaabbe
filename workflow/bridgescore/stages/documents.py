"""The coherence of each text of a corpus, as a table and a report."""

from collections.abc import Iterator
from pathlib import Path

from bridgescore.corpus.source import Text
from bridgescore.report import markup
from bridgescore.report.thresholds import Preview
from bridgescore.scoring.arguments import Device
from bridgescore.stages.filtering import write_scores
from bridgescore.store import artifacts
from bridgescore.store.files import write_text


def documents_score(*, texts: Path, model: Path, device: Device, out: Path) -> None:
    """A corpus's texts and a saved model -> a row of scores for each."""
    write_scores(texts, _texts(texts), model, {}, device, out)


def documents_report(*, texts: Path, scores: Path, out: Path) -> None:
    """Those scores -> the same as CSV, and a page beside it."""
    frame = artifacts.read_frame(scores, "filter-scores")
    signature = artifacts.read_record(scores, "filter-scores")["signature"]
    table = frame.assign(warnings=frame.warnings.map(" | ".join), signature=signature)
    write_text(out, markup.csv(table, 6))
    page = Preview({out.stem: scores}).page(out.stem, lambda _: _texts(texts))
    write_text(out.with_suffix(".html"), page)


def _texts(path: Path) -> Iterator[Text]:
    for row in artifacts.read_rows(path, "texts"):
        yield Text(row["id"], row["place"], row["text"], form=row["form"])
