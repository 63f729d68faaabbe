import numpy as np
import pytest

from bridgescore import InputError, Score
from bridgescore.evaluation import means
from bridgescore.scoring import arguments, ranking
from bridgescore.scoring.comparison import compare


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(means.interval, "__defaults__", (100,))


def outputs(values, words=None):
    scores = [Score(0, 9, v, v, "empty" if v is None else None, [], "s") for v in values]
    return list(zip(scores, [100] * len(scores) if words is None else words, strict=True))


def ranked(systems, keys="position"):
    if keys == "position":
        keys = {name: range(len(own)) for name, own in systems.items()}
    return {row.system: row for row in ranking.rank(systems, keys)}


def prompts(systems, field=None):
    texts = {name: list(arguments.texts(own, group_field=field)) for name, own in systems.items()}
    return ranking.prompts(texts, field)


def test_the_best_comes_first_and_beats_only_those_that_are_clearly_worse():
    random = np.random.default_rng(0)
    base = random.uniform(0, 0.6, 60)
    gains = {"low": 0, "high": 0.2, "twin": 0.001}
    rows = ranked({n: outputs(base + g + random.uniform(0, 0.1, 60)) for n, g in gains.items()})
    assert next(iter(rows)) == "high"
    assert (set(rows["high"].beats), rows["low"].beats, rows["twin"].beats) == (
        {"low", "twin"},
        [],
        [],
    )


def test_equal_systems_seldom_have_any_winner(monkeypatch):
    monkeypatch.setattr(means, "interval", lambda values: (0, 1))
    trials = np.random.default_rng(0).random((200, 6, 30))
    rankings = (ranked(dict(zip("abcdef", map(outputs, trial), strict=True))) for trial in trials)
    assert 0 < np.mean([any(row.beats for row in rows.values()) for rows in rankings]) < 0.08


def test_a_system_gains_nothing_by_leaving_hard_prompts_empty_or_out():
    whole = outputs([0.9, 0.8, 0.1, 0.2])
    systems = {"empty": outputs([0.9, 0.8, None, None]), "absent": whole[:2], "whole": whole}
    rows = ranked(systems)
    assert next(iter(rows)) == "whole"
    for name in ("empty", "absent"):
        row = rows[name]
        assert (row.coherence, row.scored, row.unscored) == (pytest.approx(1.7 / 4), 2, 2)
        assert row.length_controlled < rows["whole"].length_controlled


def test_several_outputs_for_an_easy_prompt_weigh_as_one():
    rows = ranked(
        {"a": outputs([0.9, 0.7, 0.2]), "b": outputs([0.2, 0.8])}, {"a": "ppq", "b": "qp"}
    )
    assert rows["a"].coherence == rows["b"].coherence == pytest.approx(0.5)


def test_the_length_control_takes_away_what_length_alone_gains():
    random = np.random.default_rng(0)

    def system(words, merit):
        lengths = random.lognormal(np.log(words), 0.4, 300)
        return outputs(merit + 0.1 * np.log(lengths / 200) + random.normal(0, 0.02, 300), lengths)

    rows = ranked({"wordy": system(400, 0.4), "terse": system(100, 0.45)})
    assert list(rows) == ["wordy", "terse"]
    assert [row.length_controlled for row in rows.values()] == pytest.approx([0.4, 0.45], abs=0.01)


def test_compare_is_the_case_of_two():
    a, b = map(outputs, np.random.default_rng(0).beta([[3], [1]], 2, (2, 40)))
    contrast = compare(
        [[s for s, _ in side] for side in (a, b)], [(n, n) for n in range(40)]
    ).coherence
    row = ranked({"a": a, "b": b})["a"]
    assert (row.coherence, row.low, row.high) == tuple(vars(contrast.a).values())
    assert (row.beats, contrast.p_value < 0.05) == (["b"], True)


def test_outputs_pair_by_a_field_or_by_id_or_by_position_or_not_at_all():
    def rows(field, keys):
        return [{field: key, "text": ""} for key in keys]

    expected = {"a": ["x", "y"], "b": ["y"]}
    assert prompts({"a": rows("Prompt", "xy"), "b": rows("prompt", "y")}, "prompt") == expected
    assert prompts({"a": rows("id", "xy"), "b": rows("id", "y")}) == expected
    assert prompts({"a": rows("id", "xy"), "b": rows("id", "vw")}) == dict.fromkeys("ab", range(2))
    assert prompts({"a": ["", ""], "b": ["", "", ""]}) is None
    unpaired = ranked({"a": outputs([0.5, 0.7]), "b": outputs([0.1, 0.2, 0.3])}, None)["a"]
    assert (unpaired.coherence, unpaired.warnings[-1][:8]) == (pytest.approx(0.6), "unpaired")


@pytest.mark.parametrize(
    ("systems", "field", "message"),
    [
        ({"a": ["x", "y"]}, None, "2 or more systems"),
        ({"a": ["x"], "b": ["y"]}, None, "2 or more prompts"),
        ({"a": [{"p": 1, "text": ""}, "x"], "b": []}, "p", "a, output 1: 'p' is missing"),
        ({name: [{"p": name, "text": ""}] for name in "ab"}, "p", "shares no 'p'"),
    ],
)
def test_what_cannot_be_ranked_is_refused(systems, field, message):
    with pytest.raises(InputError, match=message):
        prompts(systems, field)
