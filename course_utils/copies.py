"""A student's own copy of a lesson: making it, seeing how far it has got, and updating it."""

import copy
import hashlib
import json
import re
from collections.abc import Collection

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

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

    A cell added just under an exercise stays under it. Any other may define a helper, so it goes
    just above the exercise that came next.
    """
    notebook = fresh_copy(lesson)
    stubs = {name: cell for cell in notebook.cells if (name := exercise_name(cell))}
    theirs = _students_own(old, stubs)
    groups = {name: [stub] for name, stub in stubs.items()}
    waiting, just_above = _imports_for(theirs, old, notebook), None
    for cell in old.cells:
        is_theirs = any(cell is own for own in theirs)
        carried = [_for_carrying(cell)] if is_theirs else []
        if (name := exercise_name(cell)) in groups:
            group = groups[name]
            if is_theirs and stubs[name] in group:  # their attempt takes the place of the stub
                group.remove(stubs[name])
            groups[name] = [*waiting, *group, *carried]
            waiting, just_above = [], name
        elif is_theirs and just_above:
            groups[just_above] += carried
        else:
            waiting, just_above = waiting + carried, None

    placed = (groups.get(exercise_name(cell) or "", [cell]) for cell in notebook.cells)
    notebook.cells = [cell for group in placed for cell in group] + waiting
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"mine-{number}")
    return notebook


def _students_own(notebook: NotebookNode, stubs: dict[str, NotebookNode]) -> list[NotebookNode]:
    """The cells that the student added, or wrote an answer in. Half an answer counts."""
    # The build numbers the course's cells. An editor gives a new cell a random name, and some
    # editors rename them all.
    numbered = [bool(re.fullmatch(r"cell-\d+", cell.get("id", ""))) for cell in notebook.cells]
    own = []
    for cell, is_numbered in zip(notebook.cells, numbered, strict=True):
        stub = stubs.get(exercise_name(cell) or "")
        is_added = any(numbered) and not is_numbered
        if is_added or _is_answered(cell) or (stub and _workings(cell) - _workings(stub)):
            own.append(cell)
    return own


def _workings(cell: NotebookNode) -> set[str]:
    """An exercise's lines, less those that the course rewords: its docstring, check and gap."""
    lines = re.sub(r'(?s)""".*?"""', "", cell.source).splitlines()
    reworded = re.compile(r"check\(|# stuck\?|my_answer = \.\.\.|$")
    return {line.strip() for line in lines if not reworded.match(line.strip())}


def _imports_for(theirs: list, old: NotebookNode, new: NotebookNode) -> list[NotebookNode]:
    """A cell of the imports that their code needs, if they stood in one of the course's cells."""

    def imports(cells: list[NotebookNode]) -> set[str]:
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        return set(re.findall(r"^(?:import|from) (?!course_utils)[\w., ]+$", code, re.MULTILINE))

    words = set(re.findall(r"\w+", " ".join(cell.source for cell in theirs)))
    lost = imports(old.cells) - imports(new.cells) - imports(theirs)
    needed = [
        line for line in sorted(lost) if words & set(re.findall(r"\w+", line.split("import")[1]))
    ]
    return [_for_carrying(new_code_cell("\n".join(needed)))] if needed else []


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
