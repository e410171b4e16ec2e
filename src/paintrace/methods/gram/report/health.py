"""The kernels' health at the setting that late fusion chose most often."""

from collections import Counter
from collections.abc import Callable

from paintrace.evaluation.keys import Row
from paintrace.methods.gram.report.wording import smoothing_name
from paintrace.report.phrases import counted, sentence_case
from paintrace.report.results import Results
from paintrace.report.tables.table import Column, Table

# Each of these undermines whatever the method seems to show.
_FAULTS: dict[str, Callable[[Row], bool]] = {
    "measures mostly the length of the clips, not the face": lambda row: row["length_share"] > 0.5,
    "is close to the identity, so its model can do little but predict a constant": lambda row: row["p95"] < 0.01,
    "is close to constant, so it hardly tells recordings apart": lambda row: row["p05"] > 0.99,
}
_INDEFINITE = {"is not positive semi-definite": lambda row: row["least_eigenvalue"] < -1e-4}


def _setting(row: Row) -> str:
    return f"λ = {smoothing_name(row['lambda'])}, σ = {float(row['sigma']):g}, {float(row['sampling']):.0%} of frames"


def _chosen(results: Results) -> Counter[str]:
    """How many folds chose each setting."""
    choices = results.choices(("gram_gak", "late_fusion", results.protocols[0]))
    return Counter(map(_setting, choices.to_dict("records")))


def _rows(results: Results, setting: str) -> list[Row]:
    return [row for row in results.read("health").to_dict("records") if _setting(row) == setting]


def _found(rows: list[Row], faults: dict[str, Callable[[Row], bool]]) -> list[str]:
    kernels = {fault: [str(row["kernel"]) for row in rows if holds(row)] for fault, holds in faults.items()}
    return [f"the Gram kernel {fault} ({', '.join(names)})." for fault, names in kernels.items() if names]


def cautions(results: Results) -> list[str]:
    """Of the regions' kernels, which are all that late fusion uses."""
    if "health" not in results.paths:  # an early answer does not wait for it
        return []
    rows = _rows(results, _chosen(results).most_common(1)[0][0])
    regions = [row for row in rows if str(row["kernel"]) in results.study.region_names]
    return list(map(sentence_case, _found(regions, _FAULTS)))


def health(results: Results) -> Table:
    chosen = _chosen(results)
    usual, folds = chosen.most_common(1)[0]
    rows = _rows(results, usual)
    columns = [Column("kernel", "Kernel"), Column("p05", "5th percentile", ".3g"), Column("median", "Median", ".3g")]
    columns += [Column("p95", "95th percentile", ".3g"), Column("least_eigenvalue", "Least eigenvalue", ".3g")]
    columns.append(Column("length_share", "Explained by clip length", ".1%"))
    note = f"This setting was chosen most often: in {folds} of {counted(chosen.total(), 'fold')}."
    warnings = [f"Warning: {sentence}" for sentence in _found(rows, _FAULTS | _INDEFINITE)]
    return Table(f"Gram kernel values between recordings at {usual}", columns, rows, [note], warnings)
