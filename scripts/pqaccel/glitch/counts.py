"""Tests of counts against the exact masses: in bins, at the centre and in the tails."""

import math

import numpy as np
from scipy.special import chdtr, ndtri, xlogy

from pqaccel.glitch.expectation import Expectation
from pqaccel.glitch.gaussian import RESIDUES, Gaussian, Reals
from pqaccel.glitch.probability import binomial_p, pearson
from pqaccel.glitch.report import Check

TAIL_SIGMAS = np.arange(3.0, 9.0)
MIN_SIGMA_FOR_RESIDUES = 32  # below it, chi-square sees the values one by one


def chi_square(expectation: Expectation, cells: Reals) -> Check:
    expected = expectation.samples * expectation.bin_mass
    statistic, p = pearson(expectation.pool(cells), expected)
    return Check("chi-square", statistic, len(expected) - 1, p, f"{len(expected):,} bins", 10)


def too_good(expectation: Expectation, cells: Reals) -> Check:
    """Counts that lie nearer their expectations than chance leaves them, as from a quota."""
    expected = expectation.samples * expectation.bin_mass
    misses, freedom = np.abs(expectation.pool(cells) - expected), len(expected) - 1
    # Counts are whole, and with few bins even the best fit is common: so each gets half a sample.
    p = float(chdtr(freedom, ((misses + 0.5) ** 2 / expected).sum()))
    statistic = float((misses**2 / expected).sum())
    return Check("too good a fit", statistic, freedom, p, "chi-square's lower tail")


def residuals(expectation: Expectation, cells: Reals) -> Reals:
    """Each bin's signed deviance, which is near standard normal even at ten samples."""
    n, seen = expectation.samples, expectation.pool(cells)
    expected = n * expectation.bin_mass
    deviance = xlogy(seen, seen / expected) + xlogy(n - seen, (n - seen) / (n - expected))
    return np.asarray(np.sign(seen - expected) * np.sqrt(2 * np.maximum(deviance, 0)))


def worst_bin(expectation: Expectation, cells: Reals, center: float, sigma: float) -> Check:
    """One wrong table entry, which chi-square would dilute among thousands of bins."""
    worst = int(np.argmax(np.abs(residuals(expectation, cells))))
    seen, mass = float(expectation.pool(cells)[worst]), float(expectation.bin_mass[worst])
    p = min(1, float(binomial_p(seen, expectation.samples, mass)) * len(expectation.bin_mass))
    place = round(center + sigma * float(expectation.bin_z[worst]), 2) + 0
    return Check("worst bin", seen, expectation.samples * mass, p, f"around {place:.12g}")


def peak(samples: int, hits: float, chance: float, where: str) -> Check:
    """A sign bit that counts zero twice shows here first."""
    p = float(binomial_p(hits, samples, chance))
    return Check("peak", hits, samples * chance, p, f"samples at {where}")


def low_bits(target: Gaussian, residues: Reals) -> Check:
    statistic, p = pearson(residues, residues.sum() * target.residue_mass)
    return Check("low bits", statistic, RESIDUES - 1, p, f"chi-square of values mod {RESIDUES}")


def chance_all_within(expectation: Expectation, distance: float | Reals) -> Reals:
    return np.asarray(np.exp(expectation.samples * np.log1p(-expectation.mass_beyond(distance))))


def chance_any_from(expectation: Expectation, distance: float | Reals) -> Reals:
    mass = expectation.mass_beyond(distance, inclusive=True)
    return np.asarray(-np.expm1(expectation.samples * np.log1p(-mass)))


def tail_cut(expectation: Expectation, cells: Reals, farthest: float) -> Check:
    """The largest distance from the centre may be neither too small nor too large."""
    target = expectation.target
    reached = float(np.abs(target.z[cells > 0]).max())
    short = float(chance_all_within(expectation, reached))
    far = float(chance_any_from(expectation, reached))
    usual = -float(ndtri(math.log(2) / expectation.samples / 2))
    p, detail = min(1, 2 * min(short, far)), "farthest sample, in sigmas"
    if impossible := cells[target.mass == 0].sum():
        p, detail = 0, f"{impossible:,.0f} below the centre of a half Gaussian"
    return Check("tail cut", farthest, usual, p, detail, 3)


def far_tail(expectation: Expectation, cells: Reals) -> Check:
    """Shows the least likely of the counts beyond 3, 4, ... 8 sigmas."""
    from_cell = np.append(np.cumsum(cells[expectation.outwards][::-1])[::-1], 0)
    seen = from_cell[np.searchsorted(expectation.distances, TAIL_SIGMAS, "right")]
    mass = expectation.mass_beyond(TAIL_SIGMAS)
    p_values = binomial_p(seen, expectation.samples, mass)
    worst = int(np.argmin(p_values))
    return Check(
        "far tail",
        float(seen[worst]),
        expectation.samples * float(mass[worst]),
        min(1, float(p_values[worst]) * len(TAIL_SIGMAS)),
        f"samples beyond {TAIL_SIGMAS[worst]:.0f} sigmas",
    )


def quantiles(target: Gaussian, cells: Reals) -> tuple[Reals, Reals]:
    """For each cell that holds samples: the target's quantile at its rank, and its own place."""
    held, n = cells > 0, cells.sum()
    ranks = (np.cumsum(cells) - cells / 2)[held] / n
    possible = target.mass > 1e-15
    mass = target.mass[possible]
    ideal_ranks = np.minimum(np.cumsum(mass) - mass / 2, 1 - 2**-53)
    return np.interp(ndtri(ranks), ndtri(ideal_ranks), target.z[possible]), target.z[held]


def quantile_fit(target: Gaussian, cells: Reals) -> Check:
    ideal, seen = quantiles(target, cells)
    weights = cells[cells > 0]
    total = float(weights @ (seen - np.average(seen, weights=weights)) ** 2)
    fit = 1 - float(weights @ (seen - ideal) ** 2) / total if len(seen) > 1 else math.nan
    return Check("Q-Q fit", fit, 1, None, "R^2 about the diagonal", 11, votes=False)
