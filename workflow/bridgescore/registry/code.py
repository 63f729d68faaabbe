"""An entry names its code by a string, so that only what is used is imported."""

import importlib
from typing import Any


def imported(code: str, default: str = "") -> Any:
    """The function "module:name". With no name, the function `default`, or else the module."""
    module, _, name = code.partition(":")
    loaded = importlib.import_module(f"bridgescore.{module}")
    return getattr(loaded, name or default) if name or default else loaded
