"""The settings of a study, as typed structs that own the defaults and the validation."""

from paintrace.study.loading import load_study
from paintrace.study.settings import Study

__all__ = ["Study", "load_study"]
