"""What can be handed in, and which of those a notebook is."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import nbformat
from nbformat import NotebookNode
from problem_sets.sources import SETS, module_of, student_cells

from course_utils.exercises.kinds import Code, Exercise
from course_utils.files import NOTEBOOKS


@dataclass
class Assignment:
    name: str  # its file's name, such as "01_linear_regression"
    module: str  # where its EXERCISES are
    cells: list[NotebookNode]  # as the student was given them

    @property
    def exercises(self) -> dict[str, Exercise]:
        return import_module(self.module).EXERCISES

    @property
    def functions(self) -> dict[str, Code]:
        return {name: found for name, found in self.exercises.items() if isinstance(found, Code)}


@cache
def assignments() -> list[Assignment]:
    lessons = [
        Assignment(
            file.stem,
            f"course_utils.exercises.lesson{file.stem.partition('_')[0]}",
            nbformat.read(file, 4).cells,
        )
        for file in sorted(NOTEBOOKS.glob("[0-9][0-9]*_*.ipynb"))
    ]
    return lessons + [Assignment(file.stem, module_of(file), student_cells(file)) for file in SETS]


def recognise(cells: list[NotebookNode]) -> Assignment | None:
    """The assignment that shares the most names with this notebook, if one stands out."""
    theirs = _landmarks(cells)
    shared = [len(theirs & _landmarks(assignment.cells)) for assignment in assignments()]
    best = max(shared)
    return assignments()[shared.index(best)] if best and shared.count(best) == 1 else None


def _landmarks(cells: list[NotebookNode]) -> set[str]:
    """Names of exercises and of stubs, and the title. File names and metadata get changed."""
    pattern = re.compile(r"""(?<=["'])\w{2,4}-[a-z][\w-]*(?=["'])|(?<=def )my_\w+|\A# .*""")
    return {mark for cell in cells for mark in pattern.findall(cell.source)}
