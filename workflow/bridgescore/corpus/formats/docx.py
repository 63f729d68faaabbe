"""The prose of a Word file, with its tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any, Literal

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats.extracted import CAPTION, REFERENCES, Piece, document
from bridgescore.corpus.formats.zipped import Package
from bridgescore.corpus.prose import is_title
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

Element = Any
Kind = Literal["paragraph", "heading"] | None

# Word stores the names of its own styles in English, whatever the user's language.
_HEADING_STYLES = re.compile(r"(?i)heading|title|definition term")
_OTHER_STYLES = re.compile(
    r"(?i)caption|^toc|table of|^index|bibliography|code|preformatted|^(?:foot|end)note|^header$"
    r"|^footer$|^author$|^date$"
)
_UNSEEN = {
    "del",
    "moveFrom",
    "drawing",
    "pict",
    "object",
    "AlternateContent",
    "oMathPara",
    "pPr",
    "rt",
}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MONOSPACED = re.compile(r"(?i)courier|consol|mono\b|menlo|monaco")
_ENDED = re.compile(r"[.!?…:—][\"'”’)]*\s*$")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    return document(entry, stream, options, _pieces)


def _pieces(content: bytes) -> Iterator[Piece]:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "it is encrypted, or in Word's old format; save it as .docx with no password"
        )
    package = Package(content, "Word file")
    main = min(
        (name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name)),
        default=None,
    )
    if main is None:
        raise InputError("this zip archive is not a Word file. Save a table as CSV.")
    kinds = _styles(package.xml("word/styles.xml")) if "word/styles.xml" in package.names else {}
    text, number, in_references = "", 0, False
    for paragraph in _paragraphs(package.xml(main)):
        text += "".join(_runs(paragraph, []))
        if any(
            paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{tag}") is not None
            for tag in ("del", "moveFrom")
        ):
            continue  # its mark is deleted, so it runs on into the next
        if text.strip():
            number, kind = number + 1, _kind(paragraph, text, kinds)
            if kind == "heading" or REFERENCES.fullmatch(text):
                kind, in_references = "heading", bool(REFERENCES.fullmatch(text))
            if kind == "heading" or (
                kind and not (in_references and re.search(r"\d{4}|http", text))
            ):
                yield from (
                    Piece(part, f"paragraph {number}", kind) for part in re.split(r"\n\s*\n", text)
                )
        text = ""


def _name(element: Element) -> str:
    """Without its namespace, which differs between Word's usual and strict formats."""
    return str(element.tag).rpartition("}")[2]


def _value(element: Element, path: str, attribute: str = "val") -> str | None:
    """None if there is no such element."""
    child = element.find("/".join(f"{{*}}{step}" for step in path.split("/"))) if path else element
    return (
        None
        if child is None
        else next((str(v) for k, v in child.items() if k.endswith("}" + attribute)), "")
    )


def _is_on(run: Element, setting: str) -> bool:
    return _value(run, f"rPr/{setting}") not in (None, "0", "false", "off")


def _styles(styles: Element) -> dict[str | None, Kind]:
    kinds: dict[str | None, Kind] = {}
    for style in styles.iterfind("{*}style"):
        name, kind = _value(style, "name") or "", kinds.get(_value(style, "basedOn"), "paragraph")
        if _HEADING_STYLES.search(name) or _value(style, "pPr/outlineLvl") not in (None, "9"):
            kind = "heading"
        kinds[_value(style, "", "styleId")] = None if _OTHER_STYLES.search(name) else kind
    return kinds


def _paragraphs(parent: Element) -> Iterator[Element]:
    """A table of one column is only a frame around prose."""
    for child in parent:
        if _name(child) == "p":
            yield child
        elif _name(child) not in _UNSEEN and not (
            _name(child) == "tbl" and child.find("{*}tr/{*}tc[2]") is not None
        ):
            yield from _paragraphs(child)


def _runs(parent: Element, runs: list[str]) -> list[str]:
    for child in parent:
        name = _name(child)
        if name == "t":
            runs.append((child.text or "").replace("\n", " "))
        elif name in _CHARACTERS:
            runs.append(_CHARACTERS[name])
        elif name == "r" and _value(child, "rPr/vertAlign") == "superscript":
            raised = "".join(_runs(child, []))  # after punctuation, a citation
            runs += [raised] * (not "".join(runs[-1:]).endswith(tuple(".,;!?”")))
        elif (
            name not in _UNSEEN and name != "rPr" and not (name == "r" and _is_on(child, "vanish"))
        ):
            _runs(child, runs)
    return runs


def _kind(paragraph: Element, text: str, kinds: dict[str | None, Kind]) -> Kind:
    """Many people make a heading, a caption or a listing by hand, with no style."""
    style = _value(paragraph, "pPr/pStyle")
    kind = kinds.get(style, "heading" if _HEADING_STYLES.match(style or "") else "paragraph")
    if kind != "paragraph" or CAPTION.match(text):
        return kind if kind != "paragraph" else None
    if _value(paragraph, "pPr/outlineLvl") not in (None, "9"):
        return "heading"
    runs = [run for run in paragraph.iter("{*}r") if run.findtext("{*}t", "").strip()]
    fonts = [_value(run, "rPr/rFonts", "ascii") or "" for run in runs]
    if all(map(_MONOSPACED.search, fonts)) and not _ENDED.search(text):  # else it is a typescript
        return None
    return "heading" if is_title(text) and all(_is_on(run, "b") for run in runs) else "paragraph"
