"""Which recordings a study has, whose they are and their labels.

This runs whenever the Snakefile is parsed, so it opens no recording and imports neither NumPy nor pandas.
"""

from paintrace.datasets.folders import marked_simulated, natural_order, with_trim_files
from paintrace.datasets.listing import Listing, list_dataset
from paintrace.datasets.sample_sheet import list_unlabelled
from paintrace.study.data import Dataset

__all__ = [
    "Dataset",
    "Listing",
    "list_dataset",
    "list_unlabelled",
    "marked_simulated",
    "natural_order",
    "with_trim_files",
]
