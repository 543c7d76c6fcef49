"""An `explore` for a page with no kernel: its views, made beforehand at a bounded set of values."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import ipywidgets
import numpy as np

from course_utils.viewer.layers import Data
from course_utils.viewer.packing import pack
from course_utils.viewer.view import View

MOST_SETTINGS = 150
MOST_BYTES = 3_000_000  # of one explore on the page, as far as thinning its ranges can see to it
SMALL_RUN = 1_000  # numbers: with many views to carry, even a short run is sent in 16 bits
LONG_ARRAY = re.compile(r'(?<="base64": )"[^"]{40,}"')


@dataclass
class Dial:
    """The values of one control that the page offers."""

    name: str
    kind: str  # "slider", "list" or "tick"
    values: list
    labels: list[str]
    opening: int
    is_range: bool = False  # a range of numbers, and not values that the author listed

    def thinned(self, count: int) -> list[int]:
        """Evenly spaced places among the values, with both ends and the opening one."""
        places = np.linspace(0, len(self.values) - 1, count).round().astype(int)
        if count > 2 and self.opening not in places:
            places[1 + np.abs(places[1:-1] - self.opening).argmin()] = self.opening
        return sorted({*places.tolist(), self.opening})


def presets(controls: dict[str, Any], view_at: Callable[[dict[str, Any]], View]) -> Data:
    """What `js/presets.js` needs. The scenes are in order, with the last control moving fastest."""
    dials = {name: _dial(control) for name, control in controls.items()}
    scenes: dict[tuple[int, ...], str] = {}
    arrays: dict[str, int] = {}  # most of a scene is the same at every setting, and is sent once

    def add(places: tuple[int, ...]) -> int:
        """Make the scene at these places, and return the bytes that it adds."""
        if places in scenes:
            return 0
        values = {name: dials[name].values[k] for name, k in zip(dials, places, strict=True)}
        text, known = pack(view_at(values).data(offline=True), SMALL_RUN), len(arrays)
        scenes[places] = LONG_ARRAY.sub(lambda m: str(arrays.setdefault(m[0], len(arrays))), text)
        return len(scenes[places]) + sum(map(len, list(arrays)[known:]))

    opening = tuple(dial.opening for dial in dials.values())
    add(opening)
    # What one more setting costs is found by trying the corners, which every choice includes.
    corners = [(0,) * len(dials), tuple(len(dial.values) - 1 for dial in dials.values())]
    affordable = MOST_BYTES // max(1, *map(add, corners))
    chosen = _choose(list(dials.values()), affordable)
    for places in product(*chosen):
        add(places)
    offered = [
        {
            "name": dial.name,
            "kind": dial.kind,
            "labels": [dial.labels[k] for k in places],
            "opening": places.index(dial.opening),
        }
        for dial, places in zip(dials.values(), chosen, strict=True)
    ]
    in_order = [scenes[places] for places in product(*chosen)]
    return {"controls": offered, "scenes": in_order, "arrays": list(arrays)}


def _choose(dials: list[Dial], affordable: int) -> list[list[int]]:
    """Thin the longest range until the settings are few enough. Lists are thinned last."""
    counts = [min(len(dial.values), MOST_SETTINGS) for dial in dials]
    ranges = [k for k, dial in enumerate(dials) if dial.is_range]
    for places, most in [
        (ranges, min(affordable, MOST_SETTINGS)),
        (range(len(dials)), MOST_SETTINGS),
    ]:
        while math.prod(counts) > most and (long := [k for k in places if counts[k] > 3]):
            counts[max(long, key=counts.__getitem__)] -= 1
    return [dial.thinned(count) for dial, count in zip(dials, counts, strict=True)]


def _dial(control: Any) -> Dial:
    name = control.description
    if isinstance(control.value, bool) and not hasattr(control, "options"):
        return Dial(name, "tick", [False, True], ["", ""], int(control.value))
    if hasattr(control, "options") and isinstance(control.index, int):
        options = control.options.items() if isinstance(control.options, dict) else control.options
        pairs = [
            pair if isinstance(pair, tuple) and len(pair) == 2 else (pair, pair) for pair in options
        ]
        kind = "slider" if isinstance(control, ipywidgets.SelectionSlider) else "list"
        labels, values = zip(*pairs, strict=True)
        return Dial(name, kind, list(values), list(map(str, labels)), control.index)
    if hasattr(control, "min") and isinstance(control.value, int | float):
        numbers = _stops(control)
        shown = [f"{n:g}" for n in numbers]
        return Dial(name, "slider", numbers, shown, numbers.index(control.value), is_range=True)
    return Dial(name, "list", [control.value], [str(control.value)], 0)  # such as a box to type in


def _stops(slider: Any) -> list:
    """The numbers at which a slider can rest."""
    steps = round((slider.max - slider.min) / (slider.step or 1))
    some = np.linspace(0, steps, min(steps, 100 * MOST_SETTINGS) + 1).round()
    places = np.minimum(slider.min + some * (slider.step or 1), slider.max)
    numbers = slider.base**places if hasattr(slider, "base") else places
    kind = type(slider.value)
    others = {kind(f"{n:.10g}") if kind is float else int(n) for n in numbers}
    return sorted({n for n in others if not math.isclose(n, slider.value)} | {slider.value})
