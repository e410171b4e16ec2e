"""What methods, protocols and numbers are called where people read them."""

import re
from typing import Any

METHODS = {
    "gram_gak": "Gram trajectories",
    "recommended": "Recommended model",
    "deepfacelift": "DeepFaceLIFT",
    "misvm": "MI-SVM",
    "training_mean": "Training mean",
    "training_median": "Training median",
    "clip_length": "Clip length",
    "summary_statistics": "Summary statistics",
    "covariates": "Covariates alone",
    "covariates_and_length": "Covariates and clip length",
}
FEATURES = {
    "auto": "As recorded",
    "2d": "2D keypoints",
    "3d": "3D landmarks",
    "mesh": "3D keypoints (mesh)",
    "blendshapes": "Blendshapes",
    "openpose": "OpenPose, 70 points",
    "openpose66": "OpenPose, 66 points",
}
MEASURES = {"mae": "MAE", "auc": "AUC", "auc_pooled": "pooled AUC"}
CALIBRATIONS = {
    "none": "Calibration “none”: no recording of a tested person informs the model or another recording's score.",
    "subject": "Calibration “subject”: each face is measured against all of that person's recordings, without their "
    "labels. It looks at a person's later recordings, so it does not show how a first recording would be scored.",
    "reference": "Calibration “reference”: each face is measured against that person's reference recordings, which "
    "are not scored.",
}
INTERVALS = "Brackets hold 95% intervals from resampling subjects."
AUC_NOTE = "AUC ranks only pairs of recordings from like-trained folds, so that a constant gets 0.5."


def method_name(method: str, variant: str = "") -> str:
    if method not in METHODS:
        return f"{'Outside predictions' if variant.startswith('outside') else 'Own method'}: {method}"
    return METHODS[method] + ", calibrated" * (variant == "control_calibrated")


def control_name(row: dict[str, Any]) -> str:
    return f"Control: {method_name(row['method'], row['variant']).lower()}"


def row_name(row: dict[str, Any]) -> str:
    return control_name(row) if row["role"] == "control" else method_name(row["method"], row["variant"])


def protocol_name(protocol: str) -> str:
    names = {"loso": "leave-one-subject-out", "splits": "random splits", "external": "external validation"}
    return names.get(protocol, f"{protocol} cross-validation")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def smoothing_name(value: Any) -> str:
    """A λ as read from a result file, where it may be text or a number."""
    return "none" if value in ("none", None) else f"{float(value):g}"


def listed(words: Any) -> str:
    *first, last = map(str, words)
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def size_of(recordings: int, subjects: int) -> str:
    return f"{counted(recordings, 'recording')} of {counted(subjects, 'subject')}"


def number(value: float, style: str) -> str:
    return re.sub(r"^-", "−", format(value, f"z{style}"))
