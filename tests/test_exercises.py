"""Every exercise in every lesson: its stub, its solution and its named mistakes."""

import ast
import re

import numpy as np
import pytest
from build import SOURCES, from_source
from lessons import CODE, exercises_of

from course_utils import check, hint, load_tensorflow, solution, watch
from course_utils.copies import exercise_name, tags
from course_utils.exercises import find
from course_utils.exercises.judging import RIGHT, UNTRIED, WRONG, judge
from course_utils.exercises.kinds import Choice

LESSONS = {source: from_source(source).cells for source in SOURCES}
CELLS = {
    exercise_name(cell): cell.source
    for cells in LESSONS.values()
    for cell in cells
    if "exercise" in tags(cell)
}
every_lesson = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


def verdict(code, capsys):
    """What check prints when this code runs in a lesson."""
    exec(code, {"np": np, "tf": load_tensorflow() if "tf." in code else None, "check": check})
    return capsys.readouterr().out.strip()


@every_lesson
def test_lesson_asks_each_of_its_exercises_in_order(source):
    asked = [exercise_name(cell) for cell in LESSONS[source] if "exercise" in tags(cell)]
    assert asked == list(exercises_of(source))
    assert len(asked) >= (1 if source.stem == "00_start_here" else 4)


@every_lesson
def test_lesson_takes_its_functions_from_use_and_ends_on_progress(source):
    code = [cell for cell in LESSONS[source] if cell.cell_type == "code"]
    text = "\n".join(cell.source for cell in code)
    assert "course_utils.exercises.lesson" not in text
    assert code[-1].source == "progress()"
    # A student's answer may call these names, long after it was checked.
    for name in re.findall(r"^(\w+) = use\(", text, re.MULTILINE):
        assert len(re.findall(rf"^(def {name}\b|{name} =)", text, re.MULTILINE)) == 1, name


@every_lesson
def test_the_few_asserts_in_view_say_what_they_mean(source):
    code = [cell for cell in LESSONS[source] if cell.cell_type == "code"]
    in_view = ast.parse("\n".join(cell.source for cell in code if "guard" not in tags(cell)))
    asserts = [node for node in ast.walk(in_view) if isinstance(node, ast.Assert)]
    assert len(asserts) <= 5 and all(node.msg for node in asserts)
    for cell in code:
        assert "drawing" not in tags(cell) or cell.source.startswith("# @title Drawing")


def test_course_has_fifty_exercises():
    assert len(CELLS) >= 50


@pytest.mark.parametrize("name", CELLS)
def test_stub_is_untried(name, capsys):
    assert verdict(CELLS[name], capsys) == UNTRIED


@pytest.mark.parametrize("name", CELLS)
def test_solution_passes_when_pasted_over_the_stub(name, capsys):
    call = CELLS[name][CELLS[name].rindex("check(") :]
    assert verdict(f"{find(name).source()}\n{call}", capsys).startswith(RIGHT)
    solution(name)
    assert find(name).source() in capsys.readouterr().out
    hint(name)
    assert find(name).hints[0] in capsys.readouterr().out


@pytest.mark.parametrize("name", CELLS)
def test_each_mistake_gets_its_own_message(name):
    exercise = find(name)
    if isinstance(exercise, Choice):
        wrong = {
            why: letter for letter, why in exercise.reasons.items() if letter != exercise.right
        }
    else:
        wrong = exercise.mistakes
    assert wrong
    for message, answer in wrong.items():
        assert judge(exercise, answer) == f"{WRONG} {message}"


@pytest.mark.parametrize("name", CODE)
def test_every_gradient_can_be_watched(name):
    assert CODE[name].descent or not CODE[name].loss


@pytest.mark.parametrize("name", [name for name in CODE if CODE[name].descent])
def test_the_wrong_sign_is_seen_to_climb(name):
    solve = CODE[name].solve
    view = watch(name, lambda *arguments: -solve(*arguments))
    yours, right = (curve["losses"] for curve in view.scene["curves"])
    assert right[-1] < right[0] == yours[0] < yours[-1]
    assert view.figure().axes
