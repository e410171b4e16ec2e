"""The Gram method in words."""

from typing import TYPE_CHECKING

from paintrace.report.phrases import listed, setting
from paintrace.report.references import Reference

if TYPE_CHECKING:
    from paintrace.study.settings import Study

SZCZAPA = Reference(
    "Szczapa, B. and Daoudi, M. and Berretti, S. and Pala, P. and Del Bimbo, A. and Hammal, Z.", 2022,
    "Automatic estimation of self-reported pain by trajectory analysis in the manifold of fixed rank positive "
    "semi-definite matrices",
    "IEEE Transactions on Affective Computing", doi="10.1109/TAFFC.2022.3207001",
)  # fmt: skip
CUTURI = Reference(
    "Cuturi, M. and Vert, J. and Birkenes, Ø. and Matsui, T.", 2007,
    "A kernel for time series based on global alignments",
    "IEEE International Conference on Acoustics, Speech, and Signal Processing", "inproceedings", pages="413–416",
)  # fmt: skip
REFERENCES = SZCZAPA, CUTURI


def smoothing_name(value: float | str | None) -> str:
    """A λ, also as read from a result file, where it may be text."""
    return "none" if value is None or value == "none" else f"{float(value):g}"


def describe(study: "Study") -> str:
    gram = study.gram_gak
    shares = listed([f"{share:.0%}" for share in gram.sampling], "or")
    smoothing = setting("λ", map(smoothing_name, gram.smoothings))
    width, cost = (setting(name, map("{:g}".format, values)) for name, values in (("σ", gram.sigma), ("C", gram.C)))
    text = (
        f"For the Gram trajectories ({SZCZAPA.citation}), each region ({', '.join(study.region_names)}) became a "
        f"sequence of Gram matrices of positions and velocities, using {shares} of the frames and spline smoothing "
        f"({smoothing}). A normalised global alignment kernel ({CUTURI.citation}; {width}) fed a support vector "
        f"regression for each region (ε = {gram.epsilon:g}, {cost}), and late fusion weighted their outputs."
    )
    if gram.augment_from is not None:
        text += f" One variant also trained on mirror images of the recordings rated {gram.augment_from:g} or more."
    return text
