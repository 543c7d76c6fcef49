"""Play the descent that a student's loss or gradient gives, beside the right one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.exercises.comparing import finite_differences
from course_utils.exercises.errors import explain
from course_utils.exercises.judging import can_step, judge
from course_utils.exercises.kinds import Code, Descent
from course_utils.exercises.time_limit import OutOfTime, within
from course_utils.exercises.trials import PATIENCE
from course_utils.loops.descent import descend
from course_utils.run import Diverged, Run
from course_utils.viewer import View, panel, points, view_contours, view_scene

FAR_ABOVE = 100  # a climb is followed until it is this many times as high as the right fall is deep
MARGIN = 1.08  # room round a map


def compare_descents(exercise: Code, descent: Descent, answer: Callable) -> View | None:
    """Both runs are scored by the true loss. An answer that cannot take a step is told why."""
    if not can_step(exercise, answer):
        print(f"There is no descent to watch. {judge(exercise, answer)}")
        return None

    def true_loss(position: np.ndarray) -> float:
        return descent.loss(position) if descent.loss else descent.ask(exercise.solve, position)

    right = _descend_by(exercise.solve, descent, true_loss)
    try:
        yours = within(2 * PATIENCE, _descend_by, answer, descent, true_loss)
    except (Exception, OutOfTime) as error:
        print(f"There is no descent to watch. {explain(error, answer)}")
        return None
    runs = {"yours": _while_in_sight(yours, right), "the right one": right}
    start, yours_end, right_end = right.losses[0], runs["yours"].losses[-1], right.losses[-1]
    title = f"The true loss starts at {start:.3g}. Yours takes it to {yours_end:.3g}"
    title += f", and the right one to {right_end:.3g}."

    if descent.panel is None and descent.start.shape == (2,):
        return view_contours(true_loss, runs, descent.axis_names, title=title)
    if descent.panel is None and descent.start.ndim != 2:
        return view_scene(runs, title=title)
    draw = descent.panel or (lambda path, name: _map_panel(path, name, descent.labels))
    # A run that ended early stands still while the other plays on.
    frames = np.arange(len(right.steps))
    panels = [draw(run.path.take(frames, axis=0, mode="clip"), name) for name, run in runs.items()]
    return view_scene(runs, *panels, title=title)


def _descend_by(function: Callable, descent: Descent, true_loss: Callable) -> Run:
    def objective(position: np.ndarray) -> tuple[float, np.ndarray]:
        if descent.loss is None:  # the function is a loss, so we walk down its own slopes
            slope = finite_differences(lambda at: descent.ask(function, at), position)
        else:
            slope = np.asarray(descent.ask(function, position.copy()), float)
        return true_loss(position), slope

    rate, steps = descent.learning_rate, descent.steps
    try:
        return descend(objective, descent.start, rate, steps, frames=steps + 1, may_rise=True)
    except Diverged as error:
        return error.run


def _while_in_sight(run: Run, right: Run) -> Run:
    """Cut a runaway short: on its scale, everything else would be one dot."""
    ceiling = right.losses[0] + FAR_ABOVE * np.ptp(right.losses)
    too_high = np.flatnonzero(run.losses > ceiling)
    kept = slice(too_high[0] + 1 if len(too_high) else None)
    return replace(run, steps=run.steps[kept], path=run.path[kept], losses=run.losses[kept])


def _map_panel(path: np.ndarray, title: str, labels: Any) -> dict[str, Any]:
    """A map may grow a thousandfold, so the frame widens whenever it has to."""
    reach = MARGIN * np.maximum.accumulate(np.abs(path).max(axis=(1, 2)))
    extent = reach[:, None] * np.tile([-1, 1], path.shape[2])
    return panel(points(path, labels), extent=extent, title=title)
