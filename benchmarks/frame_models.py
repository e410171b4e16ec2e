"""Time the frame models on one thread: python benchmarks/frame_models.py [network] [mesh] [misvm] [musk1]"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from paintrace import MISVM
from paintrace.methods.deepfacelift.first_level import score_frames, train_first_level, training_set
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.frames.features import frame_features
from paintrace.methods.misvm.bags import bag_frames
from paintrace.methods.misvm.model import fit_misvm, score_instances
from paintrace.methods.misvm.settings import MISVMSettings
from paintrace.simulate import simulate_cohort

MUSK1 = Path(__file__).parents[2] / "shared" / "data" / "musk1" / "musk1.data"
ONE_STEP = DeepFaceLIFTSettings(epochs=1, frames_per_epoch=300)  # enough to compile
SEEDS = 8  # one network's error varies more than the two programs differ


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def clips(features: str, count: int, frames: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Simulated recordings, thirteen a subject, and their labels from 0 to 10."""
    cohort = simulate_cohort(subjects=-(-count // 13), sequences=13, frames=frames, features=features)
    return [frame_features(clip) for clip in cohort.recordings[:count]], np.array(cohort.labels[:count])


def network() -> None:
    """Both take the same number of steps without dropout, in float32, on a noisy function of 8 factors."""
    rng = np.random.default_rng(0)
    for features, epochs in [(52, 40), (210, 40), (3660, 30)]:
        factors = rng.standard_normal((8000, 8))
        frames = (factors @ rng.standard_normal((8, features)) / 8**0.5).astype(np.float32)
        labels = np.sin(2 * factors[:, 0]) + factors[:, 1] * factors[:, 2] / 2 + rng.normal(0, 0.3, 8000)
        labels = labels.astype(np.float32)
        train_first_level(training_set(frames[:9, None], labels[:9]), ONE_STEP, 0)
        runs = np.array([both_networks(frames, labels, epochs, seed) for seed in range(SEEDS)])
        means, errors = runs.mean(axis=0), runs.std(axis=0, ddof=1) / SEEDS**0.5
        print(
            f"{features} features, {epochs} epochs: {means[0]:.2f} s, test MSE {means[2]:.3f} ± {errors[2]:.3f}; "
            f"MLPRegressor {means[1]:.2f} s, {means[3]:.3f} ± {errors[3]:.3f}"
        )


def both_networks(frames: np.ndarray, labels: np.ndarray, epochs: int, seed: int) -> list[float]:
    """Our time, MLPRegressor's, and then the two test errors."""
    training, preparing = timed(training_set, frames[:6000, None], labels[:6000])
    settings = replace(DeepFaceLIFTSettings(), dropout=0, epochs=epochs)
    model, our_time = timed(train_first_level, training, settings, seed)
    other = MLPRegressor(hidden_layer_sizes=settings.layers, alpha=0, batch_size=300, random_state=seed)
    other.set_params(max_iter=epochs, n_iter_no_change=epochs)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        _, their_time = timed(other.fit, frames[:6000], labels[:6000])
    ours, theirs = score_frames(model, [frames[6000:]])[0][:, 0], other.predict(frames[6000:])
    return [preparing + our_time, their_time, *(np.mean((scores - labels[6000:]) ** 2) for scores in (ours, theirs))]


def mesh() -> None:
    """The costliest fits of Lee et al.'s tables, at the default settings."""
    recordings, labels = clips("mesh", 319, 110)
    training = training_set(recordings, labels)
    train_first_level(training, ONE_STEP, 0)
    model, fitting = timed(train_first_level, training, DeepFaceLIFTSettings(), 0)
    _, scoring = timed(score_frames, model, recordings)
    print(f"mesh network: {fitting:.1f} s; scoring {sum(map(len, recordings)):,} frames: {scoring:.2f} s")
    bags = [frames[bag_frames(frames, 30, "cluster")] for frames in recordings]
    _, clustering = timed(bag_frames, np.vstack(recordings[:6])[:600], 30, "cluster")
    print(f"clustering 600 mesh frames: {1000 * clustering:.0f} ms")
    fit_misvm(bags[:26], labels[:26] > 4, MISVMSettings())
    models, fitting = timed(fit_misvm, bags[:247], labels[:247] > 4, MISVMSettings())
    _, scoring = timed(score_instances, models, bags[247:])
    print(f"mesh MI-SVM, 247 bags, three values of C: {fitting:.2f} s; scoring 72 bags: {scoring:.2f} s")


def misvm() -> None:
    recordings, labels = clips("blendshapes", 319, 300)
    bags = [frames[bag_frames(frames, 30, "uniform")] for frames in recordings]
    MISVM().fit(bags[:26], labels[:26] > 4)
    for kernel in ("rbf", "linear"):
        for count in (120, 319):
            times = [timed(MISVM(kernel, C).fit, bags[:count], labels[:count] > 4)[1] for C in (1, 10, 100)]
            print(f"{count} bags of 30 × 52, {kernel}, C = 1, 10, 100:", *(f"{t:.2f} s" for t in times))


def musk1() -> None:
    if not MUSK1.exists():
        print(f"musk1: skipped, as {MUSK1} is absent")
        return
    molecules = [rows.iloc[:, 2:].to_numpy(float) for _, rows in pd.read_csv(MUSK1, header=None).groupby(0)]
    bags, labels = [rows[:, :-1] for rows in molecules], [rows[0, -1] for rows in molecules]
    for second_start in (True, False):
        model, aucs = MISVM(C=10, gamma=1 / 166, second_start=second_start), []
        for seed in range(5):
            folds = StratifiedKFold(10, shuffle=True, random_state=seed)
            scores = cross_val_predict(model, bags, labels, cv=folds, method="decision_function")
            aucs.append(roc_auc_score(labels, scores))
        print(f"musk1, {second_start=}, pooled AUC of five ten-fold splits:", *(f"{auc:.3f}" for auc in aucs))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (network, mesh, misvm, musk1)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help="all of them, unless some are named")
    names = parser.parse_args().parts
    if not set(names) <= set(parts):
        parser.error(f"choose from {', '.join(parts)}")
    with threadpool_limits(1):
        for name in names:
            parts[name]()
