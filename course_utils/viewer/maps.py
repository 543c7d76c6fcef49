"""The view of a map: its colours, its rows, their true neighbours, and a decoder's images."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.figures.classes import one_per_row
from course_utils.figures.colouring import Colouring, by_colour, by_labels, over_labels, with_tags
from course_utils.figures.geometry import as_images, as_points, bounds
from course_utils.run import Run
from course_utils.viewer.layers import Data, as_names, panel, points, scene
from course_utils.viewer.rows import Rows, greys
from course_utils.viewer.view import View

MAX_POINTS = 500_000
MAX_NUMBERS = 5_000_000  # coordinates sent to the browser: a larger run loses frames
MAX_ROWS_SENT = 5_000  # past this, the browser asks the kernel about one row at a time
# What a page with no kernel carries: descriptions of rows, and cells of the table to colour by.
MAX_ROWS_OFFLINE, MAX_CELLS_OFFLINE = 20_000, 1_000_000
DECODED_PIXELS = 1_200_000  # in all the images of a decoder's grid
DECODED_SIDE = 8, 64  # the fewest and most lines in that grid


def view_map(
    run: Any,
    labels: Any = None,
    X: Any = None,
    images: Any = None,
    names: Any = None,
    feature_names: Any = None,
    decode: Callable[[np.ndarray], Any] | None = None,
    marked: Any = None,
    title: str | None = None,
    axis_names: Sequence[str] | None = None,
    values: Any = None,
    unit: str | None = None,
    class_names: bool = True,
    colour: Any = None,
    colour_name: str | None = None,
    metric: str = "euclidean",
    row_numbers: Any = None,
    show_names: bool = True,
) -> "MapView":
    """Play a `Run` of maps, or show one map, shape (n, 2) or (n, 3).

    X: the original rows, for true neighbours by `metric`: "euclidean", "cosine" or "precomputed".
    images, values: what hovering shows, in place of X. The table's columns can colour the map.
    colour: a column's name, or a number for each point, for a colour scale called `colour_name`.
    names: a text for each point, to hover over and search for. `show_names` writes them on the map.
    class_names: print each class on its cluster, if the classes are few.
    row_numbers: what to call the rows, if not 0, 1, 2... marked: indices, or a mask, to ring.
    decode: points (m, 2) -> images, shown as the pointer moves over the last frame.
    """
    run, path = _frames(run)
    count = path.shape[1]
    rows = Rows(count, X, metric, images, values, feature_names)
    names = None if names is None else as_names(names, count)
    layers = [points(path, texts=names if show_names else None)]
    if marked is not None and np.size(marked):
        ringed = np.arange(count)[np.ravel(marked)]
        layers.append(points(path[:, ringed], colour="ink", ring=True) | {"rows": ringed})
    # A t-SNE map grows a millionfold, so each frame has its own extent.
    extents = np.array([bounds(Z) for Z in path])
    data = scene(run, [panel(*layers, axis_names=axis_names, extent=extents)], title, unit)

    labelled = by_labels(labels, count, colour_name if colour is None else None)
    data["map"] = {
        "names": names,
        "labels": labelled,
        "row_numbers": None if row_numbers is None else _whole_numbers(row_numbers, count),
        "rows": rows.describe(np.arange(count)) if count <= MAX_ROWS_SENT else None,
        "decoded": None if decode is None else _decoded_grid(decode, path[-1]),
    }
    if colour is None or isinstance(colour, str):
        given = [labelled]
        choice = 0 if colour is None else 1 + _place(colour, rows.columns)
    else:
        given, choice = [by_colour(colour, count, colour_name), labelled], 0
    return MapView(data, rows, given, choice, class_names)


class MapView(View):
    """`selected` holds the rows inside the lasso, and `selected_rows` their row numbers."""

    scene: Data

    def __init__(
        self, scene: Data, rows: Rows, given: list[Colouring], choice: int, class_names: bool
    ) -> None:
        """given: the colourings to offer before the table's columns. The last is the labels'."""
        super().__init__(scene)
        self._rows, self._class_names = rows, class_names
        self._map, self._layer = scene["map"], scene["panels"][0]["layers"][0]
        self._plain = dict(self._layer)
        self._given = [self._tagged(colouring) for colouring in given]
        offered = [colouring["colour_name"] or "colour" for colouring in given[:-1]]
        offered.append((given[-1]["colour_name"] or "label") if given[-1] else "nothing")
        self._map |= {"choices": offered + rows.columns, "labels_choice": len(given) - 1}
        self._recolour(choice)
        self.answers = {"describe": rows.describe, "select": self._select, "colour": self._recolour}

    @property
    def selected_rows(self) -> np.ndarray:
        numbers = self._map["row_numbers"]
        return self.selected if numbers is None else numbers[self.selected]

    def state(self) -> Data:
        return {"selected": self.selected, "choice": self._map["choice"]}

    def data(self, offline: bool = False) -> Data:
        if not offline:
            return super().data()
        count, choices = self._layer["at"].shape[1], self._map["choices"]
        carried = range(min(len(choices), len(self._given) + MAX_CELLS_OFFLINE // count))
        extra = {"colourings": {k: self._colouring(k) for k in {*carried, self._map["choice"]}}}
        limits = []
        if len(carried) < len(choices):
            kept = len(carried) - len(self._given)
            limits.append(f"Only the first {kept:,} columns can colour this copy.")
        if MAX_ROWS_SENT < count <= MAX_ROWS_OFFLINE:
            extra["rows"] = self._rows.describe(np.arange(count))
        elif count > MAX_ROWS_OFFLINE and self._rows.describe([0]):
            limits.append(
                f"With over {MAX_ROWS_OFFLINE:,} rows, this copy has no images, values or true "
                "neighbours. The notebook has them."
            )
        note = "\n".join(filter(None, [self.note, *limits]))
        return super().data() | {"map": self._map | extra, "note": note}

    def _select(self, chosen: list[int]) -> None:
        self.selected = np.array(chosen, int)

    def _tagged(self, colouring: Colouring) -> Colouring:
        return with_tags(self._plain["at"][-1], colouring) if self._class_names else colouring

    def _colouring(self, choice: int) -> Colouring:
        place = choice - len(self._given)
        if place < 0:
            return over_labels(self._given[choice], self._given[-1])
        column, name = self._rows.column(place), self._rows.columns[place]
        return over_labels(self._tagged(by_colour(column, len(column), name)), self._given[-1])

    def _recolour(self, choice: int) -> Colouring:
        """The scene changes in place: a saved figure follows, and no frame is sent again."""
        colouring = self._colouring(choice)
        self._layer.clear()
        self._layer |= self._plain | colouring
        self._map["choice"] = choice
        return colouring


def _frames(given: Any) -> tuple[Run | None, np.ndarray]:
    """The run, if it is one, and its maps: shape (frames, n, d)."""
    run = _thinned(given) if isinstance(given, Run) else None
    path = as_points(given)[None] if run is None else as_points(run.path, ndim=3)
    if path.shape[1] > MAX_POINTS:
        raise ValueError(
            f"A view holds {MAX_POINTS:,} points, not {path.shape[1]:,}. Show a random sample."
        )
    return run, path


def _thinned(run: Run) -> Run:
    frames = min(len(run.steps), max(2, MAX_NUMBERS // max(run.position.size, 1)))
    keep = np.linspace(0, len(run.steps) - 1, frames).round().astype(int)
    arrays = {k: v[keep] for k, v in vars(run).items() if isinstance(v, np.ndarray)}
    return replace(run, **arrays)  # type: ignore[arg-type]


def _whole_numbers(row_numbers: Any, count: int) -> np.ndarray:
    numbers = np.array(one_per_row(row_numbers, count, "row number").tolist())
    if numbers.dtype.kind not in "iu":
        raise ValueError("row_numbers must be whole numbers. Give any other text as names=.")
    return numbers


def _place(name: str, columns: list[str]) -> int:
    if name not in columns:
        raise ValueError(
            f"The table has no column {name!r} to colour by. Its first are {columns[:10]}. "
            "Name a column of values= or X=, or give a number for each point."
        )
    return columns.index(name)


def _decoded_grid(decode: Callable, Z: np.ndarray) -> Data:
    """Decode a fine grid once, so that moving over it needs no kernel."""
    if Z.shape[1] != 2:
        raise ValueError("decode needs a 2-D map. Leave it out for a 3-D one.")
    pixels = as_images(decode(Z[:1]))[0].size
    side = int(np.clip(np.sqrt(DECODED_PIXELS / pixels), *DECODED_SIDE))
    # Half of the grid's lines are evenly spaced, and half go where the points crowd.
    even = np.linspace(bounds(Z)[::2], bounds(Z)[1::2], max(len(Z), side))
    grid = np.quantile(np.vstack([Z, even]), np.linspace(0, 1, side), axis=0).T
    across, up = np.meshgrid(*grid)
    images = as_images(decode(np.column_stack([across.ravel(), up.ravel()])))
    # A decoder overshoots far from the data. Such pixels should not wash out the rest.
    low, high = np.median(images.min(axis=(1, 2))), np.median(images.max(axis=(1, 2)))
    return {"grid": grid, "images": greys(images, low, high)}
