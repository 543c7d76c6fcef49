"""A notebook's code as separate statements, so that a broken one takes no other with it."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass
from textwrap import dedent

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from course_utils.exercises.outside import globals_read

# These magics only time or hush the Python that follows them.
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*|^%time +", re.MULTILINE)
# A line at the margin begins a statement, unless it plainly carries on the last.
NEW_STATEMENT = re.compile(r"^(?=[^\s#)\]}])(?!else\b|elif\b|except\b|finally\b)", re.MULTILINE)
CANNOT_PARSE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(eq=False)
class Statement:
    source: str
    node: ast.stmt | None  # None if it has a syntax error
    cell: int  # its cell's place in the notebook
    run: int  # when its cell was last run, or 0
    gives: set[str]  # the names that it sets or changes
    needs: set[str]


def statements(cells: list[NotebookNode]) -> list[Statement]:
    found = []
    for place, cell in enumerate(cells):
        if cell.cell_type == "code":
            with warnings.catch_warnings(action="ignore"):  # about the student's own code
                for source, node in _split(WRAPPING_MAGIC.sub("", cell.source)):
                    gives, needs = _names(source, node)
                    run = cell.get("execution_count") or 0
                    found.append(Statement(source, node, place, run, gives, needs))
    return found


def _split(code: str) -> list[tuple[str, ast.stmt | None]]:
    try:
        return _parsed(code)
    except CANNOT_PARSE:
        pieces: list[tuple[str, ast.stmt | None]] = []
        for piece in NEW_STATEMENT.split(dedent(code)):
            try:
                pieces += _parsed(piece)
            except CANNOT_PARSE:
                pieces.append((piece, None))
        return pieces


def _parsed(code: str) -> list[tuple[str, ast.stmt | None]]:
    python = TransformerManager().transform_cell(code)  # magics become ordinary calls
    lines, found = python.split("\n"), list[tuple[str, ast.stmt | None]]()
    for node in ast.parse(python).body:
        symtable.symtable(ast.unparse(node), "cell", "exec")  # some errors show only here
        has_own_lines = isinstance(node, ast.FunctionDef) and not node.decorator_list
        as_typed = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        found.append((as_typed if has_own_lines else ast.unparse(node), node))
    return found


def _names(source: str, node: ast.stmt | None) -> tuple[set[str], set[str]]:
    if node is None:
        return set(re.findall(r"\A(?:def )?\s*(\w+)(?=\s*[(=:])", source)), set()
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return {"*"}, set()
    table = symtable.symtable(source, "cell", "exec")
    gives = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        for part in ast.walk(node):  # as in table[0] = 1
            if isinstance(part, ast.Subscript | ast.Attribute) and isinstance(part.ctx, ast.Store):
                gives |= set(re.findall(r"\A\w+", ast.unparse(part)))
    return gives, globals_read(table)


def last_run(attempts: list[Statement]) -> Statement:
    """The one that was run last, if the notebook says, and otherwise the lowest on the page."""
    if all(attempt.run for attempt in attempts):
        return max(attempts[::-1], key=lambda attempt: attempt.run)
    return max(attempts[::-1], key=lambda attempt: attempt.cell)


def parse(code: str) -> list[Statement]:
    """The statements of a piece of code that is in no notebook."""
    return statements([NotebookNode(cell_type="code", source=code)])
