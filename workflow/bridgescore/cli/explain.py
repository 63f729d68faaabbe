"""`bridgescore explain`."""

import re
import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial

from bridgescore.cli import inputs, rows
from bridgescore.cli.console import printable, shows_progress, with_flags
from bridgescore.cli.outputs import Output, json_line, rounded
from bridgescore.coherence.interface import PARTS
from bridgescore.corpus.source import Text
from bridgescore.scoring import page
from bridgescore.scoring.documents import with_sources
from bridgescore.scoring.results import Explanation, Transition

FOUND = 3  # the exit status of `--check`; 1 is an error, and 2 a wrong flag

_TOP = 5
_QUOTED = 400  # characters of a sentence
_ROW = re.compile(r"(.*?)(?:, line (\d+))?(?:, (?:row|record|item) (\d+))?", re.DOTALL)


def run(arguments: Namespace) -> int:
    texts = inputs.Inputs(arguments.files, arguments, whole_names=True)
    output = Output(arguments, arguments.files)
    explain = partial(inputs.scorer(arguments).explanations, progress=shows_progress())
    found = unread = False

    def explained() -> Iterator[tuple[Text, Explanation]]:
        nonlocal found, unread
        for source, explanation in with_sources(explain, texts):
            reason = explanation.score.reason
            found |= bool(explanation.findings)
            unread |= (reason or "").startswith(("unreadable", "too long"))
            score = replace(explanation.score, reason=reason and with_flags(reason))
            yield source, replace(explanation, score=score)

    if output.format == "jsonl":
        output.write(_json(explanation, arguments.top) for _, explanation in explained())
    elif output.format == "html":
        output.write(page.render((pair[1] for pair in explained()), arguments.top or _TOP))
    else:
        output.write(_text(explained(), arguments.top or 0))
    if texts.failed or (arguments.check and unread):
        return 1
    return FOUND if arguments.check and found else 0


def _json(explanation: Explanation, top: int | None) -> str:
    transitions = [
        asdict(step) | {n: rounded(getattr(step, n)) for n in ("surprise", "repeated", "share")}
        for step in explanation.transitions[:top]
    ]
    return json_line(rows.row(explanation.score, {"transitions": transitions}, signature=True))


def _text(explained: Iterable[tuple[Text, Explanation]], top: int) -> Iterator[str]:
    signature = None
    for source, explanation in explained:
        lines = [_finding(source, step) for step in explanation.findings]
        yield "\n".join([*lines, *_summary(explanation), *_weakest(explanation, top)]) + "\n\n"
        signature = explanation.score.signature
    if signature:
        yield f"signature: {signature}\n"


def _finding(source: Text, step: Transition) -> str:
    """A document in a file of rows has the line of its row, and its own place follows."""
    match = _ROW.fullmatch(source.place)
    assert match
    if row := match[2] or match[3]:
        where, within = f"{match[1]}:{row}:1", f" [{source.id}, {step.place}]"
    else:
        where = f"{source.place}:{step.line}:{step.column}"
        within = f" [{step.place}]" * bool(source.places)
    return printable(f"{where}: {step.kind}: {step.message}{within}")


def _summary(explanation: Explanation) -> Iterator[str]:
    score, name = explanation.score, printable(explanation.score.id)
    if score.reason:
        yield f"{name}: no score: {printable(score.reason)}"
        return
    spm, count = "" if score.spm is None else f", spm {score.spm:.3f}", len(explanation.findings)
    findings = f"{count or 'no'} finding{'s' * (count != 1)}"
    yield f"{name}: coherence {score.coherence:.3f}{spm}, {score.sentences} sentences, {findings}"
    if score.raw is not None:
        yield ", ".join(f"{part} {getattr(score, part):.2f}" for part in PARTS)
    yield from (f"warning: {printable(warning)}" for warning in score.warnings)


def _weakest(explanation: Explanation, top: int) -> Iterator[str]:
    for rank, step in enumerate(explanation.transitions[:top], 1):
        share = "" if explanation.score.spm is None else f", {step.share:.1%} of spm"
        yield (
            f"\n{rank}. {printable(step.place)}, characters {step.start}-{step.end}: "
            f"surprise {step.surprise:.2f}{' (flagged)' * step.flagged}{share}"
        )
        yield _quoted("   from: ", step.previous)
        yield _quoted("     to: ", step.sentence)


def _quoted(label: str, sentence: str) -> str:
    shown = sentence if len(sentence) <= _QUOTED else sentence[:_QUOTED] + "..."
    width = min(max(shutil.get_terminal_size((100, 0)).columns, 40), 100)
    return textwrap.fill(
        printable(shown), width, initial_indent=label, subsequent_indent=" " * len(label)
    )
