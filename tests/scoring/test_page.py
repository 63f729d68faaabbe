"""The page of `explain`, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from samples import DOC, FAULTY

HOSTILE = "</p><script>alert(1)</script> & <img src=x onerror=alert(1)> went {{ 7*7 }}."
in_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Opens a page from a file, and checks that it asks for nothing else."""
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))

        def page_of(html, width=1300, **options):
            path, requests = tmp_path_factory.mktemp("page") / "a.html", []
            path.write_text(html, "utf-8")
            page = browser.new_page(viewport={"width": width, "height": 700}, **options)
            page.on("request", lambda request: requests.append(request.url))
            page.goto(path.as_uri())
            assert requests == [path.as_uri()]
            return page

        yield page_of
        browser.close()


@pytest.fixture(scope="module")
def report(scorer):
    return scorer.explain(FAULTY, markdown=True).html()


@in_browser
@pytest.mark.slow
def test_headings_and_paragraphs_are_shown_with_the_findings_in_the_margin(opened, report):
    page = opened(report)
    headings = page.locator(".text h2").all_inner_texts()
    assert headings == ["Annual report", "The library", "Flood defences"]
    assert (page.locator(".text p").count(), page.locator("dt").count()) == (3, 5)
    marks, notes = ([e.bounding_box() for e in page.locator(s).all()] for s in ("mark", ".finding"))
    paragraph = page.locator(".text p").first.bounding_box()
    assert len(notes) == 3
    assert all(note["x"] > paragraph["x"] + paragraph["width"] for note in notes)
    assert abs(notes[0]["y"] - marks[0]["y"]) < 60
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1


@in_browser
@pytest.mark.slow
def test_a_keyboard_goes_from_the_overview_through_every_finding(opened, report):
    page, visited = opened(report), []
    for _ in range(2):
        page.keyboard.press("Tab")
    for _ in range(3):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        visited.append(page.locator("mark:focus").get_attribute("data-number"))
    assert visited == ["1", "2", "3"]


@in_browser
@pytest.mark.slow
def test_it_fits_a_phone_and_needs_no_colour(opened, report):
    page = opened(report, 340, forced_colors="active")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert "garbled" in page.locator(".finding").first.inner_text()
    line = page.locator("mark").first.evaluate("e => getComputedStyle(e).textDecorationLine")
    assert line == "underline"


@in_browser
@pytest.mark.slow
def test_a_users_text_stays_text(opened, scorer):
    page = opened(scorer.explain({"id": f"</title>{HOSTILE}", "sentences": [HOSTILE] * 2}).html())
    assert page.locator("script, img").count() == 0
    assert page.locator("mark").inner_text() == HOSTILE
    assert page.title() == f"Coherence of </title>{HOSTILE}"


@pytest.mark.parametrize("text", ["It rained. " * 5, DOC + " \ud800"])
def test_a_flat_or_odd_text_is_drawn_with_finite_numbers(scorer, text):
    assert b'"nan"' not in scorer.explain(text).html().encode()


def test_a_title_in_plain_text_is_a_heading_and_an_item_of_a_list_is_not(e5):
    html = e5.explain(
        f"Mills\n\nA history\n\n{DOC}\n\n- wheat\n- rye\n\nWe ate.\n\nLater\n\nIt fell."
    ).html()
    assert re.findall("<h2.*?>(.*?)<", html) == ["Mills", "A history", "Later"]


def test_a_document_without_a_score_shows_its_reason(scorer):
    assert "No score: too short" in scorer.explain("Hi.").html()
