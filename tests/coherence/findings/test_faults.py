import re

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from bridgescore.coherence.findings import similarity
from bridgescore.coherence.findings.faults import Fault, by_wording, faults
from bridgescore.coherence.findings.repeats import repeats
from bridgescore.coherence.interface import FLAGGED, Judgement
from bridgescore.scoring.messages import message
from samples import FOREIGN, STORY

FILLER = [f"Lot {n} went to buyer {n + 50} on day {n + 90}." for n in range(40)]


@pytest.mark.parametrize(
    "again",
    [
        STORY[1],
        STORY[1].upper(),
        f"In other words, {STORY[1].lower()}",
        STORY[1].replace(" great", ""),
    ],
)
def test_a_repeat_is_found_however_far_back_it_stood(again):
    assert list(repeats([*STORY, *FILLER, again])) == [(48, 1)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Yes, she said.", STORY[0], "Yes, she said."],
        ["I do not know about that.", *FILLER, "I do not know about that."],
        [f"The rate in the north of the country was {n} percent last year." for n in (4, 5)],
        [f"The same rule has long been in force throughout {n}." for n in ("Peru", "Chad")],
    ],
)
def test_a_stock_phrase_or_a_parallel_sentence_is_no_repeat(sentences):
    assert not list(repeats(sentences))


def test_a_band_holds_the_cosines_within_reach():
    vectors = np.random.default_rng(0).normal(size=(50, 4))
    band, cosines = similarity.of_vectors(vectors), cosine_similarity(vectors)
    for row, column in np.ndindex(band.shape):
        other = row + column - similarity.REACH
        expected = cosines[row, other] if 0 <= other < 50 and other != row else np.nan
        np.testing.assert_allclose(band[row, column], expected)


def judged(surprises, kinds):
    return Judgement(np.array(surprises, float), kinds, similarity.of_words(STORY))


def test_one_stray_sentence_is_one_finding_but_each_garbled_one_counts():
    kinds = ["off-topic"] * 5 + ["garbled"] * 3
    surprises, found = faults(STORY, judged([9, 1, 8, 6, 1, 1, 6, 7], kinds))
    assert found == {2: Fault("off-topic"), 6: Fault("garbled"), 7: Fault("garbled")}
    assert list(np.flatnonzero(surprises >= FLAGGED)) == list(found)


def test_without_a_classifier_the_wording_gives_the_kind_and_a_heading_excuses_it():
    sentences = [*STORY[:2], FOREIGN, *STORY[3:], STORY[2]]
    weak, opens = np.array([1, 9, 1, 1, 1, 1, 1, 9.0]), [False] * 9
    found = faults(sentences, by_wording(weak, sentences, opens), classified=False)[1]
    assert found == {2: Fault("off-topic"), 8: Fault("out-of-order", 1)}
    said = message(8, found[8], sentences, lambda index: f"line {index + 1}", None)
    assert re.search(r'may fit better after "Every night .*" \(line 2\)\.$', said)
    opens[2] = True
    assert list(faults(sentences, by_wording(weak, sentences, opens), classified=False)[1]) == [8]
