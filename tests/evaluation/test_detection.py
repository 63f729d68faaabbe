import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from bridgescore.evaluation import answers
from bridgescore.report.tables import identification


def test_a_pair_is_the_first_usable_answer_of_each_kind():
    documents = pd.DataFrame(
        [
            ("a", "q", "question", ""),
            ("a", "h", "human", ""),
            ("a", "m1", "machine", "flawed"),
            ("a", "m2", "machine", ""),
            ("a", "m3", "machine", ""),
            ("b", "alone", "human", ""),
        ],
        columns=["group", "document", "role", "reason"],
    ).assign(split="test")
    assert answers.pair_up(documents).values.tolist() == [["a", "test", "q", "h", "m2"]]


def test_the_samples_hold_test_pairs_and_grow_without_changing():
    pairs = pd.DataFrame(
        {"group": list(map(str, range(60))), "split": ["train", "test", "test"] * 20}
    ).assign(human_words=100, machine_words=[120, 121] * 30)
    small, large = answers.marked(pairs, 5), answers.marked(pairs[::-1], 9)
    assert set(small[small.matched].machine_words) == {120}
    assert (small.sampled.sum(), (small.sampled_matched & small.matched).sum()) == (5, 5)
    assert set(small[small.sampled | small.sampled_matched].split) == {"test"}
    assert set(small[small.sampled].group) < set(large[large.sampled].group)


def test_the_question_comes_before_the_answer_unless_it_is_empty():
    vectors, pair = {"q": np.zeros((1, 1)), "h": np.ones((2, 1))}, {"question": "q", "human": "h"}
    paths = [answers.trajectory(vectors, pair, task, "human").ravel() for task in answers.TASKS]
    assert list(map(list, paths)) == [[1, 1], [0, 1, 1]]
    assert len(answers.trajectory(vectors, pair | {"question": ""}, "with_question", "human")) == 2


def test_accuracy_is_by_pair_and_auroc_is_the_rank_statistic():
    human, machine = np.random.default_rng(0).integers([[1], [2]], 8, (2, 50))
    names = {author: [f"{author}{number}" for number in range(50)] for author in answers.AUTHORS}
    pairs = pd.DataFrame(names).assign(human_words=human, machine_words=machine)
    rows = answers.rows(pairs, {"m": answers.length(pairs, "words")}, answers.METRICS, 50)
    table = pd.DataFrame(rows).set_index(["task", "metric"]).loc["answer"]
    assert table.value["accuracy"] == pytest.approx(50 + 50 * np.sign(machine - human).mean())
    assert table.value["auroc"] == pytest.approx(mannwhitneyu(machine, human).statistic / 25)
    assert ((table.low < table.value) & (table.value < table.high)).all()


def test_the_confusion_matrix_is_by_true_domain_and_domains_count_alike():
    taken = {"a1": "a", "a2": "a", "a3": "a", "a4": "b", "b1": "b"}
    frame = pd.DataFrame(
        {"corpus": "c", "document": name, "domain": name[0], "candidate": c, "fit": c == chosen}
        for name, chosen in taken.items()
        for c in "ba"
    )
    shares = {
        (r["corpus"], r["task"]): r["value"] for r in identification.shares([frame], "fit", 20)
    }
    assert shares == {
        ("a", "as_a"): 75,
        ("a", "as_b"): 25,
        ("b", "as_a"): 0,
        ("b", "as_b"): 100,
        ("all domains", "identification"): 87.5,
    }
