"""Which language a text is in, so that a model does not score another one in silence."""

from collections.abc import Sequence
from functools import cache
from typing import Any

# So many sentences from all through the text, and so many characters of each.
_GLANCE, _SAMPLE = (6, 40), (12, 200)
# Frequent in English, and in hardly any other language.
_ENGLISH = frozenset(
    "the and of that with this it they she you his their from were are been has have not which "
    "would could there when what who but its our your".split()
)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _sample(sentences: Sequence[str], count: int, characters: int) -> str:
    return " ".join(sentence[:characters] for sentence in sentences[:: -(-len(sentences) // count)])


def _probabilities(sentences: Sequence[str]) -> dict[str, float]:
    """By language code, the likeliest first."""
    return dict(_identifier().rank(_sample(sentences, *_SAMPLE)))


def _is_plainly_english(sample: str) -> bool:
    """The identifier takes longer to load than a short text takes to score."""
    words = sample.lower().split()
    common = [word for word in words if word in _ENGLISH]
    return len(set(common)) > 1 and len(common) >= len(words) / 8


def detect(sentences: Sequence[str]) -> str:
    return next(iter(_probabilities(sentences)))


def mismatch(sentences: Sequence[str], expected: str) -> list[str]:
    """A warning, if the text is clearly in another language. A short one is often unclear."""
    if expected == "en" and _is_plainly_english(_sample(sentences, *_SAMPLE)):
        return []
    if _identifier().classify(_sample(sentences, *_GLANCE))[0] == expected:
        return []
    probabilities = _probabilities(sentences)
    likeliest = next(iter(probabilities))
    if expected not in probabilities or probabilities[likeliest] < 100 * probabilities[expected]:
        return []
    described = "English (en)" if expected == "en" else f"'{expected}'"
    return [
        f"language: the text seems to be in '{likeliest}', and the model is for {described}, so "
        "the score means little; fit a model for that language"
    ]
