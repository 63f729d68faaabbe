"""A ranking of systems as a table for a paper."""

from collections.abc import Sequence

from bridgescore.coherence.interface import PARTS
from bridgescore.report.markup import latex_text
from bridgescore.scoring.results import SystemScore

_FORMATS = dict.fromkeys(("coherence", "low", "high", "length_controlled"), ".3f")
_FORMATS |= dict.fromkeys(PARTS, ".2f") | {"words": ".0f"}
_CAPTION = (
    "Mean coherence by system, from 0 to 1, with a 95% interval. An output that is missing or has "
    "no score counts as 0. LC: controlled for length. Beats: the ranks that are worse at the 5% "
    "level, with Holm's correction."
)


def cell(row: SystemScore, name: str) -> str:
    value = getattr(row, name)
    return "-" if value is None else format(value, _FORMATS.get(name, ""))


def latex(ranked: Sequence[SystemScore]) -> str:
    ranks = {row.system: rank for rank, row in enumerate(ranked, 1)}
    parts = [part for part in PARTS if any(getattr(row, part) is not None for row in ranked)]
    names = [*parts, "words", "scored", "unscored"]
    header = ["", "System", "Coherence", r"95\% interval", "LC", *map(str.title, names), "Beats"]
    body = [
        [
            str(ranks[row.system]),
            latex_text(row.system),
            cell(row, "coherence"),
            f"[{cell(row, 'low')}, {cell(row, 'high')}]",
            *(cell(row, name) for name in ("length_controlled", *names)),
            _ranges([ranks[name] for name in row.beats]),
        ]
        for row in ranked
    ]
    signature = r"\textbar{}\allowbreak{}".join(map(latex_text, ranked[0].signature.split("|")))
    first, *rest = (" & ".join(cells) + r" \\" for cells in [header, *body])
    lines = [
        r"% A ranking by bridgescore. Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\scriptsize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{latex_text(_CAPTION)}}}",
        rf"\begin{{tabular}}{{rl{'r' * (len(header) - 3)}l}}",
        *(r"\toprule", first, r"\midrule", *rest, r"\bottomrule"),
        r"\end{tabular}",
        rf"\par\smallskip{{\tiny Signature: {signature}\par}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _ranges(ranks: list[int]) -> str:
    """Such as "2, 4--7"."""
    starts = [rank for rank in ranks if rank - 1 not in ranks]
    ends = [rank for rank in ranks if rank + 1 not in ranks]
    return ", ".join(f"{a}--{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))
