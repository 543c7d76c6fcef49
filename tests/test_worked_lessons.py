"""Each lesson with its exercises done: it must run on the student's code, whatever its style."""

import ast
import re
from pathlib import Path

import pytest
from build import SOURCES, execute, from_source
from controls import MOVE_CONTROLS
from editions.solutions import is_exercise, solved
from lessons import code_exercises_of, exercises_of
from nbformat.v4 import new_code_cell

from course_utils.copies import exercise_name, tags, without
from course_utils.exercises import find
from course_utils.exercises.kinds import Code

pytestmark = pytest.mark.slow
every_lesson = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)

COUNT_CALLS = f"""
import sys
sys.path.append({str(Path(__file__).parent)!r})
_calls = set()

def _counted(function):
    def counted(*arguments):
        _calls.add((function.__name__, len(In) - 1))
        return function(*arguments)
    return counted
"""
SEED = re.compile(r"(random_state=|default_rng\(|SEED = |seed\()(\d+)")


def work(notebook, folder, answer):
    """Run the lesson with `answer(cell)` as each exercise. Return its text, and who was called."""
    for cell in filter(is_exercise, notebook.cells):
        cell.source = answer(cell)
        if isinstance(find(exercise_name(cell)), Code):
            cell.source = re.sub(r"(?m)^(check\(.*?, )(my_\w+)", r"\1_counted(\2)", cell.source)
    notebook.cells = [new_code_cell(COUNT_CALLS), *notebook.cells, new_code_cell("print(_calls)")]
    *cells, last = [cell for cell in execute(notebook, folder).cells if cell.cell_type == "code"]
    by_count = {cell.execution_count: cell for cell in cells}
    calls = [(name, by_count[count]) for name, count in ast.literal_eval(last.outputs[0].text)]
    printed = "".join(output.get("text", "") for cell in cells for output in cell.outputs)
    return printed, [(name, cell) for name, cell in calls if not is_exercise(cell)]


def assert_all_right(source, printed):
    total = len(exercises_of(source))
    assert f"{total} of {total} right." in printed
    assert "Running on the course's" not in printed
    assert "fails on some of the lesson's data" not in printed, printed


@every_lesson
def test_a_students_copy_runs_on_their_answers_with_other_seeds(source, tmp_path):
    notebook = without(from_source(source))
    for cell in notebook.cells:
        cell.source = SEED.sub(lambda seed: f"{seed[1]}{int(seed[2]) + 3}", cell.source)
    printed, calls = work(notebook, tmp_path, lambda cell: solved(cell.source))
    assert_all_right(source, printed)
    assert "too slow" not in printed
    called = {name for name, _ in calls}
    assert called == set(re.findall(r"Running on your (\w+)\.", printed))
    assert len(called) >= 0.75 * len(code_exercises_of(source))
    assert any("finale" in tags(cell) for _, cell in calls)


def in_loops_and_lists(cell):
    name = exercise_name(cell)
    if not isinstance(exercise := find(name), Code):
        return solved(cell.source)
    lesson, stub = name.partition("-")[0], exercise.stub
    return f'from answers.lesson{lesson} import {stub}\ncheck("{name}", {stub})'


@every_lesson
def test_the_findings_and_controls_hold_on_answers_in_loops_and_lists(source, tmp_path):
    notebook = from_source(source)
    notebook.cells.append(new_code_cell(MOVE_CONTROLS))
    printed, calls = work(notebook, tmp_path, in_loops_and_lists)
    assert_all_right(source, printed)
    assert {name for name, _ in calls} == set(re.findall(r"Running on your (\w+)\.", printed))
