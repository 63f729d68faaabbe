"""`bridgescore ood fit`."""

import math
from argparse import Namespace
from itertools import chain

from bridgescore.cli.console import log, printable, shows_progress
from bridgescore.cli.inputs import Inputs
from bridgescore.cli.outputs import require_room
from bridgescore.detector import OODDetector
from bridgescore.ood import model


def run(arguments: Namespace) -> int:
    texts = Inputs(arguments.files, arguments, group_field=arguments.group_field, prompts=True)
    require_room(arguments.output, [model.FILE], force=arguments.force)
    fitted = OODDetector.fit(
        chain.from_iterable(map(texts.whole, arguments.files)),
        backbone=arguments.backbone,
        revision=arguments.revision,
        template=arguments.template,
        method=arguments.method,
        false_alarm_rate=arguments.false_alarm_rate,
        device=arguments.device,
        progress=shows_progress(),
        precision=arguments.precision,
    )
    fitted.save(arguments.output)
    detector = model.load(arguments.output)
    print(
        "Prompts: {fitted} to fit, {held_out} to set the threshold; {truncated} were cut to fit "
        "the backbone. Left out: {unusable} unusable, {repeated} repeated.".format(
            **detector.counts
        )
    )
    if math.isfinite(detector.threshold):
        print(
            f"A score above {detector.threshold:.6g} is flagged: "
            f"of new prompts like these, up to {100 * detector.false_alarm_rate:g}% on average."
        )
    print(f"signature: {printable(detector.signature)}")
    log.info("saved in %s; give that to `ood score` as --model", arguments.output)
    return 0
