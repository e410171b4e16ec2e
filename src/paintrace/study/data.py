"""The keys under `dataset:`."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

Features = Literal["auto", "2d", "3d", "mesh", "blendshapes", "action_units", "openpose", "openpose66"]
Positive = Annotated[float, Meta(gt=0, le=1e9)]
OTHER_TRACKERS = ("openpose", "openpose66")  # as further features, these are for Szczapa et al.'s Table 4 alone
Calibration = Literal["none", "subject", "reference"]
ColumnRole = Literal[
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
    "frame",
    "face",
    "found",
    "failed",
    "confidence",
    "ignore",
]
LEVELS_OF_A_CODE = 6  # a covariate with so few numbers, such as a visit, may be a code with no order
BIOVID_LABEL = "class_id"
Count = Annotated[int, Meta(ge=1, le=1_000_000)]


class Reading(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How raw files become recordings."""

    fps: Annotated[
        Positive | None,
        Meta(
            description="The frame rate that every recording is brought to, and that files without times "
            "are taken to have unless the sheet has an `fps` column. Without it: 25 for `biovid`, 60 for "
            "`lee`, otherwise 30."
        ),
    ] = None
    image_size: Annotated[
        tuple[Positive, Positive] | None,
        Meta(
            description="Width and height in pixels, for coordinates that were divided by them. [1, 1] if all axes "
            "have one unit."
        ),
    ] = None
    column_order: Annotated[
        Literal["interleaved", "blocks"] | None,
        Meta(description="For unnamed columns: `interleaved` is x, y, x, y; `blocks` is all x, then all y."),
    ] = None
    column_roles: Annotated[
        dict[str, ColumnRole],
        Meta(
            description="What a landmark table's columns hold, where their names leave it open, as in "
            "`{pts: milliseconds, status: ignore}`."
        ),
    ] = {}
    min_confidence: Annotated[
        float | None,
        Meta(description="Frames below it count as failed. Without it: 0.7 for OpenFace, otherwise 0.4."),
    ] = None
    max_gap: Annotated[
        float,
        Meta(ge=0, le=60, description="The longest tracking gap that is filled, in seconds."),
    ] = 0.5


class Dataset(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where the recordings and their labels are."""

    kind: Annotated[Literal["sheet", "unbc", "biovid", "lee"], Meta(description="How the data is laid out.")] = "sheet"
    path: Annotated[str, Meta(description="The sample sheet, or the data set's root folder.")]
    label: Annotated[
        str | None,
        Meta(description="The sheet column to predict. For `unbc`: `VAS` (the default), `OPR`, `AFF` or `SEN`."),
    ] = None
    scale: Annotated[
        tuple[float, float] | None,
        Meta(description="The least and greatest possible label. A sheet needs it; the others have one."),
    ] = None
    columns: Annotated[
        dict[str, str | None],
        Meta(
            description="The sheet's own header for each of our columns, as in `{subject: Record ID, path: file}`. "
            "`none` says that it has no such column."
        ),
    ] = {}
    landmarks: Annotated[
        str | None,
        Meta(
            description="A path with the sheet's columns in braces, as in `faces/{subject}/{visit}.csv`. It takes the "
            "place of a `path` column, and of the videos of `biovid`. For `unbc`: OpenPose files beside the AAM ones."
        ),
    ] = None
    scores: Annotated[
        str | None,
        Meta(description="For `lee`: the sheet of pain scores, keyed by patient, collection and rating."),
    ] = None
    covariates: Annotated[
        list[str],
        Meta(description="Columns for the covariates-only control and for metrics by stratum, such as sex or age."),
    ] = []
    categories: Annotated[
        list[str], Meta(description="Covariates whose numbers are codes and not amounts, such as a ward's number.")
    ] = []
    exclude: Annotated[list[str], Meta(description="Subjects or sequences to leave out.")] = []
    exclude_low_responders: Annotated[bool, Meta(description="For `biovid`: leave out the usual 20 subjects.")] = False
    simulated: Annotated[
        bool,
        Meta(description="Mark every table and figure as simulated. Data from `paintrace simulate` is always marked."),
    ] = False
    reading: Reading = field(default_factory=Reading)

    def __post_init__(self) -> None:
        # Headers match in any case, but the report knows BioVid's own label by this one spelling.
        if self.kind == "biovid" and re.fullmatch(r"\s*class[_ ]id\s*", self.label or "", re.IGNORECASE):
            force_setattr(self, "label", BIOVID_LABEL)


PATH_KEYS = ("path", "landmarks", "scores")
