import re

import pandas as pd
import pytest

from samples import ROOT


def test_the_headline_table_repeats_the_published_figures():
    published = pd.read_csv(ROOT / "results/published/baselines.csv").set_index(["method", "task"])
    lines = (ROOT / "README.md").read_text().splitlines()
    header, _, *rows = (line.split("|")[1:-1] for line in lines if line.count("|") == 13)
    assert len(rows) > 2
    for label, *cells in rows:
        ours = re.search("`(.+)`", label)
        method, column = (ours[1], "value") if ours else ("gpt2/cl/spm", "paper")
        tasks = [(method, task.strip().replace(" ", "_")) for task in header[1:]]
        assert list(map(float, cells)) == list(published.loc[tasks, column])


@pytest.mark.parametrize("page", ["README.md", "docs/model-card.md"])
def test_the_shipped_models_tables_repeat_the_published_figures(page):
    files = (ROOT / f"results/published/{name}.csv" for name in ("shipped-model", "domains"))
    published = pd.concat(map(pd.read_csv, files))
    rows = re.findall(r"^\| [^|]*`([\w-]+)`[^|]*\|(.*)", (ROOT / page).read_text(), re.M)
    rows = [(corpus, cells) for corpus, cells in rows if corpus in set(published.corpus)]
    assert len(rows) > 2
    for corpus, cells in rows:
        own = published[published.corpus == corpus]
        known = {f"{value:.2f}" for value in [*own.value, *own.low, *own.high]}
        assert set(re.findall(r"-?\d+\.\d+", cells)) <= known


def test_the_map_of_the_paper_repeats_the_published_figures_and_its_links_hold():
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
    links = re.findall(r"\]\(([^)#:]+)[)#]", page)
    assert [link for link in links if not (ROOT / "docs" / link).exists()] == []
