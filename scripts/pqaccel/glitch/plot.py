"""The histogram, its residuals and the Q-Q plot, as one picture."""

import io
import textwrap

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from numpy.typing import NDArray
from scipy.special import ndtri

from pqaccel.glitch.counts import quantiles, residuals
from pqaccel.glitch.gaussian import Reals
from pqaccel.glitch.report import Findings, Report, threshold_for
from pqaccel.glitch.tally import HistogramTally
from pqaccel.glitch.trapdoor import CENTER_GROUPS, TrapdoorTally

SEEN, IDEAL, FAULT, GOOD = "#4c8dc9", "#222222", "#c8321e", "#1d7a3e"
MAX_BARS = 160
STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#ececec",
    "legend.frameon": False,
}


def draw(tally: HistogramTally, findings: Findings, name: str, file_format: str) -> bytes:
    report = Report(findings)
    with style.context(["default", STYLE]):
        by_center = tally.center_residuals() if isinstance(tally, TrapdoorTally) else None
        figure = Figure(figsize=(12, 8), dpi=110)
        grid = figure.add_gridspec(
            2, 6, left=0.075, bottom=0.07, right=0.98, top=0.84, wspace=0.7, hspace=0.3
        )
        linear, logarithmic = figure.add_subplot(grid[0, :3]), figure.add_subplot(grid[0, 3:])
        width = 3
        if by_center is not None and len(by_center[0]) > 1:
            width = 2
            _by_center(figure.add_subplot(grid[1, 2:4]), *by_center, threshold_for(findings.checks))
        errors, diagonal = figure.add_subplot(grid[1, :width]), figure.add_subplot(grid[1, -width:])
        _histograms(linear, logarithmic, tally)
        _residuals(errors, tally, threshold_for(findings.checks))
        _quantiles(diagonal, tally, report)
        for axes in (linear, logarithmic, errors):
            axes.set_xlabel("value" if findings.sigma else "normal score")
        verdict = textwrap.shorten(report.verdict(), 125, placeholder=" ...")
        for height, text, look in (
            (0.96, name if len(name) < 90 else "..." + name[-87:], {"size": 13, "weight": "bold"}),
            (0.93, findings.heading(), {"size": 11}),
            (0.9, verdict, {"size": 11, "color": GOOD if report.passed else FAULT}),
        ):
            figure.text(0.075, height, text, look, parse_math=False)
        picture = io.BytesIO()
        figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _histograms(linear: Axes, logarithmic: Axes, tally: HistogramTally) -> None:
    target, (center, sigma), n = tally.target, tally.scale, tally.cells.sum()
    (shown,) = np.nonzero((tally.cells > 0) | (n * target.mass > 0.02 * target.mass.max()))
    step = -(-(shown[-1] + 1 - shown[0]) // min(MAX_BARS, int(n**0.5)))
    middle = len(target.z) // 2  # a bar starts at the centre, as a half Gaussian does
    starts = np.arange(shown[0] - (shown[0] - middle) % step, shown[-1] + step + 1, step)
    edges = center + sigma * (target.z[0] + (starts - 0.5) * target.cell_width / target.sigma)
    middles = (edges[1:] + edges[:-1]) / 2
    bars = np.clip((np.arange(len(target.z)) - starts[0]) // step + 1, 0, len(starts))
    seen, ideal = (
        np.bincount(bars, x, len(starts) + 1)[1:-1] for x in (tally.cells, n * target.mass)
    )
    fill, line = (0.9, "o") if len(middles) < 40 else (1, "-")
    possible = ideal > 0
    for axes in (linear, logarithmic):
        axes.bar(middles, seen, fill * np.diff(edges), color=SEEN, label="observed")
        axes.plot(
            middles[possible], ideal[possible], line, color=IDEAL, ms=4, lw=1, label="expected"
        )
        axes.set_ylabel("samples")
    linear.set_title("Histogram")
    linear.yaxis.set_major_formatter(EngFormatter(sep=""))
    linear.legend()
    logarithmic.set(title="The same on a log scale, for the tails", yscale="log")
    logarithmic.set_ylim(0.1, 3 * max(seen.max(), ideal.max()))


def _residuals(axes: Axes, tally: HistogramTally, threshold: float) -> None:
    expectation, (center, sigma) = tally.expectation(), tally.scale
    places, errors = center + sigma * expectation.bin_z, residuals(expectation, tally.cells)
    outside = _band(axes, errors, threshold)
    size = float(np.clip(40 / len(errors) ** 0.4, 2, 9))
    axes.plot(places[~outside], errors[~outside], ".", color=SEEN, ms=size, rasterized=True)
    size = size if outside.sum() > 50 else 9
    axes.plot(places[outside], errors[outside], ".", color=FAULT, ms=size, rasterized=True)
    axes.set_title("Residual of each bin; chance explains the band")


def _by_center(axes: Axes, fractions: Reals, errors: Reals, threshold: float) -> None:
    colors = np.where(_band(axes, errors, threshold), FAULT, SEEN)
    axes.bar(fractions, errors, 0.9 / CENTER_GROUPS, color=colors)
    axes.set(
        title="Residual of the mean, by centre", xlabel="centre's fractional part", xlim=(0, 1)
    )


def _band(axes: Axes, errors: Reals, threshold: float) -> NDArray[np.bool_]:
    """Shades what chance explains, and tells which residuals lie outside it."""
    bound = -float(ndtri(threshold / 2 / len(errors)))
    axes.axhspan(-bound, bound, color=GOOD, alpha=0.08, lw=0)
    axes.axhline(0, color=IDEAL, lw=0.8)
    reach = 1.15 * max(bound, float(np.abs(errors).max()))
    axes.set(ylabel="standard deviations", ylim=(-reach, reach))
    return np.abs(errors) > bound


def _quantiles(axes: Axes, tally: HistogramTally, report: Report) -> None:
    ideal, seen = quantiles(tally.target, tally.cells)
    size = 9 if len(seen) < 100 else 4
    axes.plot(ideal, seen, ".", color=SEEN, ms=size, rasterized=True)
    axes.axline((0, 0), slope=1, color=IDEAL, lw=0.8)
    axes.set_title(f"Q-Q plot, R² = {report['Q-Q fit'].observed:.6f}")
    axes.set(xlabel="expected, in sigmas", ylabel="observed, in sigmas")
