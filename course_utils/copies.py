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
    found = re.search(r"""^check\(\s*["']([^"']+)""", cell.source, re.MULTILINE)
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
    for cell in copy.deepcopy(old.cells):
        name = exercise_name(cell)
        if name or _was_added(cell):
            waiting.append(cell)
        if name in asked:
            carried.setdefault(name, []).extend(waiting)
            waiting = []

    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        name = exercise_name(cell)
        theirs = [old for old in carried.get(name, []) if _was_added(old) or _is_attempted(old)]
        # Their own version of the exercise's cell takes its place. An untouched stub does not.
        has_stub = any(exercise_name(old) == name and _stubs(old) for old in theirs)
        cells += theirs if has_stub else [*theirs, cell]
    notebook.cells = cells + [cell for cell in waiting if _was_added(cell) or _is_attempted(cell)]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"{'added' if _was_added(cell) else 'cell'}-{number}"
        if cell.cell_type == "code" and not exercise_name(cell):
            cell.outputs, cell.execution_count = [], None
    return notebook


def _was_added(cell: NotebookNode) -> bool:
    """The build numbers the course's cells. An editor gives a new cell a random name."""
    return not re.fullmatch(r"cell-\d+", cell.get("id", ""))


def _verdict(cell: NotebookNode) -> str | None:
    printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
    verdicts = re.findall(r"^(Correct|Not yet)\.", printed, re.MULTILINE)
    return verdicts[-1] if verdicts else None


def _stubs(cell: NotebookNode) -> list[str]:
    return re.findall(r"^(?:def )?(my_\w+)", cell.source, re.MULTILINE)


def _is_answered(cell: NotebookNode) -> bool:
    """Is this an exercise whose `...` has gone?"""
    gap = re.search(r"(return|=)\s*\.\.\.", cell.source)
    return bool(exercise_name(cell)) and not gap


def _is_attempted(cell: NotebookNode) -> bool:
    """Does an exercise's cell hold more than its stub? Half an answer is worth keeping too."""
    try:
        tree = ast.parse(cell.source)
    except SyntaxError:
        return True
    sums = (ast.BinOp, ast.For, ast.While, ast.Subscript)
    calls = sum(isinstance(node, ast.Call) for node in ast.walk(tree))
    has_code = calls > 1 or any(isinstance(node, sums) for node in ast.walk(tree))
    return has_code or _is_answered(cell)
