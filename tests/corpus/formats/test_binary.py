"""Only prose is read from Word and PDF files."""

from documents import docx, lines, opened, paragraph, pdf, run
from samples import STORY


def test_word_has_its_changes_accepted_and_only_its_prose(tmp_path):
    raised = '<w:vertAlign w:val="superscript"/>'
    changed = (
        f"{run('It hired ')}<w:del><w:r><w:delText>nine</w:delText></w:r></w:del>"
        f"<w:ins>{run('ten')}</w:ins><w:hyperlink>{run(' men.')}</w:hyperlink>"
        f"{run('12', raised)}{run(' Unseen.', '<w:vanish/>')}"
        "<w:r><w:instrText>PAGEREF a</w:instrText></w:r>"
    )
    cell = f"<w:tc>{paragraph('A cell.')}</w:tc>"
    content = docx(
        paragraph("The mill. 3", "Verzeichnis1"),
        paragraph(run("The mill", "<w:b/>")),
        paragraph(changed),
        f"<w:tbl><w:tr>{cell}{cell}</w:tr></w:tbl>",
        paragraph("The mill in May.", "Beschriftung"),
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Trade ')}</w:p>",
        f"<w:sdt><w:sdtContent>{paragraph('grew.')}</w:sdtContent></w:sdt>",
        paragraph("# 1 shut."),
        paragraph("References"),
        paragraph("Rossi, A. (1990). Mills. A press."),
    )
    document = opened(tmp_path / "a.docx", content)
    assert document.texts == ["It hired ten men.", "Trade grew.", "# 1 shut."]
    assert document.sentences[0].headings == ("The mill",)


def test_a_sentence_runs_over_columns_and_pages_past_all_that_is_not_prose(tmp_path):
    words = " ".join(STORY).split()
    parts = [" ".join(words[start : start + 27]) for start in range(0, 108, 27)]
    pages = [
        lines("The Coast Review", 760, size=9)
        + lines(parts[2 * number], width=40)
        + lines("1 A footnote, which is in small print.", 100, size=8)
        + lines("Figure 1: The lamp at night.", 720, left=320)
        + lines(parts[2 * number + 1], 680, left=320, width=40)
        + lines(str(number + 1), 40, left=300)
        for number in range(2)
    ]
    pages[1] += lines("x = lamp(1);\nprint(x);", 500, left=320, font="C")
    pages[1] += lines("References", 400, 320, font="B") + lines("Rossi, A. Lamps of old.", 380, 320)
    document = opened(tmp_path / "a.pdf", pdf(*pages))
    assert document.texts == STORY
    places = [document.source.place_of(sentence.start, 1) for sentence in document.sentences]
    assert places == ["page 1"] * 5 + ["page 2"] * 3


def test_a_hyphen_at_the_end_of_a_line_stays_only_where_it_belongs(tmp_path):
    text = (
        "The keeper of the lamp was a very well-\nknown woman in all of the neigh-\nbouring towns."
    )
    assert opened(tmp_path / "a.pdf", pdf(lines(text))).texts == [
        "The keeper of the lamp was a very well-known woman in all of the neighbouring towns."
    ]
