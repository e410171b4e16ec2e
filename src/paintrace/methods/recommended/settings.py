"""The keys under `recommended:`."""

from typing import Annotated

from msgspec import Meta, Struct

EXACT_UP_TO = 1000  # recordings
USUAL_PROTOTYPES = 256


class RecommendedSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The model that goes past the papers. Each fold sets its scales and weights by itself."""

    prototypes: Annotated[
        Annotated[int, Meta(ge=2, le=2048)] | None,
        Meta(
            description="Compare recordings with this many prototypes, instead of with each other. Without it: "
            f"{USUAL_PROTOTYPES} once a study has over {EXACT_UP_TO:,} recordings."
        ),
    ] = None
    exact: Annotated[bool, Meta(description="Use no prototypes, however large the study.")] = False
    use_length: Annotated[bool, Meta(description="Let the model see how long each recording is.")] = False
    coverage: Annotated[
        float, Meta(ge=0.5, lt=1, description="The share of labels that prediction intervals should hold.")
    ] = 0.9

    def prototypes_for(self, recordings: int) -> int | None:
        if self.exact:
            return None
        return self.prototypes or (USUAL_PROTOTYPES if recordings > EXACT_UP_TO else None)
