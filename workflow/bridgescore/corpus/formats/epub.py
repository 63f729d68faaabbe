"""The prose of an EPUB book, in its reading order."""

import io
import json
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import html
from bridgescore.corpus.formats.extracted import Piece, document
from bridgescore.corpus.formats.zipped import Package
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

_NOT_PROSE = (
    "cover|title-?page|toc|copyright-page|colophon|imprint|index|bibliography"
    "|(?:end|foot|rear)?notes|lo[it]"
)
_DECLARED = re.compile(rf"<(?:body|section)\b[^>]*epub:type=[\"'][^\"']*\b(?:{_NOT_PROSE})\b")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    return document(entry, stream, options, _pieces)


def _pieces(content: bytes) -> Iterator[Piece]:
    package = Package(content, "EPUB book")
    locked = set()
    if "META-INF/encryption.xml" in package.names:  # fonts are often listed there too
        references = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        locked = {unquote(reference.get("URI", "")) for reference in references}
    for name in _chapters(package):
        if name in locked:
            raise InputError("it is encrypted (DRM); use a copy that is not")
        page = package.read(name)
        source = page.decode(json.detect_encoding(page), "replace")
        first = re.search(r"<body\b[^>]*>(?:\s*<section\b[^>]*>)?", source)
        if first and _DECLARED.search(first[0]):
            continue
        number = 0
        for block in html.blocks(source):
            number += not block.is_heading
            place = f"{posixpath.basename(name)}, paragraph {number + block.is_heading}"
            yield Piece(block.prose, place, "heading" if block.is_heading else "paragraph")


def _chapters(package: Package) -> list[str]:
    root = package.xml("META-INF/container.xml").find(".//{*}rootfile")
    if root is None:
        raise package.damaged("it names no package file")
    path = root.get("full-path", "")
    book = package.xml(path)

    def name(address: str) -> str:
        return posixpath.normpath(
            posixpath.join(posixpath.dirname(path), unquote(address.partition("#")[0]))
        )

    # A link with a fragment marks only a part of its file.
    guide = [
        e.get("href", "")
        for e in book.iter("{*}reference")
        if re.fullmatch(_NOT_PROSE, e.get("type", ""))
    ]
    skipped = {name(address) for address in guide if "#" not in address}
    items = {
        item.get("id"): name(item.get("href", ""))
        for item in book.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = [e.get("idref") for e in book.iter("{*}itemref") if e.get("linear") != "no"]
    return list(
        dict.fromkeys(items[key] for key in spine if key in items and items[key] not in skipped)
    )
