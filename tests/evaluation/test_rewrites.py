from collections import Counter

import pytest

from bridgescore.corpus.segmentation import words
from bridgescore.corpus.splits import by_source
from bridgescore.evaluation.rewrites import FOREIGN, REWRITES, copies
from samples import STORY, speeches

DONORS = speeches(9, 6)


def copy(name, sentences=STORY, testing=False):
    return copies(sentences, DONORS, [name], testing=testing)[1]


@pytest.mark.parametrize("name", REWRITES)
def test_a_copy_differs_from_its_original_and_is_the_same_every_time(name):
    assert copy(name) == copy(name)
    assert copy(name).sentences != STORY
    assert len(copy(name, ["?", "..."]).sentences) >= 2


@pytest.mark.parametrize("name", ["shuffle", "reversal", "insertions", "stitched", "loop"])
def test_origins_say_where_each_sentence_is_from(name):
    foreign = {sentence for donor in DONORS for sentence in donor}
    for origin, sentence in zip(*copy(name)[1:], strict=True):
        assert sentence in (foreign if origin == FOREIGN else [STORY[origin]])


def test_salad_keeps_each_sentences_words():
    for scrambled, sentence in zip(copy("salad").sentences, STORY, strict=True):
        assert Counter(words(scrambled)) == Counter(words(sentence))


def test_the_tests_padding_is_not_that_of_fitting():
    fitting, testing = (
        {
            sentence
            for text in DONORS
            for at, sentence in zip(*copy("padding", text, flag)[1:], strict=True)
            if at == FOREIGN
        }
        for flag in (False, True)
    )
    assert fitting
    assert testing
    assert not fitting & testing


def test_no_source_lies_in_both_halves_and_sources_take_turns():
    sources = [f"s{number % 6}" for number in range(60)]
    first, second = (
        [sources[at] for at in half] for half in by_source(sources, [*map(str, range(60))])
    )
    assert (len(first), len(second), set(first) & set(second)) == (30, 30, set())
    assert len(set(first[:3])) == 3
