"""The tests as one function on arrays."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from pqaccel._arguments import require_unmasked
from pqaccel.glitch.gaussian import Gaussian, Integers, Reals
from pqaccel.glitch.order import BATCH
from pqaccel.glitch.report import Report
from pqaccel.glitch.tally import HistogramTally, ListTally
from pqaccel.glitch.trapdoor import TrapdoorTally


def judge(
    values: ArrayLike,
    sigma: ArrayLike,
    center: ArrayLike = 0.0,
    *,
    counts: ArrayLike | None = None,
    half: bool = False,
) -> Report:
    """Tests integers against the discrete Gaussian with standard deviation `sigma`.

    `values` are samples in the order drawn, or with `counts` a histogram. `sigma` and `center`
    may be arrays with an entry for each sample. Bad input raises ValueError.
    """
    return Report(tally_of(values, sigma, center, counts, bool(half)).findings())


def tally_of(
    values: ArrayLike,
    sigma: ArrayLike,
    center: ArrayLike,
    counts: ArrayLike | None = None,
    half: bool = False,
) -> HistogramTally:
    samples = _integers("values", values)
    sigmas, centers = _reals("sigma", sigma), _reals("center", center)
    shapes = {name: x.shape for name, x in (("sigma", sigmas), ("center", centers)) if x.ndim}
    if counts is not None:
        shapes["counts"] = np.shape(counts)
    for name, shape in shapes.items():
        if shape != np.shape(values):
            raise ValueError(f"{name} has shape {shape}, and values {np.shape(values)}")
    batches = [slice(start, start + BATCH) for start in range(0, len(samples), BATCH)]

    if sigmas.ndim or centers.ndim:
        if half or counts is not None:
            raise ValueError("half and counts need one sigma and one centre for all samples")
        sigmas, centers = (np.broadcast_to(x.ravel(), samples.shape) for x in (sigmas, centers))
        trapdoor = TrapdoorTally()
        for batch in batches:
            trapdoor.extend(samples[batch], centers[batch], sigmas[batch])
        return trapdoor

    target = Gaussian(float(sigmas), float(centers), half)
    if counts is not None:
        histogram = HistogramTally(target)
        histogram.add(samples, _integers("counts", counts))
        return histogram
    ordered = ListTally(target)
    for batch in batches:
        ordered.extend(samples[batch])
    return ordered


def _reals(name: str, data: ArrayLike) -> Reals:
    is_complex = np.iscomplexobj(data)  # numpy would drop the imaginary parts
    require_unmasked(name, data)
    if not is_complex:
        with suppress(TypeError, ValueError, OverflowError):
            return np.asarray(data, float)
    raise ValueError(f"{name} must be a real number, or an array of them")


def _integers(name: str, data: ArrayLike) -> Integers:
    array = np.asarray(data).ravel()
    require_unmasked(name, data)
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be 64-bit integers, not {array.dtype}")
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int64, copy=False)
    if array.dtype.kind != "i" and (wrong := whole != array).any():
        at = int(np.argmax(wrong))
        raise ValueError(f"{name}[{at}] is {array[at]}, which is not a 64-bit integer")
    return whole
