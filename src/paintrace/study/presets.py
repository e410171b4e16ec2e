"""Defaults that depend on the kind of data set: those of the paper that used it."""

from typing import Any

from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA

PRESETS: dict[str, dict[str, Any]] = {
    "unbc": {
        "dataset": {"covariates": ["affected"]},
        "methods": ["gram_gak"],
        "protocols": ["loso", "5-fold"],
        "gram_gak": {"paper_setting": True},
    },
    "biovid": {
        "dataset": {"reading": {"fps": 25}},
        "methods": ["gram_gak"],
        "protocols": ["loso", "3-fold"],
        "validation_subjects": 10,
        "gram_gak": {
            "lambda": [PAPER_LAMBDA],
            "sigma": [PAPER_SIGMA],
            "sampling": [PAPER_SAMPLING],
            "fusions": ["early_fusion", "late_fusion"],
            "extremes": True,
        },
    },
    "lee": {
        "dataset": {"reading": {"fps": 60}, "covariates": ["collection", "action"]},
        "features": ["2d", "mesh", "blendshapes"],
        "methods": ["deepfacelift", "misvm"],
        "protocols": ["loso", "splits"],
    },
}


def preset_for(given: dict[str, Any]) -> list[dict[str, Any]]:
    """Layers of settings to lie under the user's."""
    dataset, other = given.get("dataset", {}), given.get("test_dataset")
    layers = [PRESETS.get(dataset.get("kind", "sheet"), {})]
    if other:
        layers.append({"test_dataset": PRESETS.get(other.get("kind", "sheet"), {}).get("dataset", {})})
    if dataset.get("kind") == "unbc":
        if str(dataset.get("label") or "VAS").upper() == "VAS":
            layers.append({"gram_gak": {"augment_from": 5}})
        if dataset.get("landmarks"):
            layers.append({"features": ["2d", "openpose", "openpose66"]})
    return layers
