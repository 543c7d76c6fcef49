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
from course_utils.viewer.screen import View


class DistancesView(View):
    """`position` is the flat figure as it stands on the screen, and `run` is what is played."""

    def __init__(
        self,
        points_3d: Any,
        start: Any,
        objective: Callable | None = None,
        learning_rate: float = 0.5,
        steps: int = 100,
        names: Sequence[str] | None = None,
        title: str | None = None,
    ) -> None:
        """Show 2 to 5 points beside a flat `start`, shape (n, 2), or beside a `Run` of such.

        objective: the mean squared error of the distances and its gradient, for `descend`.
        learning_rate, steps: for "Descend from here". Each arrow is one step, drawn to scale.
        """
        self.solid, self.learning_rate, self.title = as_points(points_3d), learning_rate, title
        flat = as_points(start.position if isinstance(start, Run) else start)
        if not 2 <= len(self.solid) <= 5 or flat.shape != (len(self.solid), 2):
            raise ValueError("Give 2 to 5 points, and a start of shape (points, 2).")
        self.names = list(ascii_uppercase[: len(flat)] if names is None else names)
        self.pairs = np.array(list(combinations(range(len(flat)), 2)))
        self.y = np.linalg.norm(self._gaps(self.solid), axis=-1)
        self.objective = objective or self._mean_squared_error
        self.run = start if isinstance(start, Run) else descend(self.objective, flat, steps=0)
        first = self.run.path[0]
        losses = [self.run.losses[0], float(self.objective(first.copy())[0])]
        if not np.allclose(losses, self._mean_squared_error(first)[0], rtol=1e-3, atol=1e-6):
            raise ValueError(
                "This view shows the mean of (y_hat - y)**2 over the pairs, and the objective or "
                "run has another loss. Look for a half, or a sum in place of the mean."
            )
        self.position = self.run.position
        super().__init__(self._scene())
        self.answers = {
            "move": lambda position: setattr(self, "position", np.array(position, float)),
            "step": lambda position: self._descend(np.array(position, float), 1),
            "descend": lambda position: self._descend(np.array(position, float), steps),
        }

    def _descend(self, position: np.ndarray, steps: int) -> None:
        try:
            run, self.note = descend(self.objective, position, self.learning_rate, steps), ""
        except Diverged as error:
            run, self.note = error.run, str(error)
        carries_on = np.array_equal(position, self.run.position)
        first = len(self.run.steps) - 1 if carries_on else 0
        self.run = self.run + run if carries_on else run
        self.position = self.run.position
        self.scene = self._scene() | {"play_from": first}

    def _gaps(self, Z: np.ndarray) -> np.ndarray:
        return Z[..., self.pairs[:, 0], :] - Z[..., self.pairs[:, 1], :]

    def _mean_squared_error(self, Z: np.ndarray) -> tuple[float, np.ndarray]:
        gaps = self._gaps(Z)
        y_hat = np.linalg.norm(gaps, axis=-1)
        # Two points in one place have no direction, so that pair adds nothing.
        pull = 2 * (y_hat - self.y) / len(self.y) / np.where(y_hat > 0, y_hat, np.inf)
        signs = np.eye(len(Z))[self.pairs[:, 0]] - np.eye(len(Z))[self.pairs[:, 1]]
        return np.mean((y_hat - self.y) ** 2), signs.T @ (pull[:, None] * gaps)

    def _scene(self) -> Data:
        path = self.run.path.astype(float)
        moves = [-self.learning_rate * self._mean_squared_error(Z)[1] for Z in path]
        y_hat = np.linalg.norm(self._gaps(path), axis=-1)
        solid, flat = [], []
        for k, pair in enumerate(self.pairs):
            label = "".join(str(self.names[i]) for i in pair)
            names = [f"{label}   ŷ {_short(d)}   y {_short(self.y[k])}" for d in y_hat[:, k]]
            solid.append(curve(self.solid[pair], k, width=3.5))
            flat.append(curve(path[:, pair], k, width=3.5) | {"name": names, "label": label})
        flat.append(arrows(path, moves, name="next step"))
        # Room to drag, and more only when a frame needs it.
        room = path[0].mean(axis=0) + 0.7 * self.y.max() * np.array([[-1], [1]])
        extents = [bounds(np.vstack([room, Z])) for Z in path]
        marks: Data = {"colour": "ink", "texts": self.names}
        axes = ("x₁", "x₂", "x₃")[: self.solid.shape[1]]
        panels = [
            panel(*solid, points(self.solid, **marks), axis_names=axes, title="The true figure"),
            panel(*flat, points(path, **marks), extent=extents, title="The map"),
        ]
        rule = {"pairs": self.pairs.tolist(), "y": self.y.tolist(), "rate": self.learning_rate}
        return scene(self.run, panels, self.title) | {"distances": rule}


def _short(distance: float) -> str:
    return f"{distance:.2f}" if distance < 1e4 else f"{distance:.1e}"


view_distances = DistancesView
