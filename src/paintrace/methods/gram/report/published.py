"""Szczapa et al.'s Tables 1 to 8 and §6.1.2, to stand beside ours."""

SOURCES = {
    "unbc": "Szczapa et al., on the 200 recordings of UNBC-McMaster",
    "biovid": "Szczapa et al., on the 8,700 recordings of BioVid part A",
}

SAMPLINGS = (0.25, 0.5, 1.0)
# Validation MAE by protocol and (σ, λ), at each of SAMPLINGS.
GRID = {
    "loso": {
        (0.5, "none"): (1.82, 1.79, 1.72),
        (0.5, "10"): (1.89, 1.72, 1.76),
        (0.5, "100"): (1.75, 1.72, 1.72),
        (0.5, "1000"): (1.93, 1.81, 1.74),
        (0.7, "none"): (1.72, 1.69, 1.74),
        (0.7, "10"): (1.68, 1.66, 1.72),
        (0.7, "100"): (1.65, 1.63, 1.66),
        (0.7, "1000"): (1.71, 1.67, 1.66),
        (0.9, "none"): (1.74, 1.72, 1.73),
        (0.9, "10"): (1.81, 1.72, 1.71),
        (0.9, "100"): (1.74, 1.73, 1.70),
        (0.9, "1000"): (1.71, 1.79, 1.88),
    },
    "5-fold": {
        (0.5, "none"): (1.78, 1.69, 1.76),
        (0.5, "10"): (1.70, 1.68, 1.76),
        (0.5, "100"): (1.78, 1.75, 1.75),
        (0.5, "1000"): (1.75, 1.73, 1.74),
        (0.7, "none"): (1.65, 1.69, 1.75),
        (0.7, "10"): (1.76, 1.71, 1.77),
        (0.7, "100"): (1.77, 1.72, 1.76),
        (0.7, "1000"): (1.75, 1.68, 1.79),
        (0.9, "none"): (1.82, 1.74, 1.72),
        (0.9, "10"): (1.82, 1.89, 1.89),
        (0.9, "100"): (1.86, 1.77, 1.85),
        (0.9, "1000"): (1.86, 1.78, 1.82),
    },
}

# (MAE, RMSE) by fusion or tracker, and protocol.
Errors = dict[str, dict[str, tuple[float, float]]]
UNBC_FUSIONS: Errors = {
    "whole_face": {"loso": (2.52, 3.27), "5-fold": (2.44, 3.15)},
    "product": {"loso": (2.12, 2.72), "5-fold": (2.28, 3.02)},
    "early_fusion": {"loso": (2.39, 3.11), "5-fold": (2.32, 3.10)},
    "late_fusion": {"loso": (1.61, 2.04), "5-fold": (1.59, 1.98)},
    "late_fusion_augmented": {"loso": (1.41, 1.87), "5-fold": (1.36, 1.75)},
}
UNBC_TRACKERS: Errors = {
    "auto": UNBC_FUSIONS["late_fusion"],
    "2d": UNBC_FUSIONS["late_fusion"],
    "openpose": {"loso": (1.63, 2.07), "5-fold": (1.62, 2.00)},
    "openpose66": {"loso": (1.62, 2.05), "5-fold": (1.60, 1.98)},
}
BIOVID_FUSIONS: Errors = {
    "late_fusion": {"loso": (1.13, 1.47), "3-fold": (1.06, 1.36)},
    "early_fusion": {"loso": (1.51, 1.89), "3-fold": (1.88, 2.27)},
}

WEIGHTS = {"jaw": 0.39, "nose": 0.56, "mouth": 0.88, "eyes": 0.94}

# Seconds by step, at each of SAMPLINGS.
SECONDS = {
    "smoothed_trajectories": (11.2, 42.7, 207),
    "plain_trajectories": (0.83, 1.56, 2.97),
    "kernels": (734, 3211, 12422),
    "svr_training": (0.625, 0.625, 0.625),
    "prediction": (0.009, 0.009, 0.009),
}

# Method, protocol, input, training labels, MAE of VAS, MAE of frame-level PSPI.
UNBC_OTHER_WORK = (
    ("Deep Pain", "loso", "Images", "PSPI", None, 0.50),
    ("Compact CNN", "loso", "Images and landmarks", "PSPI", None, 0.20),
    ("RNN-HCRF", "random split", "Landmarks", "VAS, PSPI", 2.46, None),
    ("CNN-RNN", "5-fold", "Images", "VAS, OPI, AFF, SEN", 2.34, None),
    ("DeepFaceLIFT", "5-fold", "Landmarks", "VAS", 2.30, None),
    ("Extended MTL from pixels", "5-fold", "Images", "VAS", 1.95, None),
    ("Extended MTL with action units", "5-fold", "Action units", "VAS", 1.73, None),
    ("Manifold trajectories", "5-fold", "Landmarks", "VAS", 2.44, None),
)
# Method, protocol, input, MAE, RMSE.
BIOVID_OTHER_WORK = (
    ("Pouromran et al.", "loso", "Skin conductance", 0.93, 1.16),
    ("Lopez-Martinez and Picard", "loso", "Skin conductance", 1.05, 1.29),
    ("Kächele et al.", "loso", "Bio-signals and video", 0.99, 1.16),
    ("Kächele et al.", "loso", "Geometric statistics", 1.16, 1.35),
)
