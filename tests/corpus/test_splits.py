from collections import Counter

from bridgescore.corpus.splits import Document, assign, exclusions


def test_groups_stay_whole_and_shares_are_kept():
    groups = [f"speech {index // 3}" for index in range(300)]
    splits = assign(groups, [None] * 300, validation=0.25, test=0.2, seed=0)
    assert len(set(zip(groups, splits, strict=True))) == 100
    assert Counter(splits) == {"test": 60, "validation": 60, "train": 180}
    assert assign(groups[::-1], [None] * 300, validation=0.25, test=0.2, seed=0) == splits[::-1]
    assert assign(groups, [None] * 300, validation=0.25, test=0.2, seed=1) != splits


def test_validation_comes_out_of_training_unless_a_source_gives_it():
    groups, given = list("abcdefghij"), ["train"] * 5 + ["test"] * 5
    splits = assign(groups, given, validation=0.2, test=0.5, seed=0)
    assert sorted(splits[:5]) == ["train"] * 4 + ["validation"]
    assert splits[5:] == given[5:]
    given[0] = "validation"
    assert assign(groups, given, validation=0.2, test=0.5, seed=0) == given


def document(name, split, letters, group=None, **marks):
    return Document("c", name, group or name, split, [f"Sentence {x}." for x in letters], **marks)


def test_each_document_that_is_left_out_has_a_reason():
    documents = [
        document("copy", "train", "abcd"),
        document("test", "test", "abcd", group="g"),
        document("again", "test", "ABCD"),
        document("sibling", "train", "mno", group="g"),
        document("short", "test", "pq"),
        document("blank", "train", ""),
        document("question", "test", "r", role="question"),
        document("refusal", "test", "stu", flaw="a refusal"),
    ]
    assert exclusions(documents) == [
        ("duplicate", "same text as test (c, test)"),
        None,
        ("duplicate", "same text as test (c, test)"),
        ("overlap", "its group has test documents"),
        ("too short", "2 of the 3 sentences needed"),
        ("empty", "no text"),
        None,
        ("flawed", "a refusal"),
    ]
    assert exclusions(documents[:1], 10) == [("too short", "4 of the 10 sentences needed")]
