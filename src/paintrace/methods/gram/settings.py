"""The keys under `gram_gak:`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Smoothing = Annotated[float, Meta(ge=0.001, le=1e9)]
Sigma = Annotated[float, Meta(ge=1e-6, le=1e6)]
Sampling = Annotated[float, Meta(ge=0.01, le=1)]
Penalty = Annotated[float, Meta(gt=0, le=1e4)]
Fusion = Literal["whole_face", "product", "early_fusion", "late_fusion"]
PAPER_LAMBDA, PAPER_SIGMA, PAPER_SAMPLING = 100.0, 0.7, 0.5


def step_of(sampling: float) -> int:
    """Keep every step-th frame."""
    step = round(1 / sampling)
    if abs(step * sampling - 1) > 0.04:
        raise ValueError(f"a sampling of {sampling} is not every n-th frame. Use 1, 0.5, 0.33, 0.25, ...")
    return step


class GramSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Szczapa et al.'s method. Each list is an axis of the grid that every fold searches."""

    smoothings: Annotated[
        list[Smoothing | None],
        Meta(min_length=1, max_length=20, description="Smoothing: a large λ smooths little, `none` not at all."),
    ] = field(name="lambda", default_factory=lambda: [None, 10.0, 100.0, 1000.0])
    sigma: Annotated[list[Sigma], Meta(min_length=1, max_length=20, description="Widths σ of the frame kernel.")] = (
        field(default_factory=lambda: [0.5, 0.7, 0.9])
    )
    sampling: Annotated[
        list[Sampling], Meta(min_length=1, max_length=20, description="Shares of the frames that are kept.")
    ] = field(default_factory=lambda: [0.25, 0.5, 1.0])
    C: Annotated[list[Penalty], Meta(min_length=1, max_length=20, description="The SVR's costs.")] = field(
        default_factory=lambda: [1.0, 10.0, 100.0]
    )
    epsilon: Annotated[float, Meta(ge=0, le=5, description="The SVR's tube, on labels mapped to 0–10.")] = 0.1
    fusions: Annotated[
        list[Fusion],
        Meta(description="What to compute. Late fusion always runs, with each region alone and their mean."),
    ] = field(default_factory=lambda: ["whole_face", "product", "early_fusion", "late_fusion"])
    paper_setting: Annotated[
        bool, Meta(description="Also give every variant at λ = 100, σ = 0.7 and 50%, as `VARIANT_fixed`.")
    ] = False
    augment_from: Annotated[
        float | None,
        Meta(
            description="Add `late_fusion_augmented`, which also trains on mirror images of the recordings "
            "with this label or more. It uses the paper's setting if that is on."
        ),
    ] = None
    extremes: Annotated[
        bool,
        Meta(description="Add `late_fusion_extremes`, trained and tested on the two ends of the scale alone."),
    ] = False

    def __post_init__(self) -> None:
        for sampling in self.sampling:
            step_of(sampling)
