"""Δ from trajectories in memory, at one σ. The workflow reads it from blocks instead."""

from typing import NamedTuple

import numpy as np

from paintrace.kernel.pairwise import log_gak, self_log_gak
from paintrace.kernel.similarity import distances_from_logs, distances_of
from paintrace.numerics.svr import padded
from paintrace.trajectories.specs import Channel


class KnownChannel(NamedTuple):
    """The training recordings' trajectories for one kernel."""

    channel: Channel
    sigma: float
    self_logs: np.ndarray

    def distances_from(self, new: Channel, threads: int) -> np.ndarray:
        """(new, known)."""
        logs = log_gak(new.sequences, self.channel.sequences, sigmas=self.sigma, threads=threads, parts=new.parts)
        alone = self_log_gak(new.sequences, sigmas=self.sigma, threads=threads, parts=new.parts)
        return distances_from_logs(logs[0], alone[0], self.self_logs)


def compare(channel: Channel, sigma: float, threads: int) -> tuple[KnownChannel, np.ndarray]:
    """With Δ among its recordings, padded for the SVR."""
    logs = log_gak(channel.sequences, sigmas=sigma, threads=threads, parts=channel.parts)[0]
    return KnownChannel(channel, sigma, logs.diagonal().copy()), padded(distances_of(logs))
