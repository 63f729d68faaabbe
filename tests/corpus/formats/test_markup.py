"""Only prose is read from HTML, LaTeX, reStructuredText and plain text, each at its place."""

import pytest

from bridgescore.corpus.sentences import sentences
from documents import opened
from samples import DOC


def read(source, form):
    return [sentence.text for sentence in sentences(source, form, "en")]


HTML = """<!DOCTYPE html><html><head><title>Mills. A site.</title><style>p{}</style></head><body>
<nav><p>Go to the start.</p></nav><div class="cookie-notice"><p>We use cookies.</p></div>
<main><h1>The mill<a class="headerlink" href="#">¶</a></h1>
<p>The <a href="a.b">mill</a> opened in&nbsp;May.<sup><a href="#n">[1]</a></sup> It hired
<b>ten</b> men &amp; a boy.<script>alert("Not. This.")</script>
<figure><img alt="A mill. Old."><figcaption>The mill, in May.</figcaption></figure>
<table><tr><th>Year</th><th>Men</th></tr><tr><td>1850.</td><td>Ten men.</td></tr></table>
<pre>print("Code. Here.")</pre><p hidden>This is unseen.</p><!-- So is this. -->
<ul><li>Trade grew<li>It <del>opened</del> shut.</ul>
<div>It stayed<br>shut.<br><br>Nobody came.</div></main><footer><p>All rights kept.</p></footer>"""

LATEX = r"""\documentclass{article}
\newcommand{\town}{Millford} \title{Not this. Nor this.}
\begin{document}\maketitle
\section{The mill}\label{s:a}
The \emph{mill} of \town{} opened in May~\citep[p.~3]{a,b}.\footnote{Or June. Who knows.} % A note.
\citet{rossi1990} counts 10\% of $n$ men at the caf\'e --- see Fig.~\ref{f}.
\begin{figure}\caption{A mill. Old.}\end{figure}
\begin{verbatim}
} $ Code. Here.
\end{verbatim}

Trade grew as \begin{equation} y = x^2. \end{equation} It ``shut''.
\begin{itemize} \item It stayed shut \item Nobody came. \end{itemize}
\begin{thebibliography}{9} \bibitem{a} A book. A press. \end{thebibliography}
\end{document} Old notes. More of them."""

RST = """:author: Not this.

The mill
========

.. A comment. Unseen.

The `mill <https://example.org>`_ opened in *May* [1]_. It hired ``ten`` men of
|town|, as :ref:`the list <men>` shows::

   Code. Here.

.. note:: Trade grew.

.. versionadded:: 2.0
   It shut.

.. code-block:: python

   print("Code. Too.")

=====  =====
Year.  Men.
=====  =====

.. |town| replace:: Millford
.. [1] A footnote. Aside.
"""

CASES = {
    "html": (
        HTML,
        {
            "The mill opened in May.": 'The <a href="a.b">mill</a> opened in&nbsp;May.',
            "It hired ten men & a boy.": "It hired\n<b>ten</b> men &amp; a boy.",
            "Trade grew": "Trade grew",
            "It shut.": "It <del>opened</del> shut.",
            "It stayed shut.": "It stayed<br>shut.",
            "Nobody came.": "Nobody came.",
        },
    ),
    "latex": (
        LATEX,
        {
            "The mill of Millford opened in May.": r"The \emph{mill} of \town{} opened in May~"
            r"\citep[p.~3]{a,b}.",
            "Rossi counts 10% of n men at the café — see Fig. 1.": r"\citet{rossi1990} counts 10\%"
            r" of $n$ men at the caf\'e --- see Fig.~\ref{f}.",
            "Trade grew as.": "Trade grew as ",
            'It "shut".': "It ``shut''.",
            "It stayed shut": "It stayed shut",
            "Nobody came.": "Nobody came.",
        },
    ),
    "rst": (
        RST,
        {
            "The mill opened in May.": "The `mill <https://example.org>`_ opened in *May* [1]_.",
            "It hired ten men of Millford, as the list shows:": "It hired ``ten`` men of\n|town|, "
            "as :ref:`the list <men>` shows:",
            "Trade grew.": "Trade grew.",
            "It shut.": "It shut.",
        },
    ),
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("form", CASES)
def test_only_prose_is_sentences_and_each_points_into_the_source(form, ending):
    source, expected = CASES[form][0].replace("\n", ending), CASES[form][1]
    prose = list(sentences(source, form, "en"))
    assert {s.text: source[s.start : s.end].replace(ending, "\n") for s in prose} == expected
    assert prose[0].headings == ("The mill",)


def test_a_page_may_set_its_prose_in_a_table_or_name_its_encoding(tmp_path):
    layout = f"<table><tr><td><a href=/>Home</a></td><td>{DOC} {DOC} {DOC}</td></tr></table>"
    assert len(read(layout, "html")) == 12
    page = '<html><meta charset="koi8-r"><p>Мост открыт.</p></html>'
    assert opened(tmp_path / "a.html", page.encode("koi8-r")).texts == ["Мост открыт."]


@pytest.mark.parametrize("stray", ["{", "}", "$", r"\textbf{", r"\end{quote}"])
def test_a_stray_mark_of_latex_costs_no_later_paragraph(stray):
    assert read(f"One {stray}day.\n\nTwo days.\n\nThree.", "latex") == [
        "One day.",
        "Two days.",
        "Three.",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>One day</p><p>Two &amp; three.</p>", ["One day", "Two & three."]),
        ("It was good.<br /><br />I <i>liked</i> it.", ["It was good.", "I liked it."]),
        ("Write `<p>a</p>` for one. Is 1 <2?", ["Write `<p>a</p>` for one.", "Is 1 <2?"]),
        ("<think>Let me see. Yes.</think>\nIt is four.", ["It is four."]),
        ("A well-\nknown exam-\nple of hy\xadphens.", ["A well-known example of hyphens."]),
        ("It runs over\n\n12\n\fthe page.", ["It runs over the page."]),
    ],
)
def test_plain_text_loses_what_a_program_left_in_it(source, expected):
    assert read(source, "plain") == expected
