"""What several tables share: error columns, rows of controls, and notes on what may be compared."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from paintrace.evaluation.keys import Row
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA
from paintrace.report import published
from paintrace.report.results import Results, is_missing
from paintrace.report.tables.table import IDENTITY, SECTION, Column, Table
from paintrace.report.wording import (
    CALIBRATIONS,
    INTERVALS,
    control_name,
    protocol_name,
    row_name,
    sentence_case,
    size_of,
    smoothing_name,
)

NAMED = [*IDENTITY, Column("calibration")]
FUSIONS = {
    "whole_face": "Whole face",
    "product": "Product manifold",
    "early_fusion": "Early fusion",
    "mean_of_regions": "Mean of the regions",
    "late_fusion": "Late fusion",
}


class GramLine(NamedTuple):
    """A Gram variant's line in a table, with its published (MAE, RMSE) by protocol."""

    name: str
    variant: str
    published: dict[str, tuple[float, float]]


def error_column(results: Results, key: str, heading: str = "") -> Column:
    return Column(key, heading or key.upper(), f".{results.digits}f", interval=True)


def error_columns(results: Results) -> list[Column]:
    pairs = [
        (error_column(results, key), Column(f"published_{key}", f"Published {key.upper()}", ".2f"))
        for key in ("mae", "rmse")
    ]
    return [column for pair in pairs for column in pair]


def section_of(protocol: str) -> Row:
    return {SECTION: sentence_case(protocol_name(protocol))}


def control_rows(results: Results, protocol: str) -> list[Row]:
    return [row | {"name": control_name(row)} for row in results.controls(protocol)]


def entry_rows(results: Results, entries: Iterable[GramLine], protocol: str) -> Iterator[Row]:
    for name, variant, values in entries:
        if row := results.metrics.get(("gram_gak", variant, protocol)):
            mae, rmse = values.get(protocol, (None, None))
            yield row | {"name": name, "published_mae": mae, "published_rmse": rmse}


def fusion_entries(results: Results, values: published.Errors) -> list[GramLine]:
    return [GramLine(name, variant + results.fixed, values.get(variant, {})) for variant, name in FUSIONS.items()]


def beside_published(results: Results, title: str, heading: str, entries: list[GramLine]) -> Table:
    """These Gram variants and the controls, under each protocol."""
    rows = [
        row | section_of(protocol)
        for protocol in results.protocols
        for row in [*entry_rows(results, entries, protocol), *control_rows(results, protocol)]
    ]
    columns = [*NAMED, Column("name", heading), *error_columns(results)]
    return Table(title, columns, rows, [setting_note(results), *usual_notes(results)])


def our_methods(results: Results, protocols: Iterable[str], values: published.Errors) -> Iterator[Row]:
    """Late fusion beside the paper's, then every method's main estimate and the controls."""
    late = GramLine("Gram trajectories, late fusion", f"late_fusion{results.fixed}", values["late_fusion"])
    for protocol in protocols:
        rows = list(entry_rows(results, [late], protocol))
        for row in results.mains(protocol):
            if row["variant"] != late.variant and not is_missing(row["mae"]):
                rows.append(row | {"name": row_name(row) + ", setting nested" * (row["method"] == "gram_gak")})
        section = {SECTION: f"This run, {protocol_name(protocol)}"}
        yield from (row | section for row in rows + control_rows(results, protocol))


def setting_note(results: Results) -> str:
    gram = results.study.gram_gak
    grid: tuple[list, list, list] = gram.lambdas, gram.sigma, gram.sampling
    if gram.paper_setting:
        grid = [PAPER_LAMBDA], [PAPER_SIGMA], [PAPER_SAMPLING]
    elif max(map(len, grid)) > 1:
        return "Each fold chooses λ, σ, sampling, C and the weights on other subjects; the paper fixes one setting."
    return (
        f"Unless marked as nested, λ = {smoothing_name(grid[0][0])}, σ = {grid[1][0]:g} and sampling is "
        f"{grid[2][0]:.0%}. Each fold chooses C and the weights on other subjects."
        + " The paper chose its setting on all folds, test subjects included."
        * (results.study.dataset.kind == "unbc")
    )


def published_note(results: Results) -> str:
    own = results.own_members
    size = size_of(len(own), own["subject"].nunique())
    source = f"Published: {published.SOURCES[results.study.dataset.kind]}."
    if results.roster.simulated:
        return f"{source} Ours come from simulated data ({size}), so the two cannot be compared."
    return f"{source} Ours come from {size}, with our own choices where the paper is silent."


def calibration_notes(results: Results) -> list[str]:
    calibration = results.study.calibration
    scope = " It applies to the recommended model and the calibrated control alone."
    return [] if calibration == "none" else [CALIBRATIONS[calibration] + scope]


def usual_notes(results: Results, with_published: bool = True) -> list[str]:
    return [INTERVALS, *([published_note(results)] if with_published else []), *calibration_notes(results)]
