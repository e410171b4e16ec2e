"""What the folds chose among: the grid, the regions, and the kernels."""

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from paintrace.report.figures.style import BLUE, GREY, RAMP, panels, short
from paintrace.report.results import Results
from paintrace.report.tables.grid import SETTING, validation_sums
from paintrace.report.tables.regions import shares_of, weighted_variants, weights_of
from paintrace.report.wording import method_name, protocol_name

MOST_NUMBERED = 64  # cells of one heat map


def grid(results: Results) -> Figure:
    protocol = results.protocols[0]
    sums = validation_sums(results, protocol).groupby(SETTING, sort=False)[["absolute_error", "recordings"]].sum()
    errors = (sums["absolute_error"] / sums["recordings"]).to_numpy()
    sigmas, lambdas, samplings = (sums.index.unique(name) for name in SETTING)
    errors = errors.reshape(len(sigmas), len(lambdas), len(samplings))
    title = f"Validation MAE of late fusion, {protocol_name(protocol)}"
    figure, all_axes = panels(title, len(samplings), 1.5 + 0.3 * len(lambdas), 3, sharey=True)
    # At least a hundredth of the scale, so that colour does not dramatise a trifle.
    scale = Normalize(errors.min(), max(errors.max(), errors.min() + np.ptp(results.roster.scale) / 100))
    for axes, sampling, values in zip(all_axes, samplings, errors.T, strict=True):
        image = axes.imshow(values, cmap=RAMP, norm=scale, aspect="auto")
        axes.set_xticks(range(len(sigmas)), [f"{sigma:g}" for sigma in sigmas])
        axes.set_yticks(range(len(lambdas)), lambdas)
        axes.set(title=f"{sampling:.0%} of frames", xlabel="σ")
        for (y, x), value in np.ndenumerate(values) if values.size <= MOST_NUMBERED else ():
            colour, weight = "white" if scale(value) < 0.55 else "black", "bold" if value == errors.min() else "normal"
            axes.text(x, y, f"{value:.{results.digits}f}", ha="center", va="center", color=colour, fontweight=weight)
    all_axes[0].set_ylabel("λ")
    figure.colorbar(image, ax=all_axes, label="MAE", aspect=12)
    return figure


def region_shares(results: Results) -> Figure:
    keys = weighted_variants(results, results.protocols[0])
    figure, all_axes = panels(
        f"Each region's share, {protocol_name(results.protocols[0])}", len(keys), 2.8, sharey=True
    )
    fixed = " at the paper's setting" if results.fixed else ""
    for axes, key in zip(all_axes, keys, strict=True):
        weights = weights_of(results, key)
        shares, places = shares_of(weights), np.arange(weights.shape[1])
        axes.bar(places, shares.mean(), 0.6, color=BLUE)
        offsets = np.linspace(-0.2, 0.2, len(shares) + 2)[1:-1, None]
        axes.scatter(places + offsets, shares, s=8, color="white", edgecolors="black", linewidths=0.5, zorder=3)
        axes.set_xticks(places, [short(name, 12) for name in shares])
        gain = f"{fixed}, overall gain {weights.to_numpy().mean():.2f}" if key[0] == "gram_gak" else ""
        axes.set_title(short(method_name(key[0]) + gain, 42))
    all_axes[0].set_ylabel("Mean (bar) and each fold (dot)")
    all_axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure


def kernel_health(results: Results) -> Figure:
    rows = results.read("health")
    names = list(rows["kernel"].unique())
    title = "Kernel health, with a dot for each setting"
    figure, (spread, least, length) = panels(title, 3, 1.3 + 0.32 * len(names), sharey=True)
    turns = rows.groupby("kernel").cumcount()
    places = rows["kernel"].map(names.index) + 0.6 * (turns - turns.max() / 2) / max(turns.max(), 1)
    spread.hlines(places, rows["p05"], rows["p95"], color="#cccccc", linewidth=0.6)
    for axes, column in ((spread, "median"), (least, "least_eigenvalue"), (length, "length_share")):
        axes.scatter(rows[column], places, s=9, color=BLUE, linewidths=0, zorder=3)
    spread.set(xlabel="Value between recordings:\nmedian, and 5% to 95%", xlim=(-0.04, 1.04))
    spread.set_yticks(range(len(names)), [short(str(name).replace("_", " ")) for name in names])
    spread.set_ylim(len(names) - 0.5, -0.5)
    least.axvline(0, color=GREY, linestyle=":", linewidth=1)
    least.set_xlabel("Least eigenvalue")
    least.locator_params(axis="x", nbins=3)
    length.set(xlabel="Variance of distances\nexplained by clip length", xlim=(-0.04, 1.04))
    length.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure
