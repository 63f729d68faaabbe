import re

import pandas as pd
import pytest

from samples import ROOT


def _published(name):
    return pd.read_csv(ROOT / f"results/published/{name}.csv")


def test_the_headline_table_repeats_the_published_figures():
    published = _published("baselines").set_index(["method", "task"])
    lines = (ROOT / "README.md").read_text().splitlines()
    header, _, *rows = (line.split("|")[1:-1] for line in lines if line.count("|") == 13)
    assert len(rows) > 2
    for label, *cells in rows:
        ours = re.search("`(.+)`", label)
        method, column = (ours[1], "value") if ours else ("gpt2/cl/spm", "paper")
        tasks = [(method, task.strip().replace(" ", "_")) for task in header[1:]]
        assert list(map(float, cells)) == list(published.loc[tasks, column])


def _figures(rows):
    return {*rows.value, *rows.low, *rows.high}


def test_the_card_of_e5_repeats_the_published_figures():
    page = "docs/e5.md"
    names = "general/card", "general/perturbations", "general/locations", "domains"
    published = pd.concat(map(_published, names))
    published = published[published.method.str.endswith(("/coherence", "/cosine"))]
    rows = re.findall(r"^\| [^|]*, `([\w-]+)` \|(.*)", (ROOT / page).read_text(), re.M)
    assert len(rows) > 2
    for corpus, cells in rows:
        figures = set(map(float, re.findall(r"-?\d+\.\d+", cells)))
        assert figures
        assert figures <= _figures(published[published.corpus == corpus])


def test_a_table_that_links_to_its_source_repeats_its_figures():
    page = "docs/e5-tests.md"
    pattern = r"^\| \[\w+\]\(\S*published/(general/\w+)\.md\)(.*?)\n\n"
    tables = re.findall(pattern, (ROOT / page).read_text(), re.M | re.S)
    assert tables
    for name, table in tables:
        published = _published(name)
        rows = re.findall(r"^\| `([^`]+)`[^|]*(.*)", table, re.M)
        assert len(rows) > 2
        for label, cells in rows:
            own = published[(published.method == label) | (published.task == label)]
            assert set(map(float, re.findall(r"-?\d+\.\d+", cells))) <= _figures(own), label


def test_the_map_of_the_paper_repeats_the_published_figures():
    page = (ROOT / "docs/paper.md").read_text()
    files = (ROOT / "results/published").glob("*.csv")
    published = pd.concat(table for table in map(pd.read_csv, files) if "paper" in table)
    rows = re.findall(r"^\| \d \| [^|]+\| `([^`]+)`[^|]*\|([^|]+)\|([^|]+)\|", page, re.M)
    assert {int(n) for n in re.findall(r"^\| (\d) \|", page, re.M)} == set(range(1, 10))
    assert len(rows) > 15
    for method, *cells in rows:
        own = published[published.method == method]
        for cell, column in zip(cells, ("value", "paper"), strict=True):
            assert set(map(float, re.findall(r"[\d.]+", cell))) <= set(own[column])


def _rows(page, header):
    """Each row's method and figures, in the table whose header starts so."""
    table = (ROOT / page).read_text().partition(f"\n| {header}")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| `([\w-]+)`[^|]*(.*)", table, re.M)
    assert len(rows) > 2
    return [
        (f"gpt2-small/{name}", list(map(float, re.findall(r"[\d.]+", own)))) for name, own in rows
    ]


@pytest.mark.parametrize(("name", "more"), [("ood", []), ("ood-wordings", [("in", "flagged")])])
def test_the_tv_score_tables_repeat_the_published_figures(name, more):
    columns = [(task, metric) for task in ("far", "near") for metric in ("auroc", "fpr95")] + more
    published = _published(name).set_index(["method", "task", "metric"])
    for method, figures in _rows("docs/tv-score.md", f"[{name}]"):
        own = published.loc[[(method, *column) for column in columns], ["value", "paper"]]
        assert figures == pd.Series(own.to_numpy().ravel()).dropna().tolist()


def test_the_out_of_distribution_headline_repeats_the_published_figures():
    index = ["method", "task", "metric"]
    tables = [_published(name).set_index(index).value for name in ("ood", "ood-wordings")]
    for method, figures in _rows("README.md", "Method"):
        assert figures == [own[method, task, "auroc"] for own in tables for task in ("far", "near")]


def test_the_speed_table_repeats_the_published_figures():
    published = _published("speed").set_index(["method", "task", "metric"]).value
    rows = re.findall(
        r"^\| `([\w-]+/\w+)` \|(.*\|.*\|.*\|.*)", (ROOT / "docs/speed.md").read_text(), re.M
    )
    assert len(rows) == 5
    for method, cells in rows:
        assert list(map(float, re.findall(r"[\d.]+", cells))) == [
            round(published[method, f"embed/{name}", metric], digits)
            for name in ("gpt2", "e5", "minilm")
            for metric, digits in (("sentences_per_second", 0), ("ratio_to_peer", 1))
        ]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(
            f"docs/{name}.md"
            for name in ("speed", "cluster", "pipeline", "scoring", "e5", "e5-tests")
        ),
        *(f"docs/{name}.md" for name in ("paper", "ood", "tv-score", "coherence", "model-card")),
    ],
)
def test_links_hold(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", (ROOT / page).read_text())
    assert links
    assert [link for link in links if not (ROOT / page).parent.joinpath(link).exists()] == []
