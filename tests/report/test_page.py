import dataclasses
import hashlib
import re
import subprocess
import sys

import pandas as pd
import pytest
from reporting import Page, results_of
from running import run_study, sheet_rows, write_study

from paintrace.methods.catalogue import BUILT_IN
from paintrace.report.items import Reporting
from paintrace.report.page.answer import answers
from paintrace.simulate import simulate, simulate_cohort


def test_the_page_is_whole_marked_and_offline(any_simulated):
    page = Page(any_simulated)
    wanted = {f"{path.parent.name[:-1]}-{path.stem}" for path in any_simulated.glob("[tf][ai][bg]*s/*")}
    wanted -= {"table-remarks", "table-more_subjects"}  # which may have no rows
    assert len(wanted) > 8
    assert wanted <= set(page.values("id"))
    assert page.source.count('<span class="mark">SIMULATED') == len(re.findall("<table|<img", page.source))
    assert "not a medical device" in page.text
    anchors = {f"#{name}" for name in page.values("id")}
    assert [link for link in page.values("src", "href") if not link.startswith("data:") and link not in anchors] == []
    assert not re.search(r"url\(|@import|https?://", page.source)
    assert not re.search(r"\b(nan|None)\b", page.text)


def test_titles_differ_and_name_their_files(unbc, lee):
    for page in Page(unbc), Page(lee):
        titles = re.findall(r'id="(table|figure)-(\w+)">\s*<p class="title">(.*?)</p>', page.source, re.DOTALL)
        assert len({(kind, title) for kind, _, title in titles}) == len(titles) > 20
        assert all(f"{kind}s/{name}." in page.text for kind, name, _ in titles)
        assert ">p</th>" not in page.source
    assert "Szczapa et al., Table 1: " in Page(unbc).text
    assert "Lee et al., Table 1: " in Page(lee).text


def test_no_folder_is_named(any_simulated):
    paths = [any_simulated / "report.html", *any_simulated.glob("tables/*")]
    assert [path.name for path in paths if str(any_simulated.parents[1]) in path.read_text()] == []


def test_sentences_name_the_worst_subject_and_the_weightiest_region_and_action(ward):
    text, where = Page(ward).text, "variant == 'fused' and protocol == '3-fold'"
    rows = pd.read_csv(ward / "predictions.csv").query(where)
    errors = (rows.prediction - rows.label).abs().groupby(rows.subject).mean()
    assert f"worst on subject {errors.idxmax()}, with an MAE of {errors.max():.2f} points" in text
    shares = pd.read_csv(ward / "choices.csv").query(f"{where} and choice.str.startswith('share_')")
    assert f"“{shares.groupby('choice').value.sum().idxmax().removeprefix('share_')}” weighs most" in text
    actions = pd.read_csv(ward / "tables/actions.csv").query("action != 'pain_index'").set_index("name")
    closest = actions.within_r.abs().idxmax().lower()
    assert f"Within people, the single action that goes most closely with pain is “{closest}”" in text


def test_a_share_of_near_predictions_stands_beside_the_best_without_the_face(ward):
    faceless = pd.read_csv(ward / "metrics.csv").query("protocol == '3-fold' and role == 'control' and not uses_face")
    assert f"” comes as near for {faceless.within_2.max():.0%}." in Page(ward).text


def test_a_control_that_is_constant_has_no_calibration_slope(ward, unbc):
    assert "clip_length" not in set(pd.read_csv(ward / "tables/calibration.csv").method)  # its clips are equally long
    assert "clip_length" in set(pd.read_csv(unbc / "tables/calibration.csv").method)


def test_two_valued_labels_get_a_confusion_matrix_and_no_talk_of_severe_pain(loss):
    page = Page(loss)
    assert {"table-confusion", "figure-confusion", "table-coverage"} <= set(page.values("id"))
    assert "severe" not in page.text.lower()
    assert "Bland" not in page.text


def test_a_negative_calibration_slope_is_called_one(loss):
    assert "its higher predictions go with lower labels" in Page(loss).text


def test_a_method_that_brings_nothing_gets_a_whole_report(tmp_path, monkeypatch):
    monkeypatch.setitem(
        BUILT_IN, "gram_gak", dataclasses.replace(BUILT_IN["gram_gak"], title="Bare", report=Reporting())
    )
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=3, frames=16))
    page = Page(run_study(write_study(tmp_path, rows, methods=["gram_gak"]), tmp_path / "results"))
    assert "(Bare)" in page.headlines[0]
    assert "The method “Bare” was run" in page.methods
    assert {"table-comparison", "table-agreement", "figure-roc", "figure-bland_altman"} <= set(page.values("id"))
    assert "Gram" not in page.text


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


@pytest.mark.parametrize(("signal", "adds"), [(0, False), (1, True)])
def test_it_says_whether_the_face_adds_to_the_covariates(tmp_path, signal, adds):
    study = simulate("unbc", tmp_path / "data", subjects=10, sequences=8, frames=30, signal=signal)
    folder = run_study(study, tmp_path, {"methods": ["recommended"], "protocols": ["5-fold"]}, until="metrics")
    *_, answer = answers(results_of(folder))
    assert answer.question == "Does the face add to “affected”?"
    assert answer.is_win == adds


def test_planning_imports_neither_pandas_nor_matplotlib():
    code = "import sys, paintrace.pipeline.report_jobs; print({'pandas', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
