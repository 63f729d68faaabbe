"""The prose of a web page: not its navigation, tables, figures, code or footnotes."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree

from bridgescore.corpus.decoding import start_of
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats.text import whole
from bridgescore.corpus.prose import Block, Collector, is_title
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

MAX_TAGS = 500_000

Element = Any

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "hr", "dt", "summary"}
_PARAGRAPHS = {"p", "li", "dd", "blockquote"}
_CONTAINERS = set(
    "article body center details div dl fieldset form header hgroup html main ol section "
    "table td tr ul".split()
)
_SKIPPED_BLOCKS = set(
    "address aside caption dialog figcaption figure footer head menu nav pre title".split()
)
_SKIPPED = _SKIPPED_BLOCKS | set(
    "annotation annotation-xml audio button canvas del iframe label noscript object rp rt "
    "script select style svg template textarea video".split()
)
_BREAKS = _HEADINGS | _PARAGRAPHS | _CONTAINERS | _SKIPPED_BLOCKS
_FURNITURE = re.compile(  # in a class, an id, a role or an EPUB type
    r"(?i)(?<![a-z])(?:nav|navbar|navigation|navbox|navheader|navfooter|menu|sidebar|sphinxsidebar"
    r"|footer|banner|tagline|masthead|contentinfo|complementary|breadcrumbs?|toc|toctree"
    r"|cookies?|consent|comments"
    r"|share|social|related|newsletter|ads?|advert\w*|promo|byline|caption|hatnote|infobox|catlinks"
    r"|(?:foot|end|rear)notes?|reflist|references|bibliography|boilerplate|copyright|index|code)"
    r"(?![a-z])"
)
_MARKS = re.compile(
    r"(?i)noteref|footnote|headerlink|editsection|page(?:num|break)|sr-only|katex-html"
    r"|link-target|math display"
)
_EMPHASES = {"link": ("a", "code", "tt"), "bold": ("b", "strong")}
_TAG = re.compile(r"<[a-zA-Z/!]")
_TITLES = re.compile(r"(?<![\w])(?:title|rubric)\b|admonition-title")
_HIDDEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden")
_ENDED = re.compile(r"[.!?:…。！？।؟](?:\W*$|\s)")
# The parser gives no offsets, so each run of text takes its own into the tree.
_RUN = re.compile(r"(?:\A|(?<=>))(?=\s*+[^<])")
_OFFSET = re.compile("\ue000(\\d+)\ue001")
_CHARSET = re.compile(r"(?i)<meta[^>]*charset=[\"']?(?!utf|iso-8859-1\b|windows-1252|us-)([\w-]+)")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    declared = _CHARSET.search(start_of(stream))
    encoding = options.encoding or (declared and declared[1])
    text = whole(entry, stream, replace(options, encoding=encoding), "html")
    source = text.text.lower()
    if "<html" in source and "</body" not in source and not source.rstrip().endswith(">"):
        text = replace(text, warnings=["incomplete: the page has no end, so it may be cut short"])
    yield text


def blocks(source: str) -> Iterator[Block]:
    return within(Collector(source), 0, len(source))


def within(collector: Collector, start: int, end: int) -> Iterator[Block]:
    """The blocks of the HTML in one part of the collector's source."""
    page = _parsed(collector.source[start:end], start)
    sizes = _sizes(page)
    open_tags: Counter[str] = Counter()
    set_apart: Counter[str] = Counter()  # characters of the block so far

    def add(run: str | None) -> None:
        limit = -1  # where the next tag starts
        for number, part in enumerate(_OFFSET.split(run or "")):
            if number % 2:
                collector.seek(int(part))
            elif part:
                if limit < collector.at:
                    tag = _TAG.search(collector.source, collector.at, end)
                    limit = tag.start() if tag else end
                collector.add(part, limit)
                for name, tags in _EMPHASES.items():
                    set_apart[name] += len(part.strip()) * any(open_tags[tag] for tag in tags)

    def closed() -> Iterator[Block]:
        for block in collector.close(heading=bool(open_tags["heading"] and collector.last)):
            prose = block.prose.strip()
            marked = any(open_tags[tag] for tag in _PARAGRAPHS) or len(prose) > 150
            mostly = {name for name, size in set_apart.items() if size > 0.8 * len(prose)}
            is_link = "link" in mostly and not (open_tags["p"] and _ENDED.search(prose))
            is_prose = _ENDED.search(prose) or (marked and not open_tags["header"])
            if "bold" in mostly and is_title(prose) and not open_tags["li"]:
                yield block._replace(is_heading=True)
            elif block.is_heading or (is_prose and not is_link):
                yield block
        set_apart.clear()

    root, skipped = _content(page, sizes), None
    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        tag, before = element.tag, element.getprevious()
        blank_line = tag == "br" and before is not None and before.tag == "br"
        if tag in _BREAKS or (blank_line and not (before.tail or "").strip()):
            yield from closed()
        if (
            event == "start"
            and element is not root
            and _is_skipped(element, sizes, root, collector)
        ):
            walk.skip_subtree()
            skipped = element
            continue
        if element is not skipped:
            titled = tag == "p" and _TITLES.search(element.get("class", ""))
            kind = "heading" if tag in _HEADINGS or titled else tag
            open_tags[kind] += (1 if event == "start" else -1) * (
                tag != "a" or "href" in element.attrib
            )
        if event == "start":
            yield from collector.close(heading=True) if tag == "hr" else ()
            add(" " if tag == "br" else element.text)
        elif element is not root:
            add(element.tail)
    yield from closed()


