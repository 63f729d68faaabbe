from dataclasses import replace

import pytest

from bridgescore.corpus.overlap import overlaps
from bridgescore.corpus.splits import Document
from samples import STORY, speeches

TESTED = Document("a", "tested", "tested", "test", STORY, title="The Café (story)")
OTHER = speeches(1, 8)[0]


def signs(*documents):
    return overlaps([TESTED, *documents])[["checked", "other", "sign"]].values.tolist()


def training(sentences, **marks):
    return Document("b", "seen", "seen", "train", sentences, **marks)


@pytest.mark.parametrize(
    ("document", "sign"),
    [
        (training([*map(str.upper, STORY[:5]), *OTHER]), "sentences"),
        (training(OTHER, title="the cafe\u0301 ( story )"), "title"),
        (training([" ".join(STORY[:3]), " ".join(STORY[3:6]), *OTHER]), "phrases"),
        (training([*STORY[:3], *OTHER]), "some phrases"),
    ],
)
def test_a_recurring_document_is_found_by_its_first_sign(document, sign):
    assert signs(document) == [[1, 0, sign]]


def test_one_shared_sentence_and_a_copy_within_a_split_are_no_overlap():
    assert signs(training([STORY[0], *OTHER]), replace(TESTED, id="twin")) == []


def test_the_share_of_phrases_is_that_of_the_shorter_document():
    words = [f"w{number}" for number in range(107)]
    whole = replace(TESTED, sentences=[" ".join(words)], title=None)
    part = training([" ".join([*words[:22], *"abcde"])])  # 15 of its 20 phrases of eight words
    assert list(overlaps([whole, part]).phrases) == [0.75]


def test_boilerplate_that_many_documents_share_is_no_overlap():
    many = [training([f"{number} {' '.join(STORY)}"]) for number in range(6)]
    assert signs(*many) == []


def test_the_papers_test_pairs_towns_of_one_name_across_corpora():
    town = replace(TESTED, sentences=["Salem is a small town in Ohio.", *STORY])
    namesake = training(["Salem, the capital city in Oregon, is wet.", *OTHER])
    trial = training(["Salem witch trials were held in 1692.", *OTHER])
    matches = overlaps([town, namesake, trial, replace(namesake, corpus="a")])
    assert matches[["checked", "other", "sign", "phrases"]].values.tolist() == [
        [1, 0, "settlement", 0]
    ]
