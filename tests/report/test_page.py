import hashlib
import re
import subprocess
import sys
from html.parser import HTMLParser

import pandas as pd
import pytest
from running import placed, run_study

from paintrace.pipeline.stages import call_stage
from paintrace.pipeline.store import load_plan
from paintrace.simulate import simulate


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.source = (folder / "report.html").read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.text += text

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]

    @property
    def headlines(self):
        return re.findall(r'class="headline">(.*?)</p>', self.source)


def page_alone(study, results, overrides):
    """Without figures, which take most of the time."""
    folder = run_study(study, results, overrides, until="health")
    job = load_plan(folder / "work/plan.json").jobs["report"][""]
    call_stage(job.param, placed(job.inputs | job.outputs, results) | {"png": []})
    return Page(folder)


def test_the_page_is_whole_marked_and_offline(any_simulated):
    page = Page(any_simulated)
    wanted = {f"{path.parent.name[:-1]}-{path.stem}" for path in any_simulated.glob("[tf][ai][bg]*s/*")}
    assert len(wanted) > 8
    assert wanted <= set(page.values("id"))
    assert page.source.count('<span class="mark">SIMULATED') == page.source.count("<table")
    assert "not a medical device" in page.text
    anchors = {f"#{name}" for name in page.values("id")}
    assert [link for link in page.values("src", "href") if not link.startswith("data:") and link not in anchors] == []
    assert not re.search(r"url\(|@import|https?://", page.source)
    assert not re.search(r"\b(nan|None)\b", page.text)


def test_it_leads_with_the_declared_comparison(unbc):
    page, row = Page(unbc), pd.read_csv(unbc / "comparisons.csv").iloc[0]
    assert (row.method, row.protocol, row.question) == ("gram_gak", "loso", "strongest_control")
    words = {"better": ") beats", "worse": "does worse", "no clear difference": "does not clearly beat"}
    assert "Gram trajectories" in page.headlines[0]
    assert words[row.verdict] in page.headlines[0]
    assert f"from {row.gain_low:.2f} to {row.gain_high:.2f}".replace("-", "−") in page.text
    assert "looks at a person's later recordings" in page.text


def test_outside_predictions_lead_when_they_come_first(awkward):
    declared, covariates = Page(awkward).headlines
    assert re.search(r"Outside predictions.*\) beats", declared)
    assert covariates.startswith("The face adds")
    assert "Under external validation, too few subjects" in Page(awkward).text


def test_an_external_test_gets_its_own_answer(awkward, tmp_path):
    page = page_alone(awkward.parents[1] / "study.yaml", tmp_path, {"methods": ["gram_gak"]})
    assert page.headlines[2] == "On the external data, the main method cannot be judged on so few subjects."


def test_controls_alone_claim_nothing(controls_only):
    assert Page(controls_only).headlines == ["No comparison was declared."]


def test_users_text_stays_text(awkward, awkward_text):
    page = Page(awkward)
    assert not page.tags & {"script", "i", "b"}
    assert awkward_text in page.text
    assert "_<i>$_$.csv" in page.text


def test_coverage_follows_from_the_intervals(unbc):
    rows = pd.read_csv(unbc / "intervals.csv").query("method == 'recommended' and protocol == 'loso'")
    inside = (rows.lower <= rows.label) & (rows.label <= rows.upper)
    line = re.search(r'id="table-coverage".*?<td>Recommended model</td>(.*?)</tr>', Page(unbc).source, re.DOTALL)[1]
    shares = [inside.mean(), inside[rows.label >= 7].mean(), inside.groupby(rows.subject).mean().min()]
    assert re.findall(r'"number">(\d+%)', line) == [f"{share:.0%}" for share in shares]


def test_provenance_has_the_checksums_of_labels_and_recordings(awkward):
    text = Page(awkward).text
    for name in ("samples.csv", "others.csv", "_<i>$_$.csv"):
        assert hashlib.sha256((awkward.parents[1] / name).read_bytes()).hexdigest() in text
    assert all(checksum in text for checksum in pd.read_csv(awkward / "quality.csv").sha256)
    assert "show_faces: true" in text


@pytest.mark.parametrize(("signal", "words"), [(0, "The face adds nothing"), (1, "The face adds to")])
def test_it_says_whether_the_face_adds_to_the_covariates(tmp_path, signal, words):
    study = simulate("unbc", tmp_path / "data", subjects=10, sequences=8, frames=30, signal=signal)
    page = page_alone(study, tmp_path, {"methods": ["recommended"], "protocols": ["5-fold"]})
    assert page.headlines[1].startswith(words)


def test_planning_imports_neither_pandas_nor_matplotlib():
    code = "import sys, paintrace.pipeline.report_jobs; print({'pandas', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
