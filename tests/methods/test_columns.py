import numpy as np

from paintrace.evaluation.cohort import Cohort
from paintrace.methods.columns import numeric_columns


def test_a_missing_number_is_filled_from_the_training_rows_alone():
    ages = np.array([*map(str, range(10, 90, 10)), "", "", "1000"])
    cohort = Cohort(ages, ages, np.ones(11), np.zeros(11, bool), {"age": ages})
    _, filled, missing = numeric_columns(cohort, ["age"], np.arange(9)).T
    assert filled[-3:].tolist() == [45, 45, 1000]
    assert np.flatnonzero(missing).tolist() == [8, 9]
