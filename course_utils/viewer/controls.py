"""`explore`: controls that call a function again and show its result in one place."""

from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from inspect import Parameter, signature
from io import StringIO
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from course_utils.figures.output import exploring
from course_utils.run import Diverged
from course_utils.viewer.layers import scene
from course_utils.viewer.presets import presets
from course_utils.viewer.screen import show
from course_utils.viewer.view import View


def explore(function: Callable, /, **controls: Any) -> "Explorer":
    """Show `function(**values)`, and show it afresh whenever a control changes.

    function: returns a view, or draws one Matplotlib figure. What it prints goes beneath.
    controls: ipywidgets, or what `interact` takes: (low, high, step), a list, True or False.
    """
    return Explorer(function, controls)


class Explorer:
    """`controls` holds the widgets by name, and `view` is what the function last gave."""

    def __init__(self, function: Callable, controls: dict[str, Any]) -> None:
        self.function = function
        self.screens: list[Any] = []
        self.controls = {name: _widget(function, name, given) for name, given in controls.items()}
        self.view = self._view_at(self._values())
        # A browser sends a control's next value only once the kernel has dealt with the last, and
        # skips those between. So working right here, and not in the background, queues no backlog.
        for control in self.controls.values():
            control.observe(self._update, "value")

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _view_at(self, values: dict[str, Any]) -> View:
        open_before = set(plt.get_fignums())
        token = exploring.set(True)
        try:
            with redirect_stdout(printed := StringIO()), plt.ioff():
                result = self.function(**values)
            view = _as_view(result, drew=bool(set(plt.get_fignums()) - open_before))
        except Diverged as error:
            view = View(scene(error.run, [], title=error))
        finally:
            exploring.reset(token)
            for number in set(plt.get_fignums()) - open_before:
                plt.close(number)
        # A progress bar wipes itself with a carriage return.
        lines = [line.rpartition("\r")[2] for line in printed.getvalue().split("\n")]
        view.note = "\n".join(lines).strip("\n") or view.note
        return view

    def _update(self, _change: Any) -> None:
        try:
            self.view = self._view_at(self._values())
        except Exception as error:  # the old picture must not pass for the new setting's
            self.view = View(Figure(figsize=(7, 0.1)))
            self.view.note = f"{type(error).__name__}: {error}"
            raise
        finally:
            for screen in filter(None, self.screens):
                screen.show(self.view)

    def _ipython_display_(self) -> None:
        controls = list(self.controls.values())
        settings = ", ".join(f"{c.description}: {_setting(c)}" for c in controls)
        row = ipywidgets.Box(controls, layout={"flex_flow": "row wrap"})
        for_a_page = partial(presets, self.controls, self._view_at)
        self.screens.append(show(self.view, row, settings, for_a_page))


def _widget(function: Callable, name: str, given: Any) -> Any:
    default = getattr(signature(function).parameters.get(name), "default", Parameter.empty)
    widget = ipywidgets.interactive.widget_from_abbrev(given, default)
    if not isinstance(widget, ipywidgets.ValueWidget) or not hasattr(widget, "description"):
        raise TypeError(f"{name} must be a control, (low, high, step), a list, True or False.")
    widget.description = widget.description or name.replace("_", " ")
    widget.style.description_width = "initial"
    widget.layout.margin = "2px 24px 2px 0"
    if "Slider" in type(widget).__name__:
        widget.layout.width = widget.layout.width or "380px"
    return widget


def _setting(control: Any) -> str:
    value = getattr(control, "label", control.value)
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _as_view(result: Any, drew: bool) -> View:
    if isinstance(result, View):
        return result
    if isinstance(result, Figure) or drew:
        return View(result if isinstance(result, Figure) else plt.gcf())
    raise TypeError("The function must return a view, or draw a figure without calling plt.show().")
