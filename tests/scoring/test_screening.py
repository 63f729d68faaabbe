from types import SimpleNamespace

import pytest

from bridgescore.corpus.source import Text
from bridgescore.scoring.screening import screened

SCORES = [0.001, 0.005, None, 0.05, 0.25, 0.27, 0.0, 1.0]


@pytest.mark.parametrize(
    ("threshold", "margin", "rescored"),
    [(0.05, 1, [1, 3, 4]), (0.05, 0, []), (0.5, 0.65, [5]), (0, 1, []), (1, 1, [])],
)
def test_only_texts_within_the_margin_are_scored_again(threshold, margin, rescored):
    def model(name):
        return lambda texts: (
            SimpleNamespace(id=t.id, coherence=SCORES[t.id], by=name) for t in texts
        )

    texts = [Text(number, "", "") for number in range(len(SCORES))]
    results = list(screened(model("cheap"), model("costly"), threshold, margin, texts))
    assert [result.id for result in results] == list(range(len(SCORES)))
    assert [result.id for result in results if result.by == "costly"] == rescored
