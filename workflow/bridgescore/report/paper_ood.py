"""The figures that Wang et al. 2024 publish for TV Score."""

_COLUMNS = (("far", "auroc"), ("far", "fpr95"), ("near", "auroc"), ("near", "fpr95"))
# By the start of a model's name. Any GPT-2 gets the figures of GPT2-XL.
_RANKING = {
    "gpt2": {
        "msp": (70.54, 78.29, 67.12, 76.27),
        "mc-dropout": (66.18, 84.69, 63.54, 78.08),
        "perplexity": (80.82, 64.53, 73.74, 72.39),
        "input-embedding": (86.26, 49.33, 83.22, 52.90),
        "output-embedding": (77.95, 65.64, 79.28, 64.70),
        "tv": (93.47, 24.10, 94.86, 13.82),
        "dismo": (96.54, 9.89, 94.19, 13.66),
    },
    "llama2-7b": {
        "msp": (78.66, 81.44, 60.14, 88.91),
        "mc-dropout": (68.63, 87.04, 52.33, 91.92),
        "perplexity": (85.64, 53.06, 59.35, 86.09),
        "input-embedding": (75.89, 67.87, 60.33, 84.65),
        "output-embedding": (74.86, 75.21, 44.50, 86.46),
        "tv": (98.76, 5.21, 92.64, 28.39),
        "dismo": (93.25, 41.82, 56.99, 88.01),
    },
}

_AT_THRESHOLD = ("input-embedding", "output-embedding", "tv")  # of a model that it does not name
_THRESHOLD = {
    "balanced_accuracy": {
        ("multiarith", "far"): (73.44, 54.13, 94.69),
        ("algebra", "far"): (76.43, 45.42, 93.88),
        ("geometry", "far"): (74.32, 54.79, 94.47),
        ("counting", "far"): (50.31, 27.55, 93.74),
        ("number-theory", "far"): (85.80, 54.38, 92.08),
        ("precalculus", "far"): (80.33, 88.50, 99.28),
        ("multiarith", "near"): (71.70, 70.30, 90.26),
        ("gsm8k", "near"): (81.49, 75.32, 93.39),
        ("svamp", "near"): (68.66, 63.33, 94.88),
        ("addsub", "near"): (79.16, 78.09, 74.11),
        ("singleeq", "near"): (59.83, 72.56, 93.15),
        ("singleop", "near"): (69.38, 62.20, 95.75),
    },
    "robustness": {
        ("multiarith", "far"): (5.43, 4.91, 1.60),
        ("algebra", "far"): (5.27, 6.94, 0.97),
        ("geometry", "far"): (2.44, 2.43, 1.65),
        ("counting", "far"): (9.99, 2.34, 2.36),
        ("number-theory", "far"): (3.31, 11.45, 2.34),
        ("precalculus", "far"): (6.13, 1.38, 0.67),
    },
}


def published(corpus: str, task: str, method: str, metric: str) -> float | None:
    model, _, name = method.partition("/")
    if (corpus, task) in _THRESHOLD.get(metric, {}):
        return dict(zip(_AT_THRESHOLD, _THRESHOLD[metric][corpus, task], strict=True)).get(name)
    figures = next((entry for start, entry in _RANKING.items() if model.startswith(start)), {})
    if corpus == "multiarith" and name in figures:
        return dict(zip(_COLUMNS, figures[name], strict=True)).get((task, metric))
    return None
