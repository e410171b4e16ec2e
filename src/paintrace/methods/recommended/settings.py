"""The keys under `recommended:`."""

from typing import Annotated

from msgspec import Meta, Struct

_NO_EFFECT = Meta(description="Has no effect, and is kept so that older studies open. The fit is exact at any size.")


class RecommendedSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The model that goes past the papers. Each fold sets its scales and weights by itself."""

    use_length: Annotated[bool, Meta(description="Let the model see how long each recording is.")] = False
    coverage: Annotated[
        float, Meta(ge=0.5, lt=1, description="The share of labels that prediction intervals should hold.")
    ] = 0.9
    prototypes: Annotated[int | None, _NO_EFFECT] = None
    exact: Annotated[bool, _NO_EFFECT] = False
