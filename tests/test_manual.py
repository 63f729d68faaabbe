"""The manual repeats the published figures cell by cell, its links hold, and its sample is real."""

import functools
import re
from typing import NamedTuple

import pandas as pd
import pytest

from bridgescore.registry.ood_methods import DEFAULT
from bridgescore.registry.tables import BY_NAME
from bridgescore.report.paper import published as paper_figure
from samples import ROOT

PUBLISHED = ROOT / "results/published"
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/*.md"))]
NUMBER = r"(?<![\w.-])-?\d+(?:\.\d+)?(?![\w-])"
BLOCK = [f"block_{size}" for size in (1, 2, 5, 10)]
LOCAL = [f"local_{size}" for size in (1, 2, 3)]
MIXED = [f"mixed_{size}" for size in (1, 2, 5, 10)]
ANSWERS = ["answer", "with_question"]
COMPARED = "causal", "e5", "perplexity", "length"
PARTS = [f"causal/{part}" for part in ("fluency", "connection", "order", "novelty")]
RATES = ["documents_per_second", *(f"ratio_to_{p}" for p in ("e5", "transformers", "openvino"))]
RATES += ["percent_of_limit"]
E5 = "e5/general/coherence"


class Row(NamedTuple):
    label: str
    cells: list[str]
    header: list[str]  # of the cells

    @property
    def name(self):
        return "".join(re.findall("`(.+?)`", self.label)[:1])

    @property
    def tasks(self):
        return [cell.replace(" ", "_") for cell in self.header]


@functools.cache
def _table(name):
    return pd.read_csv(PUBLISHED / f"{name}.csv")


def rows(name, **keys):
    frame = _table(name)
    return frame[(frame[list(keys)] == pd.Series(keys)).all(axis=1)]


def figures(name, columns=("value", "low", "high"), **keys):
    """Those of the one row with these keys, or none. A cell may leave out all but the first."""
    matching = rows(name, **keys)
    assert len(matching) <= 1, keys
    return [value for value in matching[list(columns)].to_numpy().ravel() if pd.notna(value)]


def values(name, column="value", **keys):
    return figures(name, [column], **keys)


def causal(name, corpus, task, methods):
    return [figures(f"default/causal-{name}", corpus=corpus, task=task, method=m) for m in methods]


# Each of these gives, for a row, the figures of each cell; or None for a cell that is not ours.


def default_headline(row):
    if row.label.startswith("Spearman"):
        default, *rest = causal("ratings", "mean", "all", COMPARED)
        return [default, against_default("ratings", "mean", "all")[0], *rest]
    tasks = {"shuffled": "shuffle", "scrambled": "salad", "loops": "loop", "spam": "spam"}
    tasks |= {"other texts": "stitched", "under 0.05": "sound"}
    (task,) = (task for words, task in tasks.items() if words in row.label)
    default, *rest = causal("domains", "all", task, COMPARED)
    return [default, against_default("domains", "all", task)[0], *rest]


def against_default(name, corpus, task):
    own = figures(f"fast/fast-{name}", corpus=corpus, task=task, method="fast")
    return [own, *causal(name, corpus, task, COMPARED[:2])]


def shuffle_headline(row):
    method, column = (row.name, "value") if row.name else ("gpt2/cl/spm", "paper")
    return [values("baselines", column, method=method, task=task) for task in row.tasks]


def ood_headline(row):
    keys = {"method": f"gpt2-small/{row.name}", "metric": "auroc"}
    tasks = [
        values("ood-tasks", corpus=cell.split("`")[1], task="near", **keys)
        for cell in row.header[2:]
    ]
    return [*(values("ood", task=task, **keys) for task in ("far", "near")), *tasks]


def ood_tasks(row):
    keys = {"method": f"gpt2-small/{row.name}", "metric": "auroc"}
    columns = (cell.replace("`", "").split() for cell in row.header[1:])
    tested = [values("ood-tasks", corpus=corpus, task=task, **keys) for corpus, task in columns]
    return [values("ood-validation", corpus="mean", **keys), *tested]


def hc3_sources(row):
    keys = {"task": "answer", "metric": "accuracy"}
    return [
        tuple(
            values(
                "hc3/detection", corpus=f"hc3/{source}.jsonl", method=f"{row.name}/{name}", **keys
            )[0]
            for name in ("spm", "spm-shuffled", "spm-order")
        )
        for source in ("wiki_csai", "medicine")
    ] + [
        values("hc3-protocol", corpus=source, task="all", method=f"{row.name}/spm")
        for source in ("wiki_csai", "medicine")
    ]


def default_ratings(row):
    ours = [
        causal("ratings", row.name, t, ["causal"])[0] for t in ("all", "scored", "within_systems")
    ]
    return [*ours, *causal("ratings", row.name, "all", COMPARED[1:]), None]


def default_domains(row):
    shuffles = causal("domains", row.name, "shuffle", COMPARED[:2])
    return [
        *causal("domains", row.name, "sound", COMPARED[:2]),
        *([[], []] if row.name == "all" else shuffles),  # the table above has these
        *causal("domains", row.name, "transitions", ["causal"]),
    ]


def e5_card(row):
    def cell(name, task, method=E5, **keys):
        return figures(name, corpus=row.name, task=task, method=method, **keys)

    if len(row.cells) == 3:
        block = rows("domains", corpus=row.name, task="block_1")
        methods = [
            block.method[block.method.str.endswith(end)].item() for end in ("coherence", "cosine")
        ]
        return [[block.n.iloc[0]], *(cell("domains", "block_1", method) for method in methods)]
    return [
        values("general/card", "n", corpus=row.name, task="block_1", method=E5),
        *(cell("general/card", "block_1", method) for method in (E5, "e5/cosine")),
        cell("general/card", "local_1"),
        cell("general/perturbations", "reversal"),
        *(cell("general/locations", "insertion", m, metric="located") for m in (E5, "e5/cosine")),
    ]


def on_cities(name, row, **keys):
    return [
        figures(f"general/{name}", corpus="wikisection", task=t, method=row.name, **keys)
        for t in row.tasks
    ]


def e5_shuffles(row):
    if row.name:
        return on_cities("card", row)
    methods = (
        "entity-grid",
        "unified",
        "gpt2/cl/spm",
        "gpt2/cl/spm+cls",
        "gpt2/sp/spm",
        "llama3-3b/cl/spm",
    )
    return [
        [max(paper_figure("wikisection", t, m, "accuracy") or 0 for m in methods)]
        for t in row.tasks
    ]


def e5_ratings(row):
    metric = "partial" if "less length" in row.label else "spearman"
    task = "sample" if "sample" in row.label else "all"
    columns = [("hanna", task), ("hanna-machine", task), ("hanna-machine", "test")]
    columns += [("ellipse", task), ("summeval", task)]
    return [
        figures("general/ratings", corpus=c, task=t, method=row.name, metric=metric)
        for c, t in columns
    ]


def e5_calibration(row):
    def cell(method, metric, column="value"):
        keys = {"corpus": "fitted corpora", "task": row.name, "metric": metric}
        return values("general/calibration", column, method=f"e5/general/{method}", **keys)

    ours = [cell("coherence", metric) for metric in ("mean", "below_0.1", "distance", "flagged")]
    return [
        cell("coherence", "mean", "n"),
        *ours,
        *(cell("chi-square", m) for m in ("distance", "flagged")),
    ]


def e5_ablation(row):
    columns = [*(("validation", task) for task in row.tasks[:-1]), ("hanna-machine", "spearman")]
    return [figures("general/ablation", corpus=c, task=t, method=row.name) for c, t in columns]


def first_paper(row):
    number, method = int(row.label), re.search("`(.+?)`", row.cells[1])[1]
    names = {1: "baselines", 2: "baselines", 3: "detection", 4: "encoders", 5: "transfer"}
    names |= {6: "detection-grid", 7: "detection-grid", 8: "detectors", 9: "backbones"}
    tasks = {1: BLOCK + LOCAL, 2: MIXED}.get(number, BLOCK if number in (4, 5, 9) else ANSWERS)
    corpus = "hc3" if tasks is ANSWERS else "wikisection"
    keys = {"corpus": row.cells[1].split()[-1].lower() if number == 5 else corpus}
    keys |= {"method": method, "metric": "accuracy"}
    ours, theirs = (
        tuple(
            figure for task in tasks for figure in values(names[number], column, task=task, **keys)
        )
        for column in ("value", "paper")
    )
    return [None, None, ours, theirs, None]


def answers(row):
    corpus = f"hc3/{row.name}.jsonl" if row.name else "hc3"
    keys = {
        "corpus": corpus,
        "task": "answer" + "_matched" * ("like" in row.label),
        "metric": "accuracy",
    }
    methods = [cell.strip("`") for cell in row.header[1:]]
    cells = [values("detection", method=method, **keys) for method in methods]
    stated = (
        [[], [], *cells[2:]] if row.label.startswith("All") else cells
    )  # the table above has two
    return [values("detection", "n", method=methods[0], **keys), *stated]


def tv_score(name, row):
    columns = [(task, metric) for task in ("far", "near") for metric in ("auroc", "fpr95")]
    return [
        tuple(
            figures(
                name, ["value", "paper"], method=f"gpt2-small/{row.name}", task=task, metric=metric
            )
        )
        for task, metric in [*columns, ("in", "flagged")][: len(row.cells)]
    ]


def growth(name, task, *metrics, **keys):
    """A metric has a row for each size of input, and a ratio has one."""
    return [tuple(rows(name, task=task, metric=metric, **keys).value) for metric in metrics]


def scaling(row):
    task = "documents" if row.cells[0].startswith("documents") else "document_length"
    metrics = "work_s", "work_ratio", "time_ratio", "memory_mb", "memory_ratio"
    return [None, *growth("scaling", task, *metrics, method=row.name)]


def scoring(task, metrics, row):
    return [values("scoring", task=task, method=row.name, metric=metric) for metric in metrics]


def billion(row):
    (rate,) = values("scoring", method=row.name, metric="documents_per_second")
    (cores,) = values("scoring", metric="threads")
    hours = 1e9 / rate * cores / 3600
    return [[hours / 1000], [hours / 256 / 24], [hours * 0.04 / 1000]]


def precision_moves(row):
    metrics = "mean_coherence_move", "spearman_move", "largest_spearman_move"
    keys = {"corpus": row.name, "task": row.cells[0]}
    return [None, *(values("precision", metric=metric, **keys) for metric in metrics)]


def corpus_size(row):
    task = {"": "whole run", "collect": "collect/minilm", "measure": "measure/minilm/linear"}
    metrics = "seconds", "time_ratio", "peak_memory_mb", "memory_ratio"
    return growth("corpus-size", task.get(row.name, row.name), *metrics)


def embedding_speed(row):
    return [
        values("embedding", method=row.name, task=f"embed/{name}", metric=metric)
        for name in ("gpt2", "e5", "minilm")
        for metric in ("sentences_per_second", "ratio_to_peer")
    ]


def precision(row):
    return [values("speed", task="block_1", method=f"{row.name}/{name}") for name in row.header]


def segmenters(row):
    columns = ("brown", "f1"), ("treebank", "f1"), ("genres", "recall"), ("brown", "time_ratio")
    return [values("segmentation", method=row.name, corpus=c, metric=m) for c, m in columns]


def document_formats(row):
    metrics = "same_sentences", "time_ratio", "memory_ratio"
    return [values("formats", method=row.name, metric=metric) for metric in metrics]


def findings(row):
    corpora = (cell.strip("`") for cell in row.header[1:])
    return [None, *(figures("default/findings", corpus=c, task=row.name) for c in corpora)]


def systems(row):
    return [figures("systems", corpus=row.name, method=m.strip("`")) for m in row.header]


# By the page, and by the first cell of the header without its link.
SOURCES = {
    ("README", "Test"): default_headline,
    ("README", ""): shuffle_headline,
    ("README", "Method"): ood_headline,
    ("coherence", "Rated set"): default_ratings,
    ("coherence", "Perturbation"): lambda row: causal("domains", "all", row.name, COMPARED),
    ("coherence", "Domain"): default_domains,
    ("coherence", "Copy"): lambda row: causal("copies", "all", row.name, ["causal", *PARTS, "e5"]),
    ("fast", "Rated set"): lambda row: against_default("ratings", row.name, "all"),
    ("fast", "Test"): lambda row: against_default("domains", "all", row.name),
    ("cluster", "Margin"): lambda row: [
        values("fast/fast-teacher", corpus=corpus, task=f"margin_{row.name}", metric=metric)
        for corpus in ("originals", "copies")
        for metric in ("rescored", "same")
    ],
    ("e5", "Text"): e5_card,
    ("e5-tests", "card"): e5_shuffles,
    ("e5-tests", "perturbations"): lambda row: on_cities("perturbations", row),
    ("e5-tests", "locations"): lambda row: on_cities(
        "locations", row, metric="flagged" if "flagged" in row.label else "located"
    ),
    ("e5-tests", "ratings"): e5_ratings,
    ("e5-tests", "calibration"): e5_calibration,
    ("e5-tests", "ablation"): e5_ablation,
    ("paper", "Paper"): first_paper,
    ("paper", "Pairs"): answers,
    ("tv-score", "ood"): functools.partial(tv_score, "ood"),
    ("tv-score", "authors' protocol"): functools.partial(tv_score, "ood"),
    ("tv-score", "ood-wordings"): functools.partial(tv_score, "ood-wordings"),
    ("ood-tasks", "ood-tasks"): ood_tasks,
    ("hc3", "Backbone and encoder"): hc3_sources,
    ("speed", "Model"): scaling,
    ("speed", "Scored by"): functools.partial(scoring, "score", RATES),
    ("speed", "Command"): functools.partial(scoring, "start", ["seconds", "ratio_to_import"]),
    ("speed", "Rated set"): precision_moves,
    ("cluster", "Scored by"): billion,
    ("speed", "Sentences a second, and ratio"): embedding_speed,
    ("speed", "Block 1 accuracy, %, on 658 articles"): precision,
    ("sentences", "Segmenter"): segmenters,
    ("documents", "Saved as"): document_formats,
    ("findings", "Flagged, %"): findings,
    ("findings", "Ranked by"): lambda row: [figures("default/findings", method=row.name)],
    ("ranking", "Scores"): lambda row: [
        tuple(rows("coverage", corpus=row.name, task=task).value) for task in row.header
    ],
    ("ranking", "Rated set"): systems,
    ("cluster", "Of all jobs"): corpus_size,
}


def tables_of_figures():
    """Each table that has a cell of decimal numbers alone."""
    for page in PAGES:
        for table in re.findall(r"(?:^\|.*\n)+", page.read_text(), re.M):
            if re.search(r"\| -?\d+\.\d+[^|a-z]* \|", table):
                lines = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", table).splitlines()
                header, _, *body = (
                    [cell.strip() for cell in line.split("|")[1:-1]] for line in lines
                )
                key = page.stem, header[0]
                yield pytest.param(
                    key, [Row(row[0], row[1:], header[1:]) for row in body], id="-".join(key)
                )


def agrees(cell, expected):
    """A list may be cut to its first figure, and a tuple is shown whole."""
    shown = re.findall(NUMBER, cell)
    if isinstance(expected, list) and len(shown) == 1:
        expected = expected[:1]
    return len(shown) == len(expected) and all(
        abs(float(text) - value) <= 0.5001 * 10 ** -len(text.partition(".")[2])
        for text, value in zip(shown, expected, strict=True)
    )


@pytest.mark.parametrize(("key", "table"), list(tables_of_figures()))
def test_each_cell_repeats_its_published_figure(key, table):
    for row in table:
        for column, cell, expected in zip(row.header, row.cells, SOURCES[key](row), strict=True):
            assert expected is None or agrees(cell, expected), (row.label, column, cell, expected)


def test_the_default_detector_is_the_best_on_validation_questions():
    means = rows("ood-validation", corpus="mean").set_index("method").value
    assert means.idxmax() == f"gpt2-small/{DEFAULT}"


def test_no_source_has_lost_its_table():
    assert {table.values[0] for table in tables_of_figures()} == set(SOURCES)


def test_figures_that_are_swapped_or_left_out_do_not_agree():
    assert agrees("1.5 [1.0, 2.0]", [1.52, 1, 2])
    assert not any(agrees(cell, (1.5, 2.5)) for cell in ("2.5 1.5", "1.5", "", "1.5 2.6"))


@pytest.mark.parametrize("path", sorted(PUBLISHED.rglob("*.md")), ids=lambda path: path.stem)
def test_a_published_table_has_the_registrys_title_and_caption(path):
    title, _, caption = path.read_text().replace("\\", "").splitlines()[:3]
    table, seeds = BY_NAME[path.stem], 3 if "of 3 seeds" in caption else 1
    assert title == f"# {table.title}"
    assert caption.startswith(table.filled_caption({"seeds": seeds, "rate": 5, "device": "cpu"}))


def test_links_and_their_headings_hold():
    pattern = r"\]\(([^)#:]*)(?:#([^)]+))?\)"
    links = [(page, *link) for page in PAGES for link in re.findall(pattern, page.read_text())]
    assert len(links) > 100
    for page, file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@pytest.mark.slow
def test_the_readmes_sample_is_what_the_command_prints(command):
    sample = re.search(r"```console\n\$ \S+ score (\S+)\n(.*?)```", PAGES[0].read_text(), re.S)
    shown, printed = sample[2], command(f"score {ROOT / sample[1]}").out
    assert re.sub(NUMBER, "", printed) == re.sub(NUMBER, "", shown)
    numbers = [list(map(float, re.findall(NUMBER, text))) for text in (printed, shown)]
    assert numbers[0] == pytest.approx(numbers[1], abs=0.011)
