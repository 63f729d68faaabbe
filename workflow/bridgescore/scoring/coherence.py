"""From a trajectory to `coherence`: SPM calibrated, and guarded against repetition."""

from collections.abc import Sequence

from scipy.special import ndtr

from bridgescore.bridge.likelihood import MIN_SENTENCES, Array, spm
from bridgescore.scoring.calibration import Calibration

_REPETITIVE = 0.1  # the share of repeated sentences from which a warning is given
# Past this standard score a text is smoother than real text gets, and the scale turns back:
# one unit further on, it stands at the median again.
_TOO_SMOOTH = -4.0


def coherence(
    path: Array, sentences: Sequence[str], covariance: Array, calibration: Calibration
) -> tuple[float, list[str]]:
    """A value from 0 to 1, and warnings. Equal items of `sentences` are repeats.

    A repeat is a step of length 0, the best that SPM knows. So repeats are taken out of the
    path, and the result is multiplied by the share of sentences that remain.
    """
    first: dict[str, int] = {}
    for index, sentence in enumerate(sentences):
        first.setdefault(sentence, index)
    distinct, repeats = len(first), len(sentences) - len(first)
    warnings = []
    if repeats >= _REPETITIVE * len(sentences):
        warnings.append(
            f"repetitive: {repeats} of {len(sentences)} sentences repeat an earlier one, which "
            "flatters spm; coherence is lowered for it"
        )
    if distinct < MIN_SENTENCES:
        return 0.0, warnings
    value = float(spm(path[list(first.values())], covariance))
    standard = calibration.standard_score(value, distinct)
    if standard < _TOO_SMOOTH:
        standard = _TOO_SMOOTH * (1 - (_TOO_SMOOTH - standard))
        warnings.append(
            "repetitive: the sentences are far more alike than in any held-out document, which "
            "flatters spm; coherence is lowered for it"
        )
    if distinct > 2 * calibration.lengths[-1]:
        warnings.append(
            f"length: the model is calibrated on documents of up to {calibration.lengths[-1]} "
            "sentences, and coherence compares this one with those"
        )
    return float(ndtr(-standard)) * distinct / len(sentences), warnings
