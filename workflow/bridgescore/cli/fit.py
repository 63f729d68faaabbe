"""`bridgescore fit`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import chain

from bridgescore.cli.console import log, shows_progress
from bridgescore.cli.inputs import Inputs
from bridgescore.cli.outputs import require_room
from bridgescore.scorer import Scorer
from bridgescore.scoring.model import FILES, Model, load


def run(arguments: Namespace) -> int:
    texts = Inputs(arguments.files, arguments, group_field=arguments.group_field)
    require_room(arguments.output, list(FILES), force=arguments.force)
    scorer = Scorer.fit(
        chain.from_iterable(map(texts.whole, arguments.files)),
        backbone=arguments.backbone,
        revision=arguments.revision,
        pooling=arguments.pooling,
        language=arguments.language,
        device=arguments.device,
        precision=arguments.precision,
        progress=shows_progress(),
        model=arguments.model,
    )
    scorer.save(arguments.output)
    print(*_report(load(arguments.output)), sep="\n")
    log.info("saved in %s; give that to --model", arguments.output)
    return 0


def _report(model: Model) -> Iterator[str]:
    counts = model.record["parameters"]["documents"]
    yield (
        "Documents: {train} to fit, {validation} to choose settings, {test} to test; "
        "left out: {unusable} unusable, {overlapping} overlapping.".format(**counts)
    )
    yield "Held-out shuffle accuracy in %, with 95% intervals (chance is 50):\n"
    cells = {
        (row.task, row.method): f"{row.value:5.1f} [{row.low:.1f}, {row.high:.1f}]"
        for row in model.accuracy
    }
    yield f"{'task':10}{'coherence':22}{'spm':22}{'cosine, untrained':22}documents"
    for row in model.accuracy:
        if row.method == "spm":
            figures = (f"{cells[row.task, method]:22}" for method in ("coherence", "spm", "cosine"))
            yield f"{row.task:10}{''.join(figures)}{row.documents}"
    yield f"\nsignature: {model.signature}"
