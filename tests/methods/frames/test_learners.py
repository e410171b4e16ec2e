"""The frame models as the workflow runs them, on stored frames."""

import resource
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.model_selection import GroupKFold

from paintrace import MISVM, DeepFaceLIFT
from paintrace.files.storage import save_arrays
from paintrace.methods.base import Fold, Training
from paintrace.methods.deepfacelift.method import DeepFaceLIFTMethod, FrameNetwork
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.frames import subject
from paintrace.methods.frames.subject import load_frames, open_all
from paintrace.methods.misvm.method import BagSVMs, MISVMMethod
from paintrace.methods.misvm.settings import MISVMSettings
from paintrace.recordings.outcome import Outcome
from paintrace.recordings.stored import Contents

SMALL = {"layers": [16], "epochs": 2, "frames_per_epoch": 500, "batch_size": 50, "learning_rate": 0.02}
COMMON = {"features": "2d", "significant_above": 4, "seed": np.random.RandomState(0).randint(2**31 - 1)}
NETWORK = FrameNetwork(settings=DeepFaceLIFTSettings(**SMALL), **COMMON)
SVMS = BagSVMs(settings=MISVMSettings(C=[10], bag_size=3), sampling="uniform", size=3, **COMMON)


class Cohort(SimpleNamespace):
    def __len__(self):
        return len(self.sequences)


def stored(folder, recordings, each):
    """What a learner reads, from the files of subjects who have `each` recordings."""
    files = []
    for first in range(0, len(recordings), each):
        own = recordings[first : first + each]
        outcomes = [
            Outcome(sequence=str(first + i), subject=str(first), source="", stretches=[len(frames)])
            for i, frames in enumerate(own)
        ]
        times = {f"times_{i}": np.arange(len(frames)) / 30 for i, frames in enumerate(own)}
        files.append((folder / f"{first}.npz", folder / f"{first}.npy"))
        save_arrays(files[-1][0], Contents("2d", outcomes), times)
        np.save(files[-1][1], np.concatenate(own))
    return SimpleNamespace(
        cohort=Cohort(sequences=[str(i) for i in range(len(recordings))]),
        frames=lambda _: [frames for pair in files for frames in load_frames(*pair).values()],
    )


def recordings_and_labels(count, frames=3, features=2):
    labels = np.arange(count) * 3 % 10.0
    noise = np.random.default_rng(0).standard_normal((count, frames, features), np.float32)
    return list(noise + labels[:, None, None].astype(np.float32)), labels


def outputs_without(learner, data, labels, *held_out_sets):
    trainings = [
        Training(np.where(np.isin(np.arange(len(labels)), rows), np.nan, labels), {}) for rows in held_out_sets
    ]
    return list(learner.outputs(data, trainings))


def test_a_thousand_subjects_load_with_256_open_files(tmp_path):
    recordings, labels = recordings_and_labels(1000)
    data, held_out = stored(tmp_path, recordings, each=1), np.arange(100, 1000)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    try:
        [network], [svms] = (outputs_without(learner, data, labels, held_out) for learner in (NETWORK, SVMS))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert np.corrcoef(network[:, -5], labels[held_out])[0, 1] > 0.9  # the mean frame score
    assert np.mean((svms[:, 1].max(axis=1) > 0) == (labels[held_out] > 4)) > 0.8


def test_mapped_files_and_those_that_are_read_give_the_same_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(subject, "MOST_MAPPED_FILES", 2)
    recordings, _ = recordings_and_labels(8)
    opened = open_all(stored(tmp_path, recordings, each=2).frames("2d"))
    np.testing.assert_array_equal(opened, recordings)
    assert [frames.flags.writeable for frames in opened] == [False] * 4 + [True] * 4


def test_misvm_holds_the_bags_and_not_the_recordings(tmp_path, monkeypatch):
    monkeypatch.setattr(subject, "MOST_MAPPED_FILES", 0)
    recordings, labels = recordings_and_labels(20, frames=1000, features=100)
    data = stored(tmp_path, recordings, each=1)
    outputs_without(SVMS, data, labels, [0])  # imports and compiles
    tracemalloc.start()
    outputs_without(SVMS, data, labels, [0])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < np.array(recordings).nbytes / 10


@pytest.mark.parametrize("scores", ["held_out", "in_sample"])
def test_deepfacelifts_method_equals_its_estimator_on_the_same_folds(tmp_path, scores):
    (recordings, labels), subjects, test = recordings_and_labels(24), np.arange(20) // 4, np.arange(20, 24)
    network = replace(NETWORK, settings=replace(NETWORK.settings, second_level_scores=scores))
    folds = [rows for _, rows in GroupKFold(2).split(subjects, groups=subjects)]
    held_out_sets = [np.append(rows, test) for rows in folds]
    *inner, tested = outputs_without(network, stored(tmp_path, recordings, each=4), labels, *held_out_sets, test)
    validation = np.vstack([outputs[: -len(test)] for outputs in inner])[np.argsort(np.concatenate(folds))]
    method = DeepFaceLIFTMethod(features="2d", network=network)
    variants = method.combine(Fold([validation], labels[:20], subjects, [tested]))
    for kind in ("max", "gp", "svr"):
        model = DeepFaceLIFT(kind, second_level_scores=scores, folds=2, **SMALL)
        model.fit(recordings[:20], labels[:20], subjects)
        np.testing.assert_allclose(variants[kind].test, model.predict(recordings[20:]), atol=1e-6)


def test_misvms_method_equals_its_estimator(tmp_path):
    recordings, labels = recordings_and_labels(24)
    data = stored(tmp_path, recordings, each=4)
    inner, tested = outputs_without(SVMS, data, labels, np.arange(16, 24), np.arange(20, 24))
    variants = MISVMMethod(features="2d", svms=(SVMS,)).combine(Fold([inner[:4]], labels[16:20], [4] * 4, [tested]))
    expected = MISVM(C=10).fit(recordings[:20], labels[:20] > 4).decision_function(recordings[20:])
    np.testing.assert_allclose(variants["uniform"].test, expected, atol=1e-6)
