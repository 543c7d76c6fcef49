"""Helpers for Down to Two, a course on gradient descent and dimensionality reduction.

    data -> loss and gradient -> descend / train -> Run -> plot, viewer, score

Each name is imported on first use, so a lesson only waits for the libraries it needs. Editors and
mypy cannot follow that, so `__init__.pyi` lists the same names for them.
"""

from importlib import import_module
from typing import Any

_MODULES = ["datasets", "plots", "viewer"]
_NAMES = {
    "run": ["Run", "Diverged"],
    "loops.descent": ["descend"],
    "loops.training": ["train"],
    "loops.startup": ["load_tensorflow"],
    "methods.mds": ["MDS"],
    "methods.tsne": ["TSNE"],
    "methods.autoencoder": ["Autoencoder"],
    "methods.parametric": ["ParametricTSNE"],
    "quality.scores": ["score_map", "score_table", "persistence"],
    "quality.clusters": ["find_clusters"],
    "quality.groups": ["describe_group"],
    "tables": ["read_table"],
    "viewer": [
        "explore",
        "view_contours",
        "view_distances",
        "view_map",
        "view_regions",
        "view_regression",
        "view_scene",
    ],
    "exercises": ["check", "hint", "solution", "use", "watch", "progress"],
    "reporting": ["about"],
}
_HOME = {name: module for module, names in _NAMES.items() for name in names}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"course_utils.{name}")
    if name in _HOME:
        return getattr(import_module(f"course_utils.{_HOME[name]}"), name)
    raise AttributeError(f"course_utils has no {name!r}")


def __dir__() -> list[str]:
    return __all__ + _MODULES
