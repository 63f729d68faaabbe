"""Write tables as Markdown, LaTeX and CSV. Users' text stays text in each."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Grid, Settings, grids, with_paper
from bridgescore.report.spreadsheet import inert
from bridgescore.store.files import write_text
from bridgescore.store.software import Software

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#!])", r"\\\1", " ".join(text.split()))


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(c, c) for c in " ".join(text.split()) if c.isprintable())


def markdown(title: str, caption: str, tables: Sequence[Grid]) -> str:
    lines = [f"# {title}", "", _markdown_text(caption)]
    for grid in tables:
        rows = [
            [_markdown_text(grid.corpus), *grid.columns],
            ["---", *["---:"] * len(grid.columns)],
        ]
        for label, cells in grid.rows.items():
            rows.append([_markdown_text(label), *(" ".join(cell).strip() for cell in cells)])
        lines += ["", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n".join(lines) + "\n"


def latex(title: str, caption: str, tables: Sequence[Grid]) -> str:
    lines = [r"% Needs \usepackage{booktabs}."]
    for grid in tables:
        lines += [
            r"\begin{table*}",
            r"\centering\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{latex_text(f'{title}. {caption}')}}}",
            rf"\begin{{tabular}}{{l{'c' * len(grid.columns)}}}",
            r"\toprule",
            " & ".join([latex_text(grid.corpus), *grid.columns]) + r" \\",
            r"\midrule",
        ]
        for label, cells in grid.rows.items():
            lines.append(" & ".join([latex_text(label), *(value for value, _ in cells)]) + r" \\")
            if any(interval for _, interval in cells):
                lines.append("".join(rf" & {{\tiny {interval}}}" for _, interval in cells) + r" \\")
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{table*}"]
    return "\n".join(lines) + "\n"


def csv(frame: pd.DataFrame, digits: int = 2) -> str:
    safe = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        safe[column] = frame[column].map(inert)
    return safe.to_csv(index=False, float_format=f"%.{digits}f", lineterminator="\n")


def write_table(folder: Path, table: Table, content: Content, settings: Settings) -> None:
    """In long form as .csv, and as grids in .md and .tex."""
    long = with_paper(content.rows)
    write_text(folder / f"{table.name}.csv", csv(long, table.digits))
    if table.by_task:
        long = long.assign(corpus=long.corpus + ", " + long.task, task="")
    caption = " ".join([table.filled_caption(settings), content.remark, settings["note"]])
    origin = f"Written by {Software.running()}.\n"
    for suffix, markup, start in (("md", markdown, "\n"), ("tex", latex, "% ")):
        text = markup(table.title, caption, grids(long, table.digits))
        write_text(folder / f"{table.name}.{suffix}", text + start + origin)
