import re
import shutil
import subprocess

import pytest
from reporting import Page, edited, results_of

from paintrace import __version__
from paintrace.evaluation.splits import Protocol
from paintrace.methods.catalogue import BUILT_IN
from paintrace.report import references
from paintrace.report.page.methods_text import methods_text


def test_it_names_the_comparison_the_controls_and_the_version_in_plain_words(unbc):
    text = Page(unbc).methods
    for words in (f"paintrace {__version__}", "66 facial landmarks in 2D", "The primary comparison", "pain index"):
        assert words in text
    assert not re.search(r"unbc66|[{}]|covariates were affected", text)


def test_what_is_cited_is_listed_and_in_the_bib_file(any_simulated):
    page, bib = Page(any_simulated), (any_simulated / "references.bib").read_text()
    cited = set(re.findall(r"([A-Z]\w+)(?: et al\.| and \w+)?, (\d{4})", page.methods))
    assert len(cited) == page.source.count("<li>") == bib.count("\n}") > 6
    assert all(f"{name.lower()}{year}," in bib for name, year in cited)


@pytest.mark.parametrize(
    ("tracker", "words"),
    [
        ("OpenFace", "OpenFace (Baltrušaitis et al., 2018)"),
        ("face_landmarker 64184e22", "Face Landmarker model 64184e22"),
    ],
)
def test_it_names_the_tracker(ward, tmp_path, tracker, words):
    results = edited(results_of(ward), tmp_path, "quality", "status == 'used'", tracker=tracker)
    assert words in methods_text(results, [Protocol("3-fold")]).paragraphs[0]


@pytest.mark.skipif(not shutil.which("bibtex"), reason="bibtex is absent")
def test_bibtex_reads_every_reference(tmp_path):
    works = {*references.STATISTICS, *references.DATASETS.values(), *references.TRACKERS.values()}
    works |= {work for entry in BUILT_IN.values() for work in entry.report.references}
    (tmp_path / "all.bib").write_text("\n".join(work.bibtex for work in works), encoding="ascii")
    (tmp_path / "all.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{all}\n")
    log = subprocess.check_output(["bibtex", "all"], cwd=tmp_path, text=True)
    assert "Warning" not in log
    assert (tmp_path / "all.bbl").read_text().count("\\bibitem") == len(works)
