"""The first screen: each answer follows from comparisons.csv, and claims no more."""

import pandas as pd
import pytest
from reporting import Page, edited, results_of

from paintrace.report.page.answer import answers

FIRST = "question == 'without_face' and method == 'gram_gak' and protocol == 'loso'"


def text_of(answer):
    return " ".join([answer.headline, *answer.details])


def test_a_win_is_stated_in_points_against_a_control_without_the_face(ward):
    page, errors = Page(ward), pd.read_csv(ward / "metrics.csv").query("protocol == '3-fold'").set_index("method").mae
    faceless = errors[["training_mean", "training_median", "clip_length", "covariates", "covariates_and_length"]]
    assert page.headlines[0] == "Yes: the main method (Recommended model) beats the best control without the face."
    assert (
        f"off by {errors['recommended'].iloc[0]:.2f} points on average (scale 0 to 10), against "
        f"{faceless.min():.2f}" in page.answers[0]
    )
    assert f"against {errors[['summary_statistics', 'pain_index']].min():.2f}" in page.answers[1]
    assert "external data" in page.headlines[3]
    assert "declared" not in page.text and "in advance" not in page.text


def test_a_loss_is_the_methods_and_says_who_did_better(loss):
    page = Page(loss)
    assert page.headlines[0].startswith("Not with this method: the main method (Outside predictions: theirs.csv)")
    assert "did better" in page.answers[0]
    assert "made elsewhere" in page.answers[0]
    assert "adds nothing" not in page.text


def test_losing_to_a_simple_use_of_the_face_is_no_loss_for_the_face(unbc, tmp_path):
    results = edited(results_of(unbc), tmp_path, "comparisons", FIRST, verdict="better", gain="9")
    simple = FIRST.replace("without_face", "simple_face")
    (tmp_path / "again").mkdir()
    first, second, *_ = answers(edited(results, tmp_path / "again", "comparisons", simple, verdict="worse"))
    assert first.is_win and first.headline.startswith("Yes")
    assert "did better" not in text_of(first)
    assert second.headline.endswith("does worse than the best simple use of the face.")


@pytest.mark.parametrize(("share", "warns"), [("0.9", True), ("0.1", False)])
def test_a_kernel_of_clip_length_is_named_beside_the_answer(unbc, tmp_path, share, warns):
    first, *_ = answers(edited(results_of(unbc), tmp_path, "health", "kernel == kernel", length_share=share))
    assert any("mostly the length of the clips" in caution for caution in first.cautions) == warns


@pytest.mark.parametrize(
    ("gain", "words"), [("0.2", "about 160 subjects to show that it is better"), ("-0.2", "it is worse")]
)
def test_an_open_question_gets_an_extrapolated_number_of_subjects(unbc, tmp_path, gain, words):
    changes = {"verdict": "no clear difference", "gain": gain, "subjects_needed": "164"}
    first, *_ = answers(edited(results_of(unbc), tmp_path, "comparisons", FIRST, **changes))
    assert first.headline.startswith("Not shown")
    assert "By extrapolation" in text_of(first) and words in text_of(first)


def test_calibration_to_the_person_is_named_beside_the_answer(unbc):
    results = results_of(unbc)
    results.metrics["gram_gak", "late_fusion", "loso"]["calibration"] = "subject"
    assert "later recordings" in " ".join(next(answers(results)).cautions)


def test_outside_predictions_lead_when_they_come_first(awkward):
    first, _, covariates = Page(awkward).headlines
    assert first.startswith("Yes: the main method (Outside predictions")
    assert "Gram trajectories" in covariates
    assert "Under external validation, too few subjects" in Page(awkward).text


def test_controls_alone_claim_nothing(controls_only):
    page = Page(controls_only)
    assert page.headlines == ["No method leads this study, so there is no primary comparison."]
    assert " beats " not in page.answers[0]


def test_the_early_answer_is_the_reports(unbc):
    early = (unbc / "main/answer.txt").read_text()
    assert early.startswith("SIMULATED")
    assert all(headline in early for headline in Page(unbc).headlines)
