"""A finished study's trajectories and kernels, for trying one's own ideas."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paintrace.errors import InputError
from paintrace.evaluation.cohort import cohort_and_labels, load_roster
from paintrace.files.storage import PathLike, load_header
from paintrace.kernel.blocks import Block
from paintrace.kernel.similarity import similarities
from paintrace.methods.data import Data
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA, step_of
from paintrace.pipeline.plan import Plan, load_plan, plan_path
from paintrace.trajectories.specs import WHOLE_FACE, GramSpec
from paintrace.trajectories.subject import Index


@dataclass(frozen=True, eq=False)
class StudyData:
    """Every array and list here has one item for each scored recording, in the order of `sequences`."""

    sequences: np.ndarray
    subjects: np.ndarray
    labels: np.ndarray
    features: str
    _data: Data

    def faces(self) -> list[np.ndarray]:
        """Each (frames, points, d), centred and at unit size."""
        return self._data.faces(self.features)

    def trajectories(
        self, region: str, *, smoothing: float | None = PAPER_LAMBDA, sampling: float = PAPER_SAMPLING
    ) -> list[np.ndarray]:
        """The Gram trajectories of a region or of `whole_face`, as `log_gak` takes them.

        Parameters
        ----------
        region : str
        smoothing : float or None
            The paper's λ. None does not smooth.
        sampling : float
            The share of frames to keep: 1, 0.5, 0.33, ...

        Returns
        -------
        list of ndarray of shape (frames, 2 * points, d)
            Each frame's points, and under them their velocities.
        """
        subjects = self._data.subject_faces(self.features)
        known = [*subjects[0].layout.regions, WHOLE_FACE]
        if region not in known:
            raise InputError(f"There is no region {region!r}. Use one of {', '.join(known)}.")
        spec = GramSpec(
            features=self.features, channels=(region,), sigmas=(), step=step_of(sampling), smoothing=smoothing
        )
        names = (name for subject in subjects for name in subject.faces)
        found = dict(zip(names, next(spec.channels_of(subjects)).sequences, strict=True))
        return [found[name] for name in self.sequences]

    def kernel(
        self,
        region: str,
        *,
        smoothing: float | None = PAPER_LAMBDA,
        sigma: float = PAPER_SIGMA,
        sampling: float = PAPER_SAMPLING,
    ) -> np.ndarray:
        """The normalised kernel K of a region, `whole_face` or `product`, at a setting of the study's grid.

        It has shape (recordings, recordings). The parameters are those of `trajectories`, and the kernel's width σ.
        """
        wanted = (self.features, step_of(sampling), smoothing, False)
        for spec in (load_header(path, Block).spec for path in self._data.block_files):
            if region not in spec.channels or sigma not in spec.sigmas:
                continue
            if (spec.features, spec.step, spec.smoothing, spec.mirror) == wanted:
                return similarities(self._data.kernels(spec).distances(region, sigma))
        raise InputError(f"The study computed no {region!r} kernel at this setting. Call log_gak on `trajectories`.")


def open_study(folder: PathLike, features: str | None = None) -> StudyData:
    """Open a finished study, to try your own ideas on its trajectories and kernels.

    Parameters
    ----------
    folder : path
        The study's results/NAME.
    features : str, optional
        One of the study's `features`. By default, its first.

    Returns
    -------
    StudyData
        `sequences`, `subjects` and `labels` are arrays of shape (recordings,).

    Examples
    --------
    >>> study = open_study(results / "demo")
    >>> len(study.labels), study.kernel("mouth", smoothing=100, sigma=0.7, sampling=0.5).shape
    (48, (48, 48))
    """
    results, name = Path(folder).resolve().parent, Path(folder).resolve().name
    plan = load_plan(plan_path(results, name)) or Plan(name)
    jobs = plan.jobs_for(plan.targets)
    cohorts, blocks, trajectories = (
        [results / job.output for job in jobs if job.stage == stage] for stage in ("cohort", "kernel", "trajectories")
    )
    if not cohorts or not all(path.exists() for path in cohorts + blocks + trajectories):
        raise InputError(f"{folder} holds no finished study. Run it first, and give its results/NAME folder.")
    known = list(dict.fromkeys(load_header(path, Index).features for path in trajectories))
    if features not in (None, *known):
        raise InputError(f"The study has no features {features!r}, only {', '.join(known)}.")
    cohort, labels = cohort_and_labels(load_roster(cohorts[0]))
    data = Data(cohort, (), blocks, trajectories)
    return StudyData(cohort.sequences, cohort.subjects, labels, features or known[0], data)
