"""What methods, protocols and measures are called where people read them."""

import re

from paintrace.evaluation.keys import Row
from paintrace.methods.catalogue import BUILT_IN
from paintrace.methods.controls.report import CONTROLS

FEATURES = {
    "auto": "As recorded",
    "2d": "2D keypoints",
    "3d": "3D landmarks",
    "mesh": "3D keypoints (mesh)",
    "blendshapes": "Blendshapes",
    "action_units": "Action units",
    "openpose": "OpenPose, 70 points",
    "openpose66": "OpenPose, 66 points",
}
MEASURES = {"mae": "MAE", "auc": "AUC", "auc_pooled": "pooled AUC"}
# By the `question` of comparisons.csv.
RIVALS = {
    "without_face": "best control without the face",
    "simple_face": "best simple use of the face",
    "main_method": "main method",
    "face_adds": "covariates without the face",
}
CALIBRATIONS = {
    "subject": "Calibrated to the person: each face is measured against all of that person's recordings, without their "
    "labels. That looks at a person's later recordings, so it does not show how a first recording would be scored.",
    "reference": "Calibrated to the person: each face is measured against that person's reference recordings, which "
    "are not scored.",
}
INTERVALS = "Brackets hold 95% intervals from resampling subjects."
AUC_NOTE = (
    "AUC is the share of pairs of a positive and a negative recording that are ranked rightly. It pairs only "
    "recordings whose models were trained on the same share of positives, so that a constant gets 0.5. Where each "
    "fold tests one subject, such pairs can be few, and are often one person's own recordings."
)
POOLED_AUC_NOTE = (
    "Pooled AUC ranks all pairs, and can come out too low, as holding out a high-rated subject lowers that fold's "
    "predictions."
)


def is_outside(variant: str) -> bool:
    return variant.startswith("outside")


def method_name(method: str, variant: str = "") -> str:
    if method in BUILT_IN:
        return BUILT_IN[method].title
    if method in CONTROLS:
        title = CONTROLS[method].title
        return f"{title}, calibrated" if variant == "control_calibrated" else title
    return f"Outside predictions: {method}" if is_outside(variant) else f"Own method: {method}"


def control_name(row: Row) -> str:
    return f"Control: {method_name(row['method'], row['variant']).lower()}"


def row_name(row: Row) -> str:
    """Of a row of metrics.csv."""
    return control_name(row) if row["role"] == "control" else method_name(row["method"], row["variant"])


def name_in_sentence(row: Row) -> str:
    """Of a row of metrics.csv."""
    name = method_name(row["method"], row["variant"])
    return f"the control “{name.lower()}”" if row["role"] == "control" else f"the method “{name}”"


def protocol_name(protocol: str) -> str:
    names = {"loso": "leave-one-subject-out", "splits": "random splits", "external": "external validation"}
    return names.get(protocol, f"{protocol} cross-validation")


def layout_name(form: str) -> str:
    """From quality.csv's "ibug68 2D" to "68 facial landmarks in 2D"."""
    if points := re.fullmatch(r"\D*(\d+) (\dD)", form):
        return f"{int(points[1]):,} facial landmarks in {points[2]}"
    return f"the tracker's {form.replace('_', ' ')}"
