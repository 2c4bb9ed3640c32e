"""What a correct sampler gives in so many draws. Nothing here depends on the samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pqaccel.glitch.gaussian import Gaussian, Integers, Reals

MIN_EXPECTED = 10
MAX_DEGREE = 6


@dataclass(frozen=True)
class Expectation:
    target: Gaussian
    samples: int

    def pool(self, per_cell: Reals) -> Reals:
        return np.add.reduceat(per_cell, self.bin_starts)

    @cached_property
    def bin_starts(self) -> Integers:
        """Each bin's first cell. Neighbours are pooled until they expect MIN_EXPECTED samples."""
        starts, held = [0], 0.0
        for cell, expected in enumerate((self.target.mass * self.samples).tolist()):
            held += expected
            if held >= MIN_EXPECTED:
                starts.append(cell + 1)
                held = 0.0
        return np.array(starts[:-1])  # what is left over joins the last bin

    @cached_property
    def bin_mass(self) -> Reals:
        return self.pool(self.target.mass)

    @cached_property
    def bin_z(self) -> Reals:
        return self.pool(self.target.mass * self.target.z) / self.bin_mass

    @cached_property
    def polynomials(self) -> Reals:
        """Row k - 1 has degree k, on the bins; the rows are orthonormal under the exact masses.

        They stand in for the moments. Being bounded, their sums are near normal where the sixth
        moment of 4096 samples is far from it, and they need no symmetry of the target.
        """
        root = np.sqrt(self.bin_mass)
        powers = np.vander(self.bin_z, min(MAX_DEGREE + 1, len(root)), increasing=True)
        basis, _ = np.linalg.qr(powers * root[:, None])
        return np.asarray(basis.T[1:] / root)

    @cached_property
    def polynomial_skewness(self) -> Reals:
        return np.asarray(self.polynomials**3 @ self.bin_mass / self.samples**0.5)

    @cached_property
    def outwards(self) -> Integers:
        """The cells by their distance from the centre."""
        return np.argsort(np.abs(self.target.z), kind="stable")

    @cached_property
    def distances(self) -> Reals:
        return np.asarray(np.abs(self.target.z[self.outwards]))

    @cached_property
    def _mass_from(self) -> Reals:
        return np.append(np.cumsum(self.target.mass[self.outwards][::-1])[::-1], 0)

    def mass_beyond(self, distance: float | Reals, inclusive: bool = False) -> Reals:
        first = np.searchsorted(self.distances, distance, "left" if inclusive else "right")
        return np.asarray(np.minimum(self._mass_from[first], 1 - 2**-53))
