"""The templates of the HTML pages. Users' text stays text in each."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from bridgescore.coherence.interface import FLAGGED, PARTS


def template(path: str) -> Template:
    """By its path within the package."""
    environment = Environment(
        loader=PackageLoader("bridgescore", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"FLAGGED": FLAGGED, "PARTS": PARTS}
    return environment.get_template(path)
