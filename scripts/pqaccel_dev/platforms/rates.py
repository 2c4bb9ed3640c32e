"""What the recorded figures say of a kernel at one width."""

from typing import NamedTuple

from pqaccel_dev.cycles import figures
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.platforms.catalog import RESOURCES, Kernel


class Cost(NamedTuple):
    """Of an item of a long batch. Cycles are from timed C simulation."""

    cycles: float
    bytes_in: float
    bytes_out: float


def area_of(kernel: Kernel) -> dict[str, float]:
    return {resource: kernel.area(resource) for resource in RESOURCES}


def workloads(kernel: Kernel) -> dict[str, Cost]:
    """By design. Empty for a width or a parameter set that has none."""
    recorded = figures.recorded()
    return {
        name: Cost(figure.cycles_per_item, figure.bytes_in, figure.bytes_out)
        for name, design in designs().items()
        if kernel.runs(design.kernel, name) and (figure := recorded.get(name))
    }
