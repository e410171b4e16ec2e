"""The global alignment kernel on Gram trajectories (Szczapa et al., eqs. 4 and 9 to 12)."""

from paintrace.kernel.pairwise import log_gak, self_log_gak

__all__ = ["log_gak", "self_log_gak"]
