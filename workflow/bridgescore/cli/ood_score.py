"""`bridgescore ood score`."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from bridgescore.cli import rows
from bridgescore.cli.console import log, shows_progress
from bridgescore.cli.inputs import Inputs
from bridgescore.cli.outputs import Output
from bridgescore.detector import OODDetector
from bridgescore.scoring.documents import with_sources

_FIGURES = {"score": "9.5g", "p_value": ".4f"}


def run(arguments: Namespace) -> int:
    texts = Inputs(arguments.files, arguments, keep=arguments.keep, whole_names=True, prompts=True)
    output = Output(arguments, arguments.files)
    detector = OODDetector.load(
        arguments.model, backbone=arguments.backbone, device=arguments.device
    )

    def scored() -> Iterator[rows.Row]:
        count, flagged, unscored = 0, 0, 0
        for source, score in with_sources(
            partial(detector.stream, progress=shows_progress()), texts
        ):
            kept = rows.kept(source, arguments.keep)
            yield rows.row(score, kept, signature=arguments.signature)
            count, flagged = count + (score.reason is None), flagged + bool(score.flagged)
            unscored += score.reason is not None
        if count + unscored:
            log.info(f"{count:,} scored, {flagged:,} of them flagged; {unscored:,} without a score")
            log.info("signature: %s", detector.signature)

    output.write(rows.written(scored(), output.format, _FIGURES))
    return int(texts.failed)
