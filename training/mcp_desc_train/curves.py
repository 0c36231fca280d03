"""The loss of SFT and the reward of GRPO, from the trainers' logs."""

from pathlib import Path
from statistics import fmean
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from . import files
from .stages import Stage

BLUE, ORANGE = "#1f6fb2", "#d9661f"


def _series(log: list[files.Row], key: str) -> tuple[list[int], list[float]]:
    rows = [row for row in log if key in row]
    return [row["step"] for row in rows], [row[key] for row in rows]


def _plot(axes: Any, log: list[files.Row], key: str, title: str) -> None:
    """One step is a few tools, so its value says more of them than of the model; a running mean shows the trend."""
    steps, values = _series(log, key)
    window = max(min(8, len(values) // 2), len(values) // 18, 1)
    means = [fmean(values[end - window : end]) for end in range(window, len(values) + 1)]
    axes.plot(steps, values, color=BLUE, alpha=0.3, linewidth=0.8, label="each step")
    axes.plot(steps[window - 1 :], means, color=BLUE, label=f"mean of the last {window}")
    axes.set(title=title, xlabel="step")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)


def draw(run: Path) -> Path:
    sft, grpo = Stage(run, "sft").require(), Stage(run, "grpo")
    count = 2 if grpo.is_done else 1
    figure = Figure(figsize=(4.8 * count, 3.2), layout="constrained")
    panels = figure.subplots(1, count, squeeze=False)[0]
    _plot(panels[0], sft.log(), "loss", "SFT: loss on the answer")
    panels[0].plot(*_series(sft.log(), "eval_loss"), "o", color=ORANGE, label="validation")
    if grpo.is_done:
        _plot(panels[1], grpo.log(), "reward", "GRPO: mean reward")
    for panel in panels:
        panel.legend(frameon=False, fontsize="small")
    path = run / "curves.svg"
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mcp-desc"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    return path
