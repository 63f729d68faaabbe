import numpy as np

from bridgescore.scoring.holdout import Holdout


def split(count, content=lambda n: n, group=lambda n: None):
    """The numbers of the documents in each split."""
    trained = []
    holdout = Holdout(trained.append)
    for n in range(count):
        holdout.add(np.full((3, 1), n), [f"{content(n)} and {k}" for k in "abc"], group(n))
    return [{int(d.embeddings[0, 0]) for d in part} for part in (trained, *holdout.held_out())]


def test_each_document_is_in_one_split_and_the_held_out_stay_few():
    assert list(map(len, split(100))) == [70, 20, 10]
    train, validation, test = split(5000)
    assert list(map(len, (train, validation, test))) == [4400, 300, 300]
    assert train | validation | test == set(range(5000))
    assert 2000 < np.mean(list(test)) < 3000  # from all through the stream


def test_a_group_stays_in_one_split():
    parts = [{n % 50 for n in part} for part in split(4000, group=lambda n: f"g{n % 50}")]
    assert list(map(len, parts)) == [35, 10, 5]


def test_no_held_out_document_has_a_copy_in_another_split():
    parts = split(600, content=lambda n: n % 300)
    train, validation, test = ({n % 300 for n in part} for part in parts)
    assert validation
    assert test
    assert len(train | validation | test) == len(train) + len(parts[1]) + len(parts[2])
