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


def _cells(page, header):
    """Each row's label, and the figures in each of its cells."""
    table = (ROOT / page).read_text().partition(f"\n| {header} |")[2].partition("\n\n")[0]
    rows = [line.split("|")[1:-1] for line in table.splitlines()[2:]]
    assert len(rows) > 4
    for label, *cells in rows:
        yield label, [list(map(float, re.findall(r"-?\d+\.\d+", cell))) for cell in cells]


def _assert_repeats(name, keys, cells):
    published = _published(f"default/causal-{name}").set_index(["corpus", "task", "method"])
    for key, cell in zip(keys, cells, strict=True):
        found = published.loc[[key], ["value", "low", "high"]] if key in published.index else None
        expected = [] if found is None else list(found.iloc[0])
        assert cell in (expected, expected[:1]), key


METHODS = "causal", "e5", "perplexity", "length"
PARTS = [f"causal/{part}" for part in ("fluency", "connection", "order", "novelty")]
COLUMNS = {
    ("Rated set", "ratings"): [
        *(("*", task, "causal") for task in ("all", "scored", "within_systems")),
        *(("*", "all", method) for method in METHODS[1:]),
    ],
    ("Damage", "domains"): [("all", "*", method) for method in METHODS],
    ("Domain", "domains"): [
        *(("*", task, method) for task in ("sound", "shuffle") for method in METHODS[:2]),
        ("*", "transitions", "causal"),
    ],
    ("Copy", "copies"): [("all", "*", method) for method in ("causal", *PARTS, "e5")],
}


@pytest.mark.parametrize(("header", "name"), COLUMNS)
def test_the_tests_of_the_default_model_repeat_the_published_figures(header, name):
    columns = COLUMNS[header, name]
    for label, cells in _cells("docs/coherence.md", header):
        row = label.split("`")[1]
        keys = [tuple(row if part == "*" else part for part in key) for key in columns]
        _assert_repeats(name, keys, cells[: len(keys)])


def test_the_headline_of_the_default_model_repeats_the_published_figures():
    tasks = "shuffle", "salad", "loop", "spam", "stitched", "sound"
    rows = [("ratings", "mean", "all"), *(("domains", "all", task) for task in tasks)]
    for (name, *row), (_, cells) in zip(rows, _cells("README.md", "Test"), strict=True):
        _assert_repeats(name, [(*row, method) for method in METHODS], cells)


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
