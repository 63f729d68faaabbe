"""`bridgescore explain`."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from bridgescore.cli import inputs, rows
from bridgescore.cli.console import printable, shows_progress, with_flags
from bridgescore.cli.outputs import Output, json_line, rounded
from bridgescore.coherence.interface import PARTS
from bridgescore.scoring import page
from bridgescore.scoring.results import Explanation

_TOP, _LINES = 5, 10
_QUOTED = 400  # characters of a sentence


def run(arguments: Namespace) -> int:
    texts = inputs.Inputs(arguments.files, arguments, whole_names=True)
    output = Output(arguments, arguments.files)
    explanations = inputs.scorer(arguments).explanations(texts, progress=shows_progress())
    shown = map(_for_command, explanations)
    if output.format == "jsonl":
        output.write(_json(explanation, arguments.top) for explanation in shown)
    else:
        render = page.render if output.format == "html" else _text
        output.write(render(shown, arguments.top or _TOP))
    return int(texts.failed)


def _for_command(explanation: Explanation) -> Explanation:
    reason = explanation.score.reason
    return replace(
        explanation, score=replace(explanation.score, reason=reason and with_flags(reason))
    )


def _json(explanation: Explanation, top: int | None) -> str:
    transitions = [
        asdict(step) | {n: rounded(getattr(step, n)) for n in ("surprise", "repeated", "share")}
        for step in explanation.transitions[:top]
    ]
    return json_line(rows.row(explanation.score, {"transitions": transitions}, signature=True))


def _text(explanations: Iterable[Explanation], top: int) -> Iterator[str]:
    signature = None
    for explanation in explanations:
        yield "\n".join(_lines(explanation, top)) + "\n\n"
        signature = explanation.score.signature
    if signature:
        yield f"signature: {signature}\n"


def _lines(explanation: Explanation, top: int) -> Iterator[str]:
    score, name = explanation.score, printable(explanation.score.id)
    if score.reason:
        yield f"{name}: no score: {printable(score.reason)}"
        return
    spm = "" if score.spm is None else f", spm {score.spm:.3f}"
    yield f"{name}: coherence {score.coherence:.3f}{spm}, {score.sentences} sentences"
    if score.raw is not None:
        yield ", ".join(f"{part} {getattr(score, part):.2f}" for part in PARTS)
    yield from (f"warning: {warning}" for warning in score.warnings)
    in_order = sorted(explanation.transitions, key=lambda step: step.index)
    if stale := list(dict.fromkeys(s.place for s in in_order if s.repeated >= page.REPEATED)):
        more = f" and {len(stale) - _LINES} more" if len(stale) > _LINES else ""
        listed = ", ".join(stale[:_LINES]).replace(", line ", ", ")
        yield f"mostly repeated wording: {printable(listed)}{more}"
    for rank, step in enumerate(explanation.transitions[:top], 1):
        yield (
            f"\n{rank}. {printable(step.place)}, characters {step.start}-{step.end}: "
            f"surprise {step.surprise:.2f}{' (flagged)' * step.flagged}"
            + f", {step.share:.1%} of spm"
            * bool(spm)
        )
        yield _quoted("   from: ", step.previous)
        yield _quoted("     to: ", step.sentence)


def _quoted(label: str, sentence: str) -> str:
    shown = sentence if len(sentence) <= _QUOTED else sentence[:_QUOTED] + "..."
    width = min(max(shutil.get_terminal_size((100, 0)).columns, 40), 100)
    return textwrap.fill(
        printable(shown), width, initial_indent=label, subsequent_indent=" " * len(label)
    )
