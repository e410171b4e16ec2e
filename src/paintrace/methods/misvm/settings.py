"""The keys under `misvm:`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from paintrace.study.data import Count, Positive

BagSampling = Literal["cluster", "random", "uniform"]
BagKernel = Literal["rbf", "linear"]
# Every row of 25,000 instances fits. Past that, it depends on how many become support vectors.
MOST_KERNEL_BYTES = 2_500_000_000


class MISVMSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The multiple-instance SVM, and how recordings become bags of frames."""

    kernel: Annotated[BagKernel, Meta(description="The kernel between standardised frames.")] = "rbf"
    C: Annotated[
        list[Positive],
        Meta(min_length=1, description="Costs of a bag's slack. One is chosen on training subjects."),
    ] = field(default_factory=lambda: [1.0, 10.0, 100.0])
    gamma: Annotated[
        Positive | None, Meta(description="γ in the RBF kernel exp(−γ‖x − y‖²). Without it: 1 / features.")
    ] = None
    second_start: Annotated[
        bool,
        Meta(
            description="Start from each positive bag's outermost frame as well as from its mean, and keep "
            "that fit if its objective is a quarter lower. `false` is the published algorithm, which often "
            "stalls on neutral frames."
        ),
    ] = True
    bag_size: Annotated[Count, Meta(description="Frames in a bag, k. A shorter recording gives all its frames.")] = 30
    sampling: Annotated[
        list[BagSampling],
        Meta(
            min_length=1,
            description="How a bag's frames are chosen: the centres of k segments of similar frames "
            "(`cluster`), at `random`, or evenly spaced (`uniform`).",
        ),
    ] = field(default_factory=lambda: ["cluster", "random", "uniform"])
    bag_sizes: Annotated[
        list[Count], Meta(description="Further values of k, for the figure of AUC against bag size.")
    ] = []
