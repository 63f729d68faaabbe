"""`bridgescore audit`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from bridgescore.cli.console import printable
from bridgescore.cli.outputs import Output, json_line
from bridgescore.errors import InputError
from bridgescore.report.audit import describe
from bridgescore.store import published
from bridgescore.store.integrity import STATUSES, Finding, Run
from bridgescore.store.software import Software


def run(arguments: Namespace) -> int:
    output, faulty = Output(arguments, [arguments.results]), False
    if arguments.document is not None:
        description = describe(arguments.results, arguments.document, arguments.corpus)
        rows, lines = [description], _document(description)
    elif arguments.corpus:
        raise InputError("--corpus goes with --document")
    else:
        is_published = (arguments.results / published.FILE).is_file()
        audited = (published.Published if is_published else Run)(arguments.results)
        findings = audited.findings()
        rows, lines = list(map(asdict, findings)), _findings(findings, audited.software())
        faulty = any(finding.status in ("stale", "changed", "missing") for finding in findings)
    if output.format == "jsonl":
        output.write(map(json_line, rows))
    else:
        output.write(printable(line) + "\n" for line in lines)
    return int(faulty)


def _findings(findings: list[Finding], used: Iterable[Software | None]) -> Iterator[str]:
    described = (
        f"Made by {software}" + "".join(f"; {fault}" for fault in software.faults())
        for software in filter(None, used)
    )
    yield from dict.fromkeys(described)
    for status in ("missing", "changed", "stale", "unrecorded"):  # causes before their effects
        yield from (f"{status:<10}  {f.path}: {f.detail}" for f in findings if f.status == status)
    counts = Counter(finding.status for finding in findings)
    yield f"{len(findings)} files: " + ", ".join(f"{counts[name]} {name}" for name in STATUSES)


def _document(description: dict[str, Any]) -> Iterator[str]:
    yield "{document}: corpus {corpus}, split {split}, from {place}".format(**description)
    if description["reason"]:
        yield "Left out ({reason}: {detail})".format(**description)
    yield from ("", "Sentences")
    yield from (f"{index:>4}  {text}" for index, text in enumerate(description["sentences"]))
    yield from (
        "",
        "Shuffles (seed, row, shuffle, order)" if description["shuffles"] else "No shuffles.",
    )
    for row in description["shuffles"]:
        lent = f"  (past its end: {row['donor']})" if row["donor"] else ""
        yield "{seed:>4} {row:>4}  {shuffle:<10} ".format(**row) + _runs(row["order"]) + lent
    if not description["scores"]:
        yield from ("", "No scores.")
        return
    yield from ("", "Scores (the mean of each shuffle's copies; --format jsonl has every copy's)")
    frame = pd.DataFrame(description["scores"]).astype({"seed": "Int64"}).astype({"seed": "string"})
    table = frame.fillna({"seed": ""}).pivot_table("value", ["method", "seed"], "task", sort=False)
    text = table.reset_index().to_string(index=False, na_rep="", float_format="{:.4g}".format)
    yield from text.splitlines()


def _runs(order: list[int]) -> str:
    """Such as "3-5 0-2 6"."""
    runs: list[list[int]] = []
    for index in order:
        if runs and runs[-1][-1] == index - 1:
            runs[-1][1:] = [index]
        else:
            runs.append([index])
    return " ".join("-".join(map(str, run)) for run in runs)
