"""Draws when each stage of a launch works."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pqaccel_dev.cycles.launch import Launch

COLUMNS = 1200


def draw_timeline(name: str, run: Launch, path: Path) -> None:
    stages = [stage for stage in run.stages if stage["work"]]
    edges = np.linspace(0, run.cycles, COLUMNS + 1)
    shares = []
    for stage in stages:
        spans = np.array(stage["work"], dtype=float)
        done = np.cumsum(spans[:, 1] - spans[:, 0])
        worked = np.column_stack((np.append(0, done[:-1]), done))
        shares.append(np.diff(np.interp(edges, spans.ravel(), worked.ravel())) / edges[1])
    figure = Figure(figsize=(12, 1.4 + 0.26 * len(stages)), layout="constrained")
    axes = figure.subplots()
    extent = (0, run.cycles, len(stages) - 0.5, -0.5)
    image = axes.imshow(
        shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none", extent=extent
    )
    axes.hlines(np.arange(len(stages)) + 0.5, 0, run.cycles, color="white", linewidth=3)
    labels = [f"{stage['name']}  {stage['busy'] / run.cycles:.0%}" for stage in stages]
    axes.set_yticks(range(len(stages)), labels)
    axes.set(xlabel="Cycle", title=f"{name}: {run.items:,} items in timed C simulation")
    figure.colorbar(image, label="Share of the cycles at work", pad=0.01)
    figure.savefig(path, dpi=110)
