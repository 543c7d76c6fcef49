"""The loss curves of some runs, and the axis that they are drawn on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from course_utils.run import Run

LOG_RANGE = 30  # losses that differ by more than this factor get a logarithmic axis
ROUNDING = 1e-6  # a loss that varies by less than this share of itself is constant, in float32 too
LARGEST = 1e200  # Matplotlib's axes overflow on the last losses of a run that diverged
MARGIN = 0.06


def named(runs: Run | Mapping[Any, Run]) -> dict[str, Run]:
    found = {str(k): run for k, run in runs.items()} if isinstance(runs, Mapping) else {"": runs}
    if not found or not all(isinstance(run, Run) for run in found.values()):
        raise TypeError("Give a Run, as descend and train return, or a dictionary {name: run}.")
    return found


def unit_of(runs: Run | Mapping[Any, Run]) -> str:
    return " or ".join(dict.fromkeys(run.unit for run in named(runs).values()))


def loss_curves(runs: Run | Mapping[Any, Run]) -> list[dict[str, Any]]:
    """A curve for each run, and a dashed one for its validation loss if it has one."""

    def curve(run: Run, losses: Any, name: str, style: int, dashed: bool = False) -> dict[str, Any]:
        look = {"name": name.strip(), "style": style, "dashed": dashed}
        return {"steps": run.steps, "losses": np.asarray(losses, float)} | look

    curves, runs = [], named(runs)
    for code, (name, run) in enumerate(runs.items()):
        if run.validation_losses is None:
            curves.append(curve(run, run.losses, name, code))
        else:
            other = code if len(runs) > 1 else 1  # a run alone can spare a second colour
            curves.append(curve(run, run.losses, f"{name} training", code))
            curves.append(curve(run, run.validation_losses, f"{name} validation", other, True))
    return curves


def all_losses(curves: list[dict[str, Any]]) -> np.ndarray:
    losses = np.concatenate([curve["losses"] for curve in curves])
    return losses[~np.isnan(losses)].clip(-LARGEST, LARGEST)


def is_constant(losses: np.ndarray) -> bool:
    return bool(np.ptp(losses) <= ROUNDING * np.abs(losses).max())


def loss_axis(curves: list[dict[str, Any]]) -> dict[str, Any]:
    """`log`, and the `limits`. A loss beyond them, such as 0 on a log axis, goes at the edge."""
    losses = all_losses(curves)
    low, high = float(losses.min()), float(losses.max())
    if is_constant(losses):  # stretched to the full height, rounding would look like a descent
        margin = abs(high) / 10 or 1
        return {"log": False, "limits": [low - margin, high + margin]}
    least = max(float(losses[losses > 0].min(initial=LARGEST)), 1 / LARGEST)
    if low >= 0 and high > LOG_RANGE * least:
        factor = high**MARGIN / least**MARGIN
        return {"log": True, "limits": [least / factor, high * factor]}
    margin = MARGIN * (high - low)
    return {"log": False, "limits": [low - margin, high + margin]}
