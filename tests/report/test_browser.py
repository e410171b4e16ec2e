"""The page in Chromium: on a desk, on a phone and on A4."""

import re
import shutil
import subprocess

import pytest

A4_TEXT = 703  # pixels between the margins
ALL = "[...document.querySelectorAll('{}')]".format


@pytest.fixture(params=["ward", "loss", "lee", "awkward"])
def page(request):
    """A win with recordings left out, external data and 60 subjects; a loss; the widest tables; odd names."""
    return request.getfixturevalue(request.param) / "report.html"


def edge(browser, selector, side):
    return browser.value(f"document.querySelector('{selector}').getBoundingClientRect().{side}")


@pytest.mark.parametrize(("width", "answers"), [(1280, 2), (390, 1)])
def test_navigation_and_answers_are_on_the_first_screen(browser, page, width, answers):
    browser.open(page, width=width, height=844)
    assert browser.value("document.documentElement.scrollWidth") <= width
    assert edge(browser, "nav", "bottom") < 350
    assert edge(browser, f".answer:nth-of-type({answers}) .headline", "bottom") < 844
    assert browser.value(f"{ALL('img')}.every(image => image.naturalWidth > 0)")


def test_on_a_phone_names_stay_and_nothing_hides_a_heading(browser, page):
    browser.open(page, width=390)
    assert browser.value("document.querySelector('#table-comparison .scroll').scrollLeft = 2000") > 0
    assert 0 <= edge(browser, "#table-comparison td", "left") < edge(browser, "#table-comparison td", "right") < 250
    assert 0 <= edge(browser, "#table-comparison tbody th span", "left") < 50
    for target in browser.value(f"{ALL('nav a')}.map(link => link.hash)"):
        browser.value(f"document.querySelector('{target}').scrollIntoView()")
        top = edge(browser, target, "top")
        assert f"#{browser.value(f'document.elementFromPoint(60, {top + 8}).id')}" == target


def test_a_copied_table_has_a_line_for_each_row(browser, page):
    browser.open(page)
    browser.value("getSelection().selectAllChildren(document.querySelector('#table-comparison table'))")
    lines = browser.value("getSelection().toString()").strip().splitlines()
    assert len(lines) == browser.value(f"{ALL('#table-comparison tr')}.length")


def test_what_is_folded_opens(browser, page):
    browser.open(page)
    assert edge(browser, "#table-variants", "height") == 0
    browser.value("document.querySelector('summary').click()")
    assert edge(browser, "#table-variants", "height") > 100


def test_on_paper_no_column_is_cut_and_nothing_is_folded(browser, page):
    browser.open(page, width=A4_TEXT, media="print")
    boxes = browser.value(f"{ALL('table, pre, img')}.map(each => each.getBoundingClientRect().toJSON())")
    assert len(boxes) > 20
    assert [box for box in boxes if box["right"] > A4_TEXT + 0.5 or not box["height"]] == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is absent")
def test_the_printed_pages_hold_every_number_and_the_settings(browser, ward, tmp_path):
    browser.open(ward / "report.html")
    cells = browser.value(f"{ALL('td.number')}.map(cell => cell.textContent)")
    browser.print_to(tmp_path / "report.pdf")
    printed = subprocess.check_output(["pdftotext", "-raw", tmp_path / "report.pdf", "-"], text=True)
    assert set(re.findall(r"\d+\.\d+", " ".join(cells))) <= set(re.findall(r"\d+\.\d+", printed))
    assert "show_faces: false" in printed
