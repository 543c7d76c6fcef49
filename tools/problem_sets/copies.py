"""Make the two copies of a set. The instructor's is run, and lends the student's its figures."""

import base64
import json
import re
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from build import METADATA, execute
from editions.handout import package_files, unpacking_cell
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook, new_output

from course_utils.exercises.kinds import Code
from problem_sets.sources import kind_of, module_of, read_cells, student_cells

EXAMPLES = 3  # sets of arguments on which a student's copy tries each answer
WARNING = "**The instructor's copy, with solutions and mark schemes. Do not share it.**"


def exercises_of(source: Path) -> dict[str, Code]:
    return import_module(module_of(source)).EXERCISES


def form_of(exercise: Code) -> dict:
    """All that a student's copy knows of an exercise: a name, some arguments, and shapes."""
    examples = [
        ([np.asarray(part).tolist() for part in case], np.shape(exercise.solve(*case)))
        for case in exercise.cases(range(EXAMPLES))
    ]
    return {"stub": exercise.stub, "examples": examples}


def self_contained(cells: list[NotebookNode], extras: dict[str, bytes]) -> NotebookNode:
    """A notebook whose first cell carries the package, with no lesson's answers, and `extras`."""
    with TemporaryDirectory() as folder:
        for name, content in extras.items():
            Path(folder, name).write_bytes(content)
        files = package_files(lessons="") | {name: Path(folder, name) for name in extras}
        cells = [unpacking_cell(files), *cells]
    for place, cell in enumerate(cells):
        cell.id = f"cell-{place}"
    return new_notebook(cells=cells, metadata=METADATA)


def executed(notebook: NotebookNode) -> NotebookNode:
    with TemporaryDirectory() as folder:
        return execute(notebook, Path(folder))


def _helpers(source: Path) -> dict[str, bytes]:
    forms = {name: form_of(exercise) for name, exercise in exercises_of(source).items()}
    helpers = Path(__file__).with_name("set_helpers.py")
    return {helpers.name: helpers.read_bytes(), "forms.json": json.dumps(forms).encode()}


def solutions(source: Path) -> NotebookNode:
    """The instructor's copy, not yet run."""
    cells = [new_markdown_cell(WARNING, metadata={"tags": ["scheme"]})]
    for cell in read_cells(source):
        if kind_of(cell) == "exercise":
            check = cell.source.splitlines()[-1]
            exercise = exercises_of(source)[re.findall(r'"(.+)"', check)[0]]
            cell.source = f"{exercise.source()}\n\n\n{check}"
            notes = f"{exercise.explanation}\n\n*A hint to give:* {' '.join(exercise.hints)}"
            cells += [cell, new_markdown_cell(notes, metadata={"tags": ["scheme"]})]
        elif kind_of(cell) != "answer":
            cells.append(cell)
    return self_contained(cells, _helpers(source))


def handout(source: Path, solved: NotebookNode) -> NotebookNode:
    """The student's copy. `solved` has been run, and nothing is taken from it but its figures."""
    cells, extras = student_cells(source), _helpers(source)
    ours = [cell for cell in solved.cells[1:] if kind_of(cell) == "figure"]
    theirs = [cell for cell in cells if kind_of(cell) == "figure"]
    for number, (drawn, shown) in enumerate(zip(ours, theirs, strict=True), start=1):
        (picture,) = [out.data["image/png"] for out in drawn.outputs if "data" in out]
        extras[f"figure{number}.png"] = base64.b64decode(picture)
        alt = {"image/png": {"alt": drawn.metadata.description}}
        # Saved too, so that the figure is there before any cell has run.
        shown.outputs = [new_output("display_data", {"image/png": picture}, metadata=alt)]
    return self_contained(cells, extras)
