"""Keep text from becoming a formula when a CSV file is opened."""

import re


def inert(cell: object) -> object:
    """Text that a spreadsheet would run gets a leading apostrophe. A plain number needs none."""
    if not isinstance(cell, str) or re.fullmatch(r"-[0-9]+(?:\.[0-9]+)?", cell):
        return cell
    return f"'{cell}" if re.match(r"\s*[=+@＝＋＠－-]|[\t\r]", cell) else cell
