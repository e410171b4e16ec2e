"""Open a model.npz of any version, and refuse a damaged one."""

import zipfile
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from paintrace.errors import InputError
from paintrace.files.damage import NPZ_FAULTS
from paintrace.files.storage import PathLike, load_header, open_arrays
from paintrace.methods.recommended.about import About, Versioned, checked_arrays
from paintrace.methods.recommended.action_model import VERSION, ActionAbout, ActionModel
from paintrace.methods.recommended.familiarity import Familiarity
from paintrace.methods.recommended.fit import Fit
from paintrace.methods.recommended.model import Model
from paintrace.methods.recommended.reasons import QUANTILES
from paintrace.recordings.layouts import LAYOUTS
from paintrace.trajectories.description import likeness_size
from paintrace.trajectories.measures import MEASURES

MOST_BYTES = 4_000_000_000  # unpacked


def load_model(path: PathLike) -> Model:
    """Open a saved recommended model.

    Parameters
    ----------
    path : str or path
        A study's ``results/NAME/model.npz``, from this release or an earlier one.

    Returns
    -------
    model : Model
        Its ``predict(recordings)`` gives their scores.

    Raises
    ------
    InputError
        If the file is absent, damaged or from a later release.

    Examples
    --------
    >>> import tempfile
    >>> from paintrace import RecommendedRegressor
    >>> from paintrace.simulate import simulate_cohort
    >>> cohort = simulate_cohort(subjects=4, sequences=3, frames=40)
    >>> trained = RecommendedRegressor().fit(cohort.recordings, cohort.labels, groups=cohort.subjects)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     trained.model_.save(f"{folder}/model.npz")
    ...     model = load_model(f"{folder}/model.npz")
    >>> model.predict(cohort.recordings[:2]).shape
    (2,)
    """
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        version = load_header(path, Versioned).paintrace_model if unpacked <= MOST_BYTES else None
        if version is not None and version <= VERSION:
            return _load(path, version)
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror or error}.") from None
    except NPZ_FAULTS as error:
        raise InputError(f"{path} is damaged or no paintrace model ({error}). Give a results/NAME/model.npz.") from None
    if version is None:
        raise InputError(f"{path} unpacks to over {MOST_BYTES // 10**9} GB. Train it again with this release.")
    raise InputError(f"{path} is a version {version} model. Upgrade paintrace.")


def _load(path: PathLike, version: int) -> Model:
    _check_header(load_header(path, About))
    if version == 1:
        from paintrace.methods.recommended.version1 import load_version_1

        return load_version_1(path)
    with open_arrays(path, ActionAbout) as (about, stored):
        if not (version == VERSION and about.window > 0 and about.longest > 0):
            raise ValueError("its header has an impossible version or window")
        arrays: dict[str, Any] = checked_arrays(
            stored, _shapes(about, stored), positive=("spreads", "farthest", "most_jitter")
        )
    if (arrays["low"] > arrays["high"]).any() or (arrays["half_widths"] < 0).any():
        raise ValueError("its bounds are out of order")
    fit = Fit(**{field.name: arrays[field.name] for field in fields(Fit)})
    familiarity = Familiarity(**{field.name: arrays[field.name] for field in fields(Familiarity)})
    return ActionModel(about, fit, familiarity, arrays["rises"])


def _check_header(about: About) -> None:
    if about.layout not in LAYOUTS:
        raise ValueError(f"its layout {about.layout!r} is unknown")
    if about.dimensions not in ((2, 3) if LAYOUTS[about.layout].standard else (1,)):
        raise ValueError(f"{about.layout} cannot have {about.dimensions} dimensions")
    if not about.scale[0] < about.scale[1]:
        raise ValueError("its scale is empty")


def _shapes(about: ActionAbout, stored: Mapping[str, np.ndarray]) -> dict[str, tuple[int, ...]]:
    columns, statistics = len(about.inputs.columns(about.used_layout)), likeness_size(about.used_layout)
    lines = 2 if stored["half_widths"].size == 2 else 1
    return {
        **dict.fromkeys(("low", "high", "means"), (columns,)),
        **dict.fromkeys(("centres", "spreads"), (statistics,)),
        **dict.fromkeys(("intercept", "farthest", "most_jitter"), ()),
        "coefficients": (lines, columns),
        "half_widths": (lines,),
        "rises": (len(QUANTILES), len(MEASURES)),
    }
