"""Simulated faces in pain: cohorts in memory, and the published data sets' layouts on disk."""

from paintrace.simulate.cohort import SimulatedCohort, simulate_cohort
from paintrace.simulate.on_disk import simulate

__all__ = ["SimulatedCohort", "simulate", "simulate_cohort"]
