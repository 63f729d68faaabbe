"""`bridgescore rank`."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from bridgescore.cli import inputs, rows
from bridgescore.cli.console import log, printable, shows_progress
from bridgescore.cli.outputs import Output, rounded
from bridgescore.coherence.interface import PARTS
from bridgescore.corpus.fields import is_missing
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.registry.formats import COMPRESSED
from bridgescore.report import ranking
from bridgescore.scoring.results import SystemScore

_PICTURES = ".pdf", ".png", ".svg"


def run(arguments: Namespace) -> int:
    paths, by, figure = arguments.files, arguments.by, arguments.figure
    texts = inputs.Inputs(paths, arguments, keep=[by] * bool(by), group_field=arguments.pair_field)
    output = Output(arguments, paths)
    if figure:
        _require_picture(figure, [*paths, *filter(None, [arguments.output])])
    if by:
        systems = _by_field([text for path in paths for text in texts.whole(path)], by)
    elif len(paths) < 2:
        raise InputError("give a file for each system, or name the field that has it with --by")
    else:
        systems = {name: list(texts.whole(path)) for name, path in _named(paths).items()}
    ranked = inputs.scorer(arguments).rank(
        systems, pair_field=arguments.pair_field, progress=shows_progress()
    )
    if output.format == "table":
        output.write(line + "\n" for line in _table(ranked))
    elif output.format == "latex":
        output.write([ranking.latex(ranked)])
    else:
        output.write(rows.written(map(_row, ranked), output.format, {}))
    for warning in dict.fromkeys(warning for row in ranked for warning in row.warnings):
        log.warning("%s", printable(warning))
    if figure:
        from bridgescore.report.figures.ranking import draw  # matplotlib takes a second

        draw(ranked, figure)
    return 0


def _require_picture(path: Path, others: Sequence[Path]) -> None:
    if path.suffix.lower() not in _PICTURES or path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: --figure must be a .pdf, .png or .svg in a folder that exists")
    if any(other.resolve() in (path.resolve(), *path.resolve().parents) for other in others):
        raise InputError(f"{path}: is part of the input or the output; choose another --figure")


def _named(paths: Sequence[Path]) -> dict[str, Path]:
    """By the names of the files, less their suffixes; or by their paths, if those names clash."""
    plain = [path.with_suffix("") if path.suffix.lower() in COMPRESSED else path for path in paths]
    stems = [path.resolve().name if path.is_dir() else path.stem for path in plain]
    for names in (stems, list(map(str, paths))):
        if len(set(names)) == len(paths):
            return dict(zip(names, paths, strict=True))
    raise InputError(f"{max(paths, key=paths.count)}: is named twice")


def _by_field(texts: Sequence[Text], field: str) -> dict[str, list[Text]]:
    systems = defaultdict(list)
    for text in texts:
        value = text.kept.get(field)
        if is_missing(value) or not str(value).strip():
            raise InputError(text.problem or f"{text.place}: '{field}' is missing or empty")
        systems[str(value).strip()].append(text)
    return systems


def _row(system: SystemScore) -> rows.Row:
    return {k: rounded(v) if isinstance(v, float) else v for k, v in asdict(system).items()}


def _table(ranked: Sequence[SystemScore]) -> Iterator[str]:
    header = ["system", "coherence", "low", "high", *PARTS, "words", "scored", "unscored"]
    header.append("length_controlled")
    cells = [[printable(ranking.cell(row, name)) for name in header] for row in ranked]
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    beaten = ["beats", *(printable(", ".join(row.beats)) for row in ranked)]
    for (name, *figures), beats in zip([header, *cells], beaten, strict=True):
        aligned = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), beats]
        yield "  ".join(aligned).rstrip()
    yield f"\nsignature: {ranked[0].signature}"
