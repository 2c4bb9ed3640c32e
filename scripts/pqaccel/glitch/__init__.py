"""GLITCH: tests of samples against the discrete Gaussian (docs/glitch.md)."""

from pqaccel.glitch.arrays import judge
from pqaccel.glitch.report import Report

__all__ = ["Report", "judge"]
