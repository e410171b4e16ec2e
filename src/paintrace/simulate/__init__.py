"""Simulated faces in pain: cohorts in memory, and the published data sets' layouts on disk."""

from paintrace.simulate.cohort import Cohort, simulate_cohort
from paintrace.simulate.on_disk import simulate

__all__ = ["Cohort", "simulate", "simulate_cohort"]
