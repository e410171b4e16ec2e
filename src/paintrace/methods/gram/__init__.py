"""Szczapa et al.'s method: an SVR on the alignment kernel of Gram trajectories."""
