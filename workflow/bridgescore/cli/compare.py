"""`bridgescore compare`."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict

from bridgescore.cli import inputs
from bridgescore.cli.console import printable, shows_progress
from bridgescore.cli.outputs import Output, json_line
from bridgescore.scoring.results import Comparison, Estimate


def run(arguments: Namespace) -> int:
    paths = [arguments.a, arguments.b]
    texts = inputs.Inputs(paths, arguments)
    output = Output(arguments, paths)
    a, b = (list(texts.whole(path)) for path in paths)
    names = list(map(str, paths))
    result = inputs.scorer(arguments).compare(
        a, b, pair_by=arguments.pair_by, progress=shows_progress(), names=(names[0], names[1])
    )
    if output.format == "json":
        output.write([json_line({"a": names[0], "b": names[1]} | asdict(result))])
    else:
        output.write(line + "\n" for line in _table(result, names))
    return 0


def _table(result: Comparison, names: list[str]) -> Iterator[str]:
    for side, name, unscored, unpaired in zip(
        "AB", names, result.unscored, result.unpaired, strict=True
    ):
        yield f"{side}: {printable(name)} ({unscored} without a score, {unpaired} without a pair)"
    yield f"Means over {result.pairs:,} pairs, with 95% intervals and a paired t-test:\n"
    rows = [["", "A", "B", "B - A", "p"]]
    for label, contrast, digits in (
        ("coherence (higher is better)", result.coherence, 3),
        ("spm (lower is better)", result.spm, 3),
        ("sentences", result.sentences, 1),
    ):
        if contrast:
            cells = [_cell(e, digits) for e in (contrast.a, contrast.b, contrast.difference)]
            rows.append([label, *cells, f"{contrast.p_value:.4f}"])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
    yield ""
    yield from (f"warning: {warning}" for warning in result.warnings)
    yield f"signature: {result.signature}"


def _cell(estimate: Estimate, digits: int) -> str:
    return "{:z.{d}f} [{:z.{d}f}, {:z.{d}f}]".format(*asdict(estimate).values(), d=digits)
