"""Fill in a lesson's exercises."""

import ast
import re
import textwrap

from nbformat import NotebookNode

from course_utils.copies import tags
from course_utils.exercises import find


def is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in tags(cell)


def solved(source: str) -> str:
    """An exercise cell with the explanation and the answer in place of its stub."""
    stubs = [node for node in ast.parse(source).body if re.match("(def )?my_", ast.unparse(node))]
    names = re.findall(r'^check\(\s*"([^"]+)"', source, re.MULTILINE)
    if len(stubs) != 1 or len(names) != 1:
        raise ValueError(f"An exercise cell needs one my_... stub and one check:\n{source}")
    exercise, stub, lines = find(names[0]), stubs[0], source.splitlines()
    why = [f"# {line}" for line in textwrap.wrap(exercise.explanation, 88)]
    lines[stub.lineno - 1 : stub.end_lineno] = [*why, exercise.source()]
    return re.sub(r"\s*# stuck\?.*", "", "\n".join(lines))


def fill_in(notebook: NotebookNode) -> None:
    for cell in filter(is_exercise, notebook.cells):
        cell.source = solved(cell.source)
