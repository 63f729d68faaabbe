"""Where the pipeline and the shipped models lie, in a clone and in a wheel."""

import contextlib
from pathlib import Path

from bridgescore.store.files import fingerprint

PACKAGE = Path(__file__).resolve().parents[1]
IN_WHEEL = (PACKAGE / "pipeline").is_dir()

ROOT = PACKAGE / "pipeline" if IN_WHEEL else PACKAGE.parents[1]
_MODELS = PACKAGE / "models"
SHIPPED = {"default": _MODELS / "default", "e5": _MODELS / "general", "fast": _MODELS / "fast"}
FITTABLE = "default", "e5"  # those whose design `fit` can follow


def presets() -> dict[str, Path]:
    named = {path.stem: path for path in sorted((ROOT / "workflow/presets").glob("*.yaml"))}
    return {"demo": ROOT / "config.yaml"} | named


def import_folder() -> Path:
    """A folder from which a conda environment can import this package and no other.

    An installed package lies among libraries that would hide the environment's own, so it gets
    a link in the working directory.
    """
    if not IN_WHEEL:
        return PACKAGE.parent
    folder = Path(".snakemake/bridgescore", fingerprint(str(PACKAGE))[:16]).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        (folder / PACKAGE.name).symlink_to(PACKAGE, target_is_directory=True)
    return folder


def model_folder(model: str | Path) -> Path:
    """Of a model's name or path. A user's own model in a folder of that name comes first."""
    path = Path(model).expanduser()
    return path if (path / "model.json").exists() else SHIPPED.get(str(path), path)
