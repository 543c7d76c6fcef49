"""Find a student's answers by their names in the code, as a person would. Nothing is run here."""

import ast
import re
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode

from course_utils.copies import exercise_name
from marking.assignments import Assignment
from marking.statements import Statement, last_run, parse, statements


class Answers:
    def __init__(self, cells: list[NotebookNode], assignment: Assignment) -> None:
        self.cells, self.assignment = cells, assignment
        given = statements(assignment.cells)
        stubs = {_essence(stub) for stub in given if stub.source.startswith("def my_")}
        # A second, untouched copy of a stub does not undo an answer.
        self.statements = [s for s in statements(cells) if _essence(s) not in stubs]

    def letter(self, name: str) -> Any:
        """The answer to a choice, or None. Every choice calls it my_answer, so its check tells."""
        attempts = {}
        for statement, given in (self._checks(name) or self._under_the_question(name)).items():
            if isinstance(given, ast.Name):
                given = self._value_at(statement, given.id)
            letter = given.value if isinstance(given, ast.Constant) else "not a letter in quotes"
            if letter is not ...:
                attempts[statement] = letter
        return attempts[last_run(list(attempts))] if attempts else None

    def function(self, name: str) -> Statement | None:
        """A statement, `answer = ...`, that stands where the student's last attempt does."""
        stub = self.assignment.functions[name].stub
        attempts = {s: stub for s in self.statements if stub in s.gives}
        for check, given in self._checks(name).items():
            if ast.unparse(given) != stub:  # under a name of their own, or as a lambda
                attempts[check] = ast.unparse(given)
        if not attempts:
            return None
        last = last_run(list(attempts))
        return replace(parse(f"answer = {attempts[last]}")[0], cell=last.cell)

    def written(self) -> list[tuple[str, str]]:
        """What the student typed in text cells, each piece with the heading above it."""
        cells = self.assignment.cells
        given = {line.strip() for cell in cells for line in cell.source.splitlines()} - {""}
        pieces: list[tuple[str, list[str]]] = [("", [])]
        for cell in (cell for cell in self.cells if cell.cell_type != "code"):
            for line in [*cell.source.splitlines(), ""]:
                if line.strip() not in given:
                    pieces[-1][1].append(line)
                elif line.startswith("#"):
                    pieces.append((line.lstrip("# "), []))
        texts = [(heading, "\n".join(lines).strip()) for heading, lines in pieces]
        return [(heading, re.sub(r"\n{3,}", "\n\n", text)) for heading, text in texts if text]

    def _checks(self, name: str) -> dict[Statement, ast.expr]:
        """Each check of this exercise, and what it is given."""
        found = {}
        for statement in self.statements:
            match statement.node:
                case ast.Expr(ast.Call(ast.Name(called), [ast.Constant(first), given])):
                    if called.startswith("check") and first == name:
                        found[statement] = given
        return found

    def _under_the_question(self, name: str) -> dict[Statement, ast.expr]:
        """With its check deleted, a choice is known by the cell above it."""
        given = self.assignment.cells
        question = given[list(map(exercise_name, given)).index(name) - 1].source.strip()
        return {
            statement: ast.Name("my_answer")
            for statement in self.statements
            if "my_answer" in statement.gives
            and self.cells[statement.cell - 1].source.strip() == question
        }

    def _value_at(self, statement: Statement, name: str) -> ast.expr:
        """What the name was last set to, at or above this statement."""
        for above in self.statements[self.statements.index(statement) :: -1]:
            if name in above.gives:
                return getattr(above.node, "value", ast.Name(name))
        return ast.Constant(...)


def _essence(statement: Statement) -> str:
    """A statement, whatever its spacing, comments and docstring."""
    if statement.node is None:
        return statement.source
    return re.sub(r'(?s)\s*""".*?"""', "", ast.unparse(statement.node))
