"""Simulated faces in pain: cohorts in memory, and a ward's or a published data set's layout on disk."""

from paintrace.simulate.cohort import SimulatedCohort, simulate_cohort
from paintrace.simulate.on_disk import simulate

__all__ = ["SimulatedCohort", "simulate", "simulate_cohort"]
