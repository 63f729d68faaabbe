"""`bridgescore score`."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from bridgescore.cli import inputs, rows
from bridgescore.cli.console import log, shows_progress
from bridgescore.cli.outputs import Output
from bridgescore.coherence.interface import PARTS
from bridgescore.scoring.documents import with_sources

_FIGURES = {"sentences": "d", "spm": ".3f", "coherence": ".3f"}
_DETAILS = dict.fromkeys(PARTS, ".2f") | {"raw": "+.2f"}
_FIGURES |= _DETAILS | {rows.YIELDED + name: figure for name, figure in _DETAILS.items()}


def run(arguments: Namespace) -> int:
    texts = inputs.Inputs(arguments.files, arguments, keep=arguments.keep, whole_names=True)
    output = Output(arguments, arguments.files)
    scorer = inputs.scorer(arguments)
    stream = partial(scorer.stream, progress=shows_progress(), workers=arguments.workers)

    def scored() -> Iterator[rows.Row]:
        total, count, unscored = 0.0, 0, 0
        for source, score in with_sources(stream, texts):
            kept = rows.kept(source, arguments.keep)
            yield rows.row(score, kept, signature=arguments.signature)
            if score.coherence is None:
                unscored += 1
            else:
                total, count = total + score.coherence, count + 1
        if count + unscored:
            mean = f", with mean coherence {total / count:.3f}" if count else ""
            log.info("%s scored%s; %s without a score", f"{count:,}", mean, f"{unscored:,}")
            log.info("signature: %s", scorer.signature)

    output.write(rows.written(scored(), output.format, _FIGURES))
    return int(texts.failed)
