"""The models that come with the package.

The Snakefile imports this, so it may use only what Snakemake itself depends on.
"""

from pathlib import Path

_MODELS = Path(__file__).parent / "models"
SHIPPED = {"default": _MODELS / "default", "e5": _MODELS / "general"}


def folder(model: str | Path) -> Path:
    """Of a model's name or path. A user's own model in a folder of that name comes first."""
    path = Path(model).expanduser()
    return path if (path / "model.json").exists() else SHIPPED.get(str(path), path)
