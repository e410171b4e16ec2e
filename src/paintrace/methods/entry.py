"""What a built-in method brings to the catalogue.

The study's settings are made from the entries, so a method's modules import `Study` for type checking only.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from paintrace.evaluation.cohort import Roster
from paintrace.methods.base import Method
from paintrace.report.items import Reporting

if TYPE_CHECKING:
    from paintrace.pipeline.study_jobs import StudyJobs
    from paintrace.study.settings import Study


@dataclass(frozen=True, kw_only=True)
class MethodEntry:
    name: str  # under `methods:` in a study, and the key of its settings there
    title: str  # where people read it
    settings: type[Struct]
    methods_of: Callable[["Study", str, Roster], Iterable[Method]]  # for one of the study's `features`
    add_jobs: Callable[["StudyJobs", Any], None] | None = None  # its own stages, given its main `Method`
    compares_trackers: bool = False  # whether it also runs on OTHER_TRACKERS as further features
    report: Reporting = field(default_factory=Reporting)  # its own wording, tables and figures
