"""One block's ridge regression, with its outputs on subjects that it has not seen."""

from typing import NamedTuple

import numpy as np

from paintrace.methods.recommended.inputs import Block

LEAST_SPREAD = 1e-7  # a column that varies less does so by rounding alone


class Ridge(NamedTuple):
    coefficients: np.ndarray  # on all columns of the table, and 0 outside the block
    held_out: np.ndarray  # (rows,): each row's departure from the mean target, both from a fit without its fold


def fit_ridge(table: np.ndarray, block: Block, targets: np.ndarray, folds: list[np.ndarray], penalty: float) -> Ridge:
    """The table's columns and the targets are centred. `folds` hold the rows of whole subjects.

    Inputs are standardised, and `penalty` counts once for each: every block starts with the same belief in its effect.
    """
    mixing = np.eye(len(block.columns)) if block.summed_by is None else block.summed_by[:, None]
    inputs = table[:, block.columns] @ mixing
    spreads = np.maximum(inputs.std(axis=0), LEAST_SPREAD)
    inputs /= spreads
    products = inputs.T @ inputs + penalty * len(spreads) * np.eye(len(spreads))
    moments = inputs.T @ targets
    held_out = np.empty(len(targets))
    for rows in folds:  # taking a fold's terms out of the normal equations is cheaper than forming them again
        own, others = inputs[rows], max(len(inputs) - len(rows), 1)
        centre, mean = -own.sum(axis=0) / others, -targets[rows].sum() / others  # of the other rows, as all sum to 0
        their_products = products - own.T @ own - others * np.outer(centre, centre)
        their_moments = moments - own.T @ targets[rows] - others * mean * centre
        held_out[rows] = (own - centre) @ np.linalg.solve(their_products, their_moments)
    coefficients = np.zeros(table.shape[1])
    coefficients[block.columns] = mixing @ (np.linalg.solve(products, moments) / spreads)
    return Ridge(coefficients, held_out)
