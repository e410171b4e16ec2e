"""What Szczapa et al.'s tables share: the variants' lines beside the published errors, and notes on them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from paintrace.evaluation.keys import Row
from paintrace.methods.gram.report import published
from paintrace.methods.gram.report.wording import smoothing_name
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA
from paintrace.report.results import Results, is_missing
from paintrace.report.tables.common import NAMED, control_rows, error_column, published_note, section_of, usual_notes
from paintrace.report.tables.table import SECTION, Column, Table
from paintrace.report.wording import protocol_name, row_name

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


def fixed(results: Results) -> str:
    """What ends the names of the variants that stand beside the paper's."""
    return "_fixed" if results.study.gram_gak.paper_setting else ""


def error_columns(results: Results) -> list[Column]:
    columns = []
    for key in ("mae", "rmse"):
        columns += [error_column(results, key), Column(f"published_{key}", f"Published {key.upper()}", ".2f")]
    return columns


def _entry_rows(results: Results, entries: Iterable[GramLine], protocol: str) -> Iterator[Row]:
    for name, variant, values in entries:
        if row := results.metrics.get(("gram_gak", variant, protocol)):
            mae, rmse = values.get(protocol, (None, None))
            yield row | {"name": name, "published_mae": mae, "published_rmse": rmse}


def fusion_entries(results: Results, values: published.Errors) -> list[GramLine]:
    return [GramLine(name, variant + fixed(results), values.get(variant, {})) for variant, name in FUSIONS.items()]


def beside_published(results: Results, title: str, heading: str, entries: list[GramLine]) -> Table:
    """These variants and the controls, under each protocol."""
    rows = [
        row | section_of(protocol)
        for protocol in results.protocols
        for row in [*_entry_rows(results, entries, protocol), *control_rows(results, protocol)]
    ]
    return Table(title, [*NAMED, Column("name", heading), *error_columns(results)], rows, notes(results))


def our_methods(results: Results, protocols: Iterable[str], values: published.Errors) -> Iterator[Row]:
    """Late fusion beside the paper's, then every method's main estimate and the controls."""
    late = GramLine("Gram trajectories, late fusion", f"late_fusion{fixed(results)}", values["late_fusion"])
    for protocol in protocols:
        rows = list(_entry_rows(results, [late], protocol))
        for row in results.mains(protocol):
            if row["variant"] != late.variant and not is_missing(row["mae"]):
                name = f"{row_name(row)}, setting nested" if row["method"] == "gram_gak" else row_name(row)
                rows.append(row | {"name": name})
        section = {SECTION: f"This run, {protocol_name(protocol)}"}
        yield from (row | section for row in rows + control_rows(results, protocol))


def setting_note(results: Results) -> str:
    gram = results.study.gram_gak
    smoothing, sigma, sampling = gram.smoothings[0], gram.sigma[0], gram.sampling[0]
    if gram.paper_setting:
        smoothing, sigma, sampling = PAPER_LAMBDA, PAPER_SIGMA, PAPER_SAMPLING
    elif max(len(gram.smoothings), len(gram.sigma), len(gram.sampling)) > 1:
        return "Each fold chooses λ, σ, sampling, C and the weights on other subjects; the paper fixes one setting."
    note = (
        f"Unless marked as nested, Gram trajectories have λ = {smoothing_name(smoothing)}, σ = {sigma:g} and "
        f"{sampling:.0%} of the frames. Each fold chooses C and the weights on other subjects."
    )
    if results.study.dataset.kind == "unbc":
        note += " The paper chose its setting on all folds, test subjects included."
    return note


def source_note(results: Results) -> str:
    return published_note(results, published.SOURCES[results.study.dataset.kind])


def notes(results: Results) -> list[str]:
    return [setting_note(results), source_note(results), *usual_notes(results)]
