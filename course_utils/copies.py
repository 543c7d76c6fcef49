"""A student's own copy of a lesson: making it, seeing how far it has got, and updating it."""

import ast
import copy
import hashlib
import json
import re
from collections.abc import Collection

from nbformat import NotebookNode

STAMP = "down_to_two_version"  # in a copy's metadata, where editing and running leave it alone
NOT_FOR_COPIES = {"guard", "answer"}  # the course's own tests, and answers for those with no kernel


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def without(notebook: NotebookNode, unwanted: Collection[str] = NOT_FOR_COPIES) -> NotebookNode:
    """A copy of the notebook, less the cells that have any of these tags."""
    notebook = copy.deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if tags(cell).isdisjoint(unwanted)]
    return notebook


def exercise_name(cell: NotebookNode) -> str | None:
    """The exercise that a cell checks. It goes by the code, since editors can lose tags."""
    found = re.search(r"""\bcheck\(\s*["'](\d\d[^"']+)""", cell.source)
    return found[1] if found and cell.cell_type == "code" else None


def version(notebook: NotebookNode) -> str:
    """Which text a lesson started from. Outputs are no part of it."""
    text = json.dumps([cell.source for cell in without(notebook).cells])
    return notebook.metadata.get(STAMP) or hashlib.sha256(text.encode()).hexdigest()[:16]


def fresh_copy(lesson: NotebookNode) -> NotebookNode:
    """A lesson with nothing run yet: a saved picture of a view would not answer the mouse."""
    notebook = without(lesson)
    notebook.metadata[STAMP] = version(lesson)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def is_begun(notebook: NotebookNode) -> bool:
    """Has a cell been run, or an answer written?"""
    return any(cell.get("execution_count") or _is_answered(cell) for cell in notebook.cells)


def how_far(notebook: NotebookNode) -> str:
    """The exercises that were right when the notebook was saved. Nothing is run."""
    cells = [cell for cell in notebook.cells if exercise_name(cell)]
    names = {exercise_name(cell) for cell in cells}
    right = {exercise_name(cell) for cell in cells if _verdict(cell) == "Correct"}
    unchecked = {exercise_name(c) for c in cells if _is_answered(c) and not _verdict(c)} - right
    report = f"{len(right)} of {len(names)} exercises right"
    return f"{report}, and {len(unchecked)} written but not checked" if unchecked else report


def updated(old: NotebookNode, lesson: NotebookNode) -> NotebookNode:
    """A fresh copy of the lesson, with the old copy's answers and the cells that were added to it.

    An added cell may define a helper, so it goes just before the exercise that came after it.
    """
    notebook = fresh_copy(lesson)
    asked = {exercise_name(cell) for cell in notebook.cells} - {None}
    carried: dict[str | None, list[NotebookNode]] = {}
    waiting = []
    for cell, is_theirs in zip(old.cells, _students_own(old), strict=True):
        if is_theirs:
            waiting.append(_for_carrying(cell))
        if (name := exercise_name(cell)) in asked:
            carried.setdefault(name, []).extend(waiting)
            waiting = []

    cells = []
    for cell in notebook.cells:
        theirs = carried.get(exercise_name(cell), [])
        cells += theirs
        if not any(map(exercise_name, theirs)):  # their attempt takes the place of the stub
            cells.append(cell)
    notebook.cells = cells + waiting
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"mine-{number}")
    return notebook


def _students_own(notebook: NotebookNode) -> list[bool]:
    """For each cell: did the student add it, or write an answer in it?"""
    # The build numbers the course's cells. An editor gives a new cell a random name, and some
    # editors rename them all.
    numbered = [bool(re.fullmatch(r"cell-\d+", cell.get("id", ""))) for cell in notebook.cells]
    return [
        (any(numbered) and not is_numbered) or _is_attempted(cell)
        for cell, is_numbered in zip(notebook.cells, numbered, strict=True)
    ]


def _for_carrying(cell: NotebookNode) -> NotebookNode:
    """The cell without its old name. Of its output only printed text, the verdict, is kept."""
    cell = copy.deepcopy(cell)
    cell.pop("id", None)
    if cell.cell_type == "code":
        cell.outputs = [output for output in cell.outputs if output.output_type == "stream"]
        cell.execution_count = None
    return cell


def _verdict(cell: NotebookNode) -> str | None:
    printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
    verdicts = re.findall(r"^(Correct|Not yet)\.", printed, re.MULTILINE)
    return verdicts[-1] if verdicts else None


def _is_answered(cell: NotebookNode) -> bool:
    """Is this an exercise whose `...` has gone?"""
    is_exercise = exercise_name(cell) or re.search(
        r"^(def my_|my_answer)", cell.source, re.MULTILINE
    )
    has_gap = re.search(r"^[^#\n]*(return|=|,)\s*\.\.\.", cell.source, re.MULTILINE)
    return cell.cell_type == "code" and bool(is_exercise) and not has_gap


def _is_attempted(cell: NotebookNode) -> bool:
    """Does an exercise's cell hold more than its stub? Half an answer is worth keeping too."""
    if _is_answered(cell):
        return True
    if not exercise_name(cell):
        return False
    try:
        nodes = list(ast.walk(ast.parse(cell.source)))
    except SyntaxError:
        return True
    working = [node for node in nodes if isinstance(node, ast.Call | ast.BinOp | ast.While)]
    return len(working) > 1  # one call is the check
