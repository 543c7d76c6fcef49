"""Imports point down the package's layers, and the heavy libraries load only when needed."""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import course_utils

PACKAGE = Path(course_utils.__file__).parent
# A part may import its own layer and those below. The floor is run, numerics and all the rest.
LAYERS = [
    {"cli", "copies"},
    {"exercises"},
    {"viewer", "plots", "figures", "tables"},
    {"quality"},
    {"methods"},
    {"loops"},
]
DEPTH = defaultdict(lambda: len(LAYERS))
DEPTH.update({part: depth for depth, layer in enumerate(LAYERS) for part in layer})
MODULES = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]


def parts_imported(path):
    """Late imports inside functions count, and so do names taken from the top of the package."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        assert not getattr(node, "level", 0), f"{path} has a relative import"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            package, *names = (prefix + alias.name).split(".")
            if package == "course_utils" and names:
                yield course_utils._HOME.get(names[0], names[0]).split(".")[0]


def test_imports_point_down():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {part}"
        for path in MODULES
        for part in parts_imported(path)
        if DEPTH[part] < DEPTH[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []
    assert "loops" in set(parts_imported(PACKAGE / "methods" / "mds.py"))


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import course_utils", "tensorflow numba sklearn matplotlib"),
        ("from course_utils import descend, Run", "tensorflow numba sklearn"),
        (
            "from course_utils import score_map as s; s(*[[[0], [1], [3], [7]]] * 2)",
            "tensorflow numba",
        ),
        ("from course_utils import MDS, TSNE", "tensorflow"),
    ],
)
def test_heavy_libraries_wait_until_needed(code, absent):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.check_output(command, text=True).split()
    assert "course_utils" in loaded and not set(absent.split()) & set(loaded)
