"""Read a set's text, in which every cell says what kind it is, and so who may see it."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

TEXT = Path(__file__).with_name("text")
SETS = sorted(TEXT.glob("set[0-9]_*.md"))
FOR_STUDENTS = {"text", "code", "exercise", "answer"}
FOR_INSTRUCTORS = {"scheme", "figure", "evidence"}
CODE = {"code", "exercise", "figure", "evidence"}
OPENING = re.compile(r"^<!-- *(\w+):? *(.*?) *-->$", re.MULTILINE)  # <!-- kind: description -->


def module_of(source: Path) -> str:
    """Where a set's EXERCISES are."""
    return f"problem_sets.{source.stem.partition('_')[0]}"


def kind_of(cell: NotebookNode) -> str:
    return cell.metadata.tags[0]


def read_cells(source: Path) -> list[NotebookNode]:
    _, *parts = OPENING.split(source.read_text("utf-8"))
    cells = []
    for kind, description, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if kind not in FOR_STUDENTS | FOR_INSTRUCTORS:
            raise ValueError(f"{source.name} has a cell of the unknown kind {kind!r}.")
        body = body.strip()
        if kind in CODE:
            cell = new_code_cell(body.removeprefix("```python").removesuffix("```").strip())
        else:
            cell = new_markdown_cell("*Your answer:*" if kind == "answer" else body)
        cell.metadata.tags = [kind]
        if kind == "figure":
            cell.metadata.description = description
        cells.append(cell)
    return cells


def student_cells(source: Path) -> list[NotebookNode]:
    """What a student is given. In place of each figure's code is a call that shows its picture."""
    cells, figures = [], 0
    for cell in read_cells(source):
        if kind_of(cell) == "figure":
            figures += 1
            call = f"show_figure({figures}, {cell.metadata.description!r})"
            cells.append(new_code_cell(call, metadata={"tags": ["figure"]}))
        elif kind_of(cell) in FOR_STUDENTS:
            cells.append(cell)
    return cells
