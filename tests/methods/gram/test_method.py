from itertools import product

import numpy as np
import pytest
from running import run_study, sheet_rows, write_study
from sklearn.svm import SVR

from paintrace import open_study
from paintrace.files.csv_files import read_csv
from paintrace.recordings.layouts import REGIONS
from paintrace.simulate import simulate_cohort

SETTINGS = list(product([None, 10.0], [0.1, 0.5], [1, 10, 100]))
WEIGHTS = np.array(list(product(np.arange(1, 11) / 10, repeat=4)))


def svr(kernel, labels, train, test, C):
    model = SVR(kernel="precomputed", C=C, epsilon=0.1).fit(kernel[np.ix_(train, train)], labels[train])
    return model.predict(kernel[np.ix_(test, train)])


def test_a_plain_nested_loop_picks_and_predicts_the_same(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=6, frames=(30, 40), seed=2))
    grid = {"lambda": ["none", 10], "sigma": [0.1, 0.5], "sampling": 0.5}
    results = run_study(
        write_study(tmp_path, rows, methods="gram_gak", gram_gak=grid), tmp_path / "results", until="predict"
    )
    data, predictions, choices = (
        open_study(results),
        read_csv(results / "predictions.csv"),
        read_csv(results / "choices.csv"),
    )
    validation = read_csv(results / "details" / "validation.csv")
    y, subjects = data.labels, data.subjects
    kernels = {
        (name, smoothing, sigma): data.kernel(name, smoothing=smoothing, sigma=sigma).astype(float)
        for name, smoothing, sigma in product([*REGIONS, "product", "whole_face"], [None, 10.0], [0.1, 0.5])
    }
    kernels |= {("early_fusion", *s[:2]): np.mean([kernels[r, *s[:2]] for r in REGIONS], axis=0) for s in SETTINGS}
    for fold, tested in enumerate(np.unique(subjects), start=1):
        test = subjects == tested

        def outputs(name, smoothing, sigma, C, test=test):
            values = np.empty(len(y))
            for validated in np.unique(subjects):
                rows = subjects == validated
                values[rows] = svr(kernels[name, smoothing, sigma], y, ~test & ~rows, rows, C)
            return values

        for variant in ("late_fusion", "early_fusion", "product", "whole_face", "mouth"):
            names, weights = (REGIONS, WEIGHTS / 4) if variant == "late_fusion" else ([variant], np.ones((1, 1)))
            fused = np.clip([weights @ [outputs(name, *setting) for name in names] for setting in SETTINGS], 0, 10)
            errors = np.abs(fused - y)[..., ~test].mean(axis=2)
            chosen = choices[(choices["variant"] == variant) & (choices["fold"] == fold)].set_index("choice")["value"]
            smoothing = None if chosen["lambda"] == "none" else float(chosen["lambda"])
            setting = SETTINGS.index((smoothing, float(chosen["sigma"]), float(chosen["C"])))
            weight = 0
            if variant == "late_fusion":
                weight = np.abs(WEIGHTS - [float(chosen[f"weight_{r}"]) for r in REGIONS]).sum(axis=1).argmin()
                sums = (
                    validation.query("fold == @fold")
                    .groupby(["lambda", "sigma"], sort=False)[["absolute_error", "recordings"]]
                    .sum()
                )
                np.testing.assert_allclose(
                    sums["absolute_error"] / sums["recordings"], errors.reshape(4, -1).min(axis=1), atol=0.003
                )
            assert errors[setting, weight] <= errors.min() + 0.002  # the same choice, near-ties aside
            ours = predictions.query("variant == @variant and fold == @fold")["prediction"]
            np.testing.assert_allclose(ours, fused[setting, weight, test], atol=0.01)


def test_augmentation_trains_on_mirror_images_of_training_subjects_only(tmp_path):
    from paintrace import log_gak
    from paintrace.kernel.similarity import distances_of
    from paintrace.recordings.layouts import IBUG68
    from paintrace.trajectories.faces import Face, gram_frames, mirrored

    rows = sheet_rows(tmp_path, simulate_cohort(subjects=4, sequences=5, frames=30, seed=4))
    grid = {"lambda": "none", "sigma": 0.3, "sampling": 1, "C": 10, "augment_from": 5}
    results = run_study(
        write_study(tmp_path, rows, methods="gram_gak", gram_gak=grid), tmp_path / "results", until="predict"
    )
    data, n = open_study(results), len(rows)
    faces = [Face(points, np.zeros(30)) for points in data.faces()]
    faces += [mirrored(face, IBUG68) for face in faces]
    test, y = np.tile(data.subjects == "s01", 2), np.tile(data.labels, 2)
    train = ~test & np.r_[np.ones(n, bool), data.labels >= 5]
    logs = [log_gak([gram_frames(face, IBUG68.regions[r], 1) for face in faces], sigmas=0.3)[0] for r in REGIONS]
    outputs = [svr(np.exp(-distances_of(each)), y, train, test & (np.arange(2 * n) < n), 10) for each in logs]
    chosen = (
        read_csv(results / "choices.csv").query("variant == 'late_fusion_augmented' and fold == 1").set_index("choice")
    )
    weights = [float(chosen["value"][f"weight_{r}"]) / 4 for r in REGIONS]
    ours = read_csv(results / "predictions.csv").query("variant == 'late_fusion_augmented'")
    assert ours["sequence"].tolist() == data.sequences.tolist()
    np.testing.assert_allclose(
        ours.query("fold == 1")["prediction"], np.clip(np.dot(weights, outputs), 0, 10), atol=0.01
    )
    validated = read_csv(results / "details" / "validation.csv").query("variant == 'late_fusion_augmented'")
    assert set(validated["recordings"]) == {5}


@pytest.mark.parametrize("features", ["2d", "3d", "mesh", "blendshapes"])
def test_finds_a_planted_signal_in_every_kind_of_input(features, tmp_path):
    rows = sheet_rows(
        tmp_path,
        simulate_cohort(subjects=8, sequences=8, frames=40, features=features, seed=5, signal=2, subject_spread=0.3),
    )
    grid = {"lambda": 100, "sigma": 0.7, "sampling": 0.5, "fusions": []}
    study = write_study(tmp_path, rows, methods="gram_gak", features=features, gram_gak=grid)
    mae = read_csv(run_study(study, tmp_path / "results", until="metrics") / "metrics.csv").set_index(
        ["method", "variant"]
    )["mae"]
    assert mae["gram_gak", "late_fusion"] < 0.85 * min(mae["training_mean"].item(), mae["training_median"].item())


def test_regions_of_ones_own(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=4, sequences=4, frames=30))
    study = write_study(tmp_path, rows, regions={"brows": "17-26", "lips": ["48-59", 62]})
    results = run_study(study, tmp_path / "results", until="predict")
    assert {"brows", "lips"} < set(read_csv(results / "predictions.csv")["variant"])
    assert open_study(results).trajectories("lips")[0].shape == (14, 26, 2)
