import pandas as pd
import pytest

from bridgescore.registry.tables import BY_NAME
from bridgescore.report import markup
from bridgescore.report.rows import grids, with_paper
from bridgescore.report.tables.accuracy import chosen_rows

METRICS = pd.DataFrame(
    [
        (corpus, method, task, seed, 90.0, 80.04, 95.06, 12)
        for corpus in ("wikisection", "my_news")
        for method in ("gpt2/cl/spm", "gpt2/cl/bbscore", "length")
        for task in ("local_1", "block_10", "block_2", "mixed_2")
        for seed in (None, 3)
    ],
    columns=["corpus", "method", "task", "seed", "value", "low", "high", "n"],
).astype({"seed": "Int64"})


def long_form(name):
    return with_paper(chosen_rows(METRICS, BY_NAME[name]))


def test_the_long_form_has_the_papers_figure_only_where_it_has_one():
    lines = markup.csv(long_form("shuffle")).splitlines()
    assert lines[:4] == [
        "corpus,task,method,metric,value,low,high,n,paper",
        "wikisection,block_2,gpt2/cl/spm,accuracy,90.00,80.04,95.06,12,94.72",
        "wikisection,block_10,gpt2/cl/spm,accuracy,90.00,80.04,95.06,12,95.67",
        "wikisection,local_1,gpt2/cl/spm,accuracy,90.00,80.04,95.06,12,56.35",
    ]
    assert [line.endswith(",") for line in lines[1:]] == [False] * 6 + [True] * 12


def test_each_table_takes_its_own_rows():
    encoders, seeds = (long_form(name) for name in ("encoders", "seeds"))
    assert set(encoders.method) == {"gpt2/cl/spm"}
    assert list(encoders.task.unique()) == ["block_2", "block_10", "mixed_2"]
    assert set(seeds.metric) == {"accuracy_seed_3"}


def test_markdown_and_latex_set_the_paper_under_ours_and_keep_text_as_text():
    shown, note = grids(long_form("mixed")), r"5% <b> \input{x} | $a_b$"
    markdown, latex = markup.markdown("T", note, shown), markup.latex("T", note, shown)
    assert "| gpt2/cl/spm | 90.00 [80.0, 95.1] |\n| gpt2/cl/spm, paper | 86.03 |" in markdown
    assert r"5% \<b\> \\input{x} \| \$a\_b\$" in markdown
    assert r"gpt2/cl/spm, paper & 86.03 \\" in latex
    assert r"my\_news & mixed 2 \\" in latex
    assert r"5\% \textless{}b\textgreater{} \textbackslash{}input\{x\} \textbar{} \$a\_b\$" in latex


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\tx"])
def test_a_csv_cell_cannot_be_a_formula(cell):
    assert markup.csv(pd.DataFrame({"id": [cell], "n": [-1]})) == f"id,n\n'{cell},-1\n"
