"""Whether the intervals and the tests of `rank` hold at their stated rates, by simulation.

Scores are drawn from beta distributions: one like undamaged prose, one like a weak system, and one
like a system that nearly always fails. A tenth of the outputs are empty in the fourth. CSV in the
long form goes to standard output.
"""

from itertools import combinations

import numpy as np

from bridgescore.evaluation import means
from bridgescore.scoring.ranking import LEVEL
from runs import HEADER, row

SHAPES = {"even": (1, 1, 0), "weak": (0.5, 2, 0), "failing": (0.2, 5, 0), "gaps": (4, 2, 0.1)}
SIZES = 10, 30, 100  # prompts
TRIALS, RESAMPLES, SYSTEMS = 2000, 400, 6


def main() -> None:
    random = np.random.default_rng(0)
    print(HEADER)
    for name, (a, b, empty) in SHAPES.items():
        for size in SIZES:
            shape = TRIALS, SYSTEMS, size
            scores = random.beta(a, b, shape) * (random.random(shape) >= empty)
            low, high = np.transpose([means.interval(trial[0], RESAMPLES) for trial in scores])
            truth = (1 - empty) * a / (a + b)
            p_values = [
                [means.p_value(*pair, paired=True) for pair in combinations(trial, 2)]
                for trial in scores
            ]
            shares = {
                "covered": (low <= truth) & (truth <= high),
                "false_wins": [means.holm(np.array(trial)).min() <= LEVEL for trial in p_values],
            }
            for metric, hits in shares.items():
                value = 100 * float(np.mean(hits))
                print(row(name, f"{size} prompts", "rank", metric, value=value, n=TRIALS))


if __name__ == "__main__":
    main()
