"""The keys under `deepfacelift:`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from paintrace.study.data import Count

SecondLevelKind = Literal["max", "gp", "svr", "binary"]  # also the names of the method's variants
SecondLevelScores = Literal["held_out", "in_sample"]
STATISTICS = ("mean", "median", "minimum", "maximum", "variance")  # of a recording's frame scores


class DeepFaceLIFTSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The network that scores frames, and what the second level learns from."""

    layers: Annotated[
        list[Annotated[int, Meta(ge=1, le=10_000)]],
        Meta(min_length=1, description="The widths of the hidden ReLU layers."),
    ] = field(default_factory=lambda: [300, 100, 10, 100])
    dropout: Annotated[
        float,
        Meta(ge=0, lt=1, description="The share of units dropped after the second and third hidden layers."),
    ] = 0.5
    epochs: Annotated[Count, Meta(description="How many times training frames are drawn.")] = 100
    frames_per_epoch: Annotated[Count, Meta(description="How many frames are drawn each time.")] = 6000
    batch_size: Annotated[Count, Meta(description="Frames in one step of Adam.")] = 300
    learning_rate: Annotated[float, Meta(gt=0, le=1, description="Adam's step size.")] = 0.001
    extra_labels: Annotated[
        list[str],
        Meta(description="Further label columns that the network also learns to predict, such as `OPR`."),
    ] = []
    personal: Annotated[
        list[str], Meta(description="Columns that join every frame's features, such as age and sex.")
    ] = []
    second_level_scores: Annotated[
        SecondLevelScores,
        Meta(
            description="What the second level is trained on: `held_out` is scores of subjects that the "
            "network has not seen; `in_sample` is scores of its own training frames, which are too good."
        ),
    ] = "held_out"
