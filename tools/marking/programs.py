"""Cut from a notebook the few statements that one answer needs, and no others."""

import ast
import builtins

from course_utils.exercises.kinds import Code
from marking.statements import Statement, last_run, parse

# What every lesson has to hand, in case the cell that made it was deleted.
USUAL = {
    "np": "import numpy as np",
    "tf": "from course_utils import load_tensorflow; tf = load_tensorflow()",
}
WITHHELD = """\
def {name}(*arguments):
    raise RuntimeError("{name} is the course's own answer, and earns no mark")"""


class Program:
    """`sources` are statements to run in order, after which `answer` is the student's function.

    earlier: the exercises before this one. Their solutions may be called, as in the lesson.
    unreliable: those that the student got wrong. The course's take their place, so that one slip
        costs one mark.
    """

    def __init__(
        self,
        answer: Statement,
        notebook: list[Statement],
        earlier: dict[str, Code],
        unreliable: set[str],
    ) -> None:
        self.notebook, self.earlier = notebook, earlier
        self.substitutes = {code.stub: code for name, code in earlier.items() if name in unreliable}
        self.sources: list[str] = []
        self.added: set[Statement] = set()
        self._add(answer)

    def _add(self, statement: Statement) -> None:
        if statement in self.added:
            return
        self.added.add(statement)
        if borrowed := self._solutions_fetched_by(statement):
            for name, exercise in borrowed.items():
                self._add_solution(name, exercise)
            return
        for name in sorted(statement.needs):
            if name in self.substitutes:
                self._add_solution(name, self.substitutes[name])
            elif setters := self._setters(name, statement):
                for setter in setters:
                    self._add(setter)
            elif name in USUAL:
                self.sources.append(USUAL[name])
        self.sources.append(statement.source)

    def _add_solution(self, name: str, exercise: Code | None) -> None:
        if exercise is None:
            self.sources.append(WITHHELD.format(name=name))
            return
        source = exercise.source().replace(exercise.stub, name, 1)
        self.sources += [USUAL[need] for need in parse(source)[0].needs if need in USUAL]
        self.sources.append(source)

    def _setters(self, name: str, user: Statement) -> list[Statement]:
        """The statements, all from one cell, that gave a name the value that `user` means."""
        setting = [s for s in self.notebook if name in s.gives and s is not user]
        if not setting and name not in USUAL and not hasattr(builtins, name):
            return [s for s in self.notebook if "*" in s.gives]  # from math import *
        if not setting:
            return []
        above = [s for s in setting if s.cell <= user.cell]
        if setting[-1].source.startswith("def ") and not any(s.cell == user.cell for s in setting):
            chosen = last_run(setting)  # a helper may have been mended further down
        else:
            chosen = above[-1] if above else setting[0]
        return [s for s in setting if s.cell == chosen.cell]

    def _solutions_fetched_by(self, statement: Statement) -> dict[str, Code | None]:
        """{name: exercise} for a `use` or an import of solutions. Only earlier ones are given."""
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("use"), [ast.Constant(exercise)])):
                return {name: self.earlier.get(str(exercise))}
            case ast.ImportFrom(str(module), aliases) if "exercises.lesson" in module:
                by_name = {code.solve.__name__: code for code in self.earlier.values()}
                return {a.asname or a.name: by_name.get(a.name) for a in aliases if a.name != "*"}
        return {}