def _parsed(source: str, offset: int) -> Element:
    if source.count("<") > MAX_TAGS:
        raise InputError(f"it has more than {MAX_TAGS:,} tags; split it into parts")
    source = source.replace("\ue000", " ").replace("\x00", " ").replace("\ufeff", " ")
    marked = _RUN.sub(lambda run: f"\ue000{offset + run.start()}\ue001", source)
    # The parser would drop what follows the end tags, and XHTML may close any element at once.
    marked = re.sub(r"(?i)</(?:body|html)\s*>|<(?:title|script|a)\b[^<>]*/>", "", marked)
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    page = etree.fromstring(marked.encode(), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise InputError("its elements are nested more than 2,000 deep")
    return etree.Element("html") if page is None else page


def _sizes(page: Element) -> dict[Element, int]:
    """How many characters of text each element holds."""
    sizes: dict[Element, int] = {}
    for _, element in etree.iterwalk(page):
        runs = "".join([element.text or "", *(child.tail or "" for child in element)])
        size = len(" ".join(_OFFSET.sub("", runs).split())) + sum(map(sizes.__getitem__, element))
        sizes[element] = size * (element.tag not in _SKIPPED)
    return sizes


def _content(page: Element, sizes: dict[Element, int]) -> Element:
    """The part that the page marks as its main one, or as its one long article."""
    for path, share in (("//main|//*[@role='main']", 0.1), ("//article", 0.5)):
        largest = max(page.xpath(path), key=sizes.__getitem__, default=None)
        if largest is None:
            continue
        others = [
            sizes[e]
            for e in page.xpath(path)
            if e is not largest and e.getparent() is largest.getparent()
        ]
        if sizes[largest] > max(share * sizes[page], 3 * sum(others)):
            page = largest if page in largest.iterancestors() else page
    return page


def _is_skipped(
    element: Element, sizes: dict[Element, int], root: Element, collector: Collector
) -> bool:
    tag, get = element.tag, element.get
    kinds = " ".join(get(name, "") for name in ("class", "role", "epub:type"))
    if tag in _SKIPPED or "hidden" in element.attrib or _HIDDEN.search(get("style", "")):
        return True
    if tag == "table":
        return not _is_layout(element, sizes)
    if tag in _BREAKS:
        # A section's id is its title, and what wraps the whole text may be "has-sidebar".
        titled = tag == "section" or "section" in kinds or tag in _HEADINGS
        named = _FURNITURE.search(kinds if titled else f"{kinds} {get('id', '')}")
        return bool(named or "math" in kinds.split()) and sizes[element] < sizes[root] / 2
    if tag == "sup":
        return (
            element.find("a") is not None
            or element.getparent().tag == "a"
            or collector.last in tuple('.,;!?”"')
        )
    return bool(_MARKS.search(kinds)) or get("display") == "block" or get("aria-hidden") == "true"


def _is_layout(table: Element, sizes: dict[Element, int]) -> bool:
    """Old pages and e-mails set their prose in a table, which has no header and a long cell."""
    cells = table.xpath("tr/*|*/tr/*")
    longest = max(map(sizes.__getitem__, cells), default=0)
    if table.get("role") == "presentation" or len(cells) == 1:
        return True
    return longest > max(200, sizes[table] / 2) and all(cell.tag != "th" for cell in cells)
