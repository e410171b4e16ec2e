"""The stage that only the Gram method has: its kernels' health."""

from typing import TYPE_CHECKING

from paintrace.methods.base import encode_part
from paintrace.methods.gram.method import GramGAK
from paintrace.pipeline.plan import Files, Needs

if TYPE_CHECKING:
    from paintrace.pipeline.planner import Planner


def add_jobs(planner: "Planner", method: GramGAK) -> None:
    specs = dict.fromkeys(learner.spec for learner in method.grid)
    inputs: Files = {
        "cohort": planner.cohort,
        "blocks": [path for spec in specs for path in planner.data.blocks(spec, None)],
    }
    planner.results["health"] = planner.data.plan.add(
        "health", list(map(encode_part, method.grid)), inputs, Needs(10, 1000)
    )
