"""The models that come with the package."""

from pathlib import Path

_MODELS = Path(__file__).parents[1] / "models"
SHIPPED = {"default": _MODELS / "default", "e5": _MODELS / "general"}


def folder(model: str | Path) -> Path:
    """Of a model's name or path. A user's own model in a folder of that name comes first."""
    path = Path(model).expanduser()
    return path if (path / "model.json").exists() else SHIPPED.get(str(path), path)
