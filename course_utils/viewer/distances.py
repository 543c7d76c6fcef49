"""The four points: a 3-D figure beside a flat one to drag, and to descend from."""

from collections.abc import Callable, Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import Any

import numpy as np

from course_utils.figures.geometry import as_points, bounds
from course_utils.loops.descent import descend
from course_utils.run import Diverged, Run
from course_utils.viewer.layers import Data, arrows, curve, panel, points, scene
from course_utils.viewer.view import View

MAX_POINTS = 5  # ten pairs: one for each colour
ROOM = 0.7  # to drag in, on each side of the start, as a share of the longest true distance
TOGETHER = "Two points are in one place, so the gradient has no direction. Drag them apart."


def view_distances(
    points_3d: Any,
    start: Any,
    objective: Callable | None = None,
    learning_rate: float = 0.5,
    steps: int = 100,
    names: Sequence[str] | None = None,
    title: str | None = None,
) -> "DistancesView":
    """Show 2 to 5 points beside a flat `start`, shape (n, 2), or beside a `Run` of such.

    objective: the mean squared error of the distances and its gradient, for `descend`.
    learning_rate, steps: for "Descend from here". Each arrow is one step, drawn to scale.
    """
    solid = as_points(points_3d)
    flat = as_points(start.position if isinstance(start, Run) else start)
    if not 2 <= len(solid) <= MAX_POINTS or flat.shape != (len(solid), 2):
        raise ValueError(f"Give 2 to {MAX_POINTS} points, and a start of shape (points, 2).")
    names = list(ascii_uppercase[: len(flat)] if names is None else names)
    start = start if isinstance(start, Run) else flat
    return DistancesView(solid, start, objective, learning_rate, steps, names, title)


class DistancesView(View):
    """`position` is the flat figure as it stands on the screen, and `run` is what is played.

    The kernel keeps the position, so quick presses all count, and a reloaded page shows the truth.
    """

    scene: Data

    def __init__(
        self,
        solid: np.ndarray,
        start: Run | np.ndarray,
        objective: Callable | None,
        learning_rate: float,
        steps: int,
        names: Sequence[str],
        title: str | None,
    ) -> None:
        self.solid, self.learning_rate, self.names, self.title = solid, learning_rate, names, title
        self.steps = steps
        self.pairs = np.array(list(combinations(range(len(solid)), 2)))
        self.y = self._distances(solid)
        self.objective = objective or self._mean_squared_error
        opening = start if isinstance(start, Run) else self._at_rest(start)
        self._check_loss(opening)
        reach = ROOM * self.y.max()
        self._room = opening.path[0].mean(axis=0) + np.array([[-reach], [reach]])
        super().__init__({})
        self._play(opening)
        self.answers = {
            "move": self._move,
            "frame": self._stop_at,
            "step": lambda _: self._descend(1),
            "descend": lambda _: self._descend(steps),
            "reset": lambda _: self._play(opening),
        }

    @property
    def position(self) -> np.ndarray:
        return self.run.path[self._frame]

    def state(self) -> Data:
        return {"frame": self._frame}

    def _play(self, run: Run, note: str = "") -> None:
        self.run, self._frame, self.note = run, len(run.steps) - 1, note
        self.scene = self._scene()

    def _stop_at(self, frame: int) -> None:
        self._frame = min(frame, len(self.run.steps) - 1)

    def _move(self, position: list) -> None:
        self._play(self._at_rest(np.array(position, float)))

    def _descend(self, steps: int) -> None:
        start, note = self.position, ""
        if not (self._distances(start).all() or np.isfinite(self._steps([start])).all()):
            return self._play(self._at_rest(start), TOGETHER)
        try:
            run = descend(self.objective, start, self.learning_rate, steps)
        except Diverged as error:
            run, note = error.run, str(error)
        carries_on = self._frame == len(self.run.steps) - 1
        first = self._frame if carries_on else 0
        self._play(self.run + run if carries_on else run, note)
        self.scene["play_from"] = first

    def _at_rest(self, Z: np.ndarray) -> Run:
        return Run(np.zeros(1, int), Z[None].copy(), np.array([self._mean_squared_error(Z)[0]]))

    def _check_loss(self, run: Run) -> None:
        first = run.path[0]
        with np.errstate(all="ignore"):
            losses = [run.losses[0], float(self.objective(first.copy())[0])]
        if not np.allclose(losses, self._mean_squared_error(first)[0], rtol=1e-3, atol=1e-6):
            raise ValueError(
                "This view shows the mean of (y_hat - y)**2 over the pairs, and the objective or "
                "run has another loss. Look for a half, or a sum in place of the mean."
            )

    def _gaps(self, Z: np.ndarray) -> np.ndarray:
        return Z[..., self.pairs[:, 0], :] - Z[..., self.pairs[:, 1], :]

    def _distances(self, Z: np.ndarray) -> np.ndarray:
        return np.linalg.norm(self._gaps(Z), axis=-1)

    def _mean_squared_error(self, Z: np.ndarray) -> tuple[float, np.ndarray]:
        y_hat = self._distances(Z)
        # Two points in one place have no direction, so that pair adds nothing.
        pull = 2 * (y_hat - self.y) / len(self.y) / np.where(y_hat > 0, y_hat, np.inf)
        signs = np.eye(len(Z))[self.pairs[:, 0]] - np.eye(len(Z))[self.pairs[:, 1]]
        return np.mean((y_hat - self.y) ** 2), signs.T @ (pull[:, None] * self._gaps(Z))

    def _steps(self, path: Any) -> np.ndarray:
        """The step that the objective, right or wrong, takes from each position."""
        with np.errstate(all="ignore"):
            return -self.learning_rate * np.array([self.objective(Z.copy())[1] for Z in path])

    def _scene(self) -> Data:
        path = self.run.path.astype(float)
        y_hat = self._distances(path)
        solid, flat = [], []
        for k, pair in enumerate(self.pairs):
            label = "".join(str(self.names[i]) for i in pair)
            names = [f"{label}   ŷ {_short(d)}   y {_short(self.y[k])}" for d in y_hat[:, k]]
            solid.append(curve(self.solid[pair], k, width=3.5))
            flat.append(curve(path[:, pair], k, width=3.5) | {"name": names, "label": label})
        steps = self._steps(path)
        flat.append(arrows(path, steps, name="next step"))
        extents = [bounds(np.vstack([self._room, Z])) for Z in path]  # more room only if needed
        marks: Data = {"colour": "ink", "texts": self.names}
        axes = ("x₁", "x₂", "x₃")[: self.solid.shape[1]]
        panels = [
            panel(*solid, points(self.solid, **marks), axis_names=axes, title="The true figure"),
            panel(*flat, points(path, **marks), extent=extents, title="The map"),
        ]
        # During a drag the browser draws the true gradient's arrows, but only if they are these.
        true_step = -self.learning_rate * self._mean_squared_error(path[0])[1]
        exact = np.allclose(steps[0], true_step, atol=1e-4 * np.abs(true_step).max())
        rule = {"pairs": self.pairs.tolist(), "y": self.y.tolist(), "rate": self.learning_rate}
        data = scene(self.run, panels, self.title) | {
            "distances": rule | {"exact": exact, "steps": self.steps}
        }
        if len(path) == 1:  # from zero, so that dragging moves the loss up and down
            top = max(self.run.losses[0], np.mean(self.y**2))
            data["loss_axis"] = {"log": False, "limits": [0, top or 1]}
        return data


def _short(distance: float) -> str:
    return f"{distance:.2f}" if distance < 1e4 else f"{distance:.1e}"
