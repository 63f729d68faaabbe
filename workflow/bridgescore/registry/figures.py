"""A run's figures and summaries. Each has a caption in workflow/captions."""

# Each is a module of `report.figures` with `draw`.
FIGURES = ("scheme", "covariances", "windows", "distributions", "length", "trajectories", "curves")
SUMMARIES = ("coverage", "excluded", "overlap", "truncated", "choices")

OOD_FIGURES = ("layer-changes", "ood-distributions")
OOD_SUMMARIES = ("ood-coverage", "ood-repeats", "ood-choices")
