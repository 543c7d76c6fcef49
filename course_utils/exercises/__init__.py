"""Self-checking exercises. One named "05-gradient" lives in lesson05.py, beside its solution."""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from course_utils.exercises.errors import ENDLESS
from course_utils.exercises.judging import can_step, judge, outcome
from course_utils.exercises.kinds import Code, Exercise
from course_utils.exercises.outside import variables_read
from course_utils.exercises.using import Slot

if TYPE_CHECKING:
    from course_utils.viewer import View

_outcomes: dict[str, str] = {}  # exercise -> "right", "wrong" or "untried", the latest last
_slots: dict[str, Slot] = {}


def check(name: str, answer: Any = ...) -> None:
    """Say whether an answer is untried, wrong or right. It never stops the notebook."""
    exercise = _find_or_say(name)
    if exercise is None:
        return
    slot = _slot(name) if isinstance(exercise, Code) else None
    was_running = slot is not None and slot.answer is not None
    verdict = slot.offer(answer) if slot else judge(exercise, answer)
    print(verdict)
    _outcomes.pop(name, None)
    _outcomes[name] = outcome(verdict)

    if slot and _outcomes[name] == "wrong":
        _suggest(name, slot.exercise, answer, verdict)
    if slot and slot.in_use and slot.answer is not None:
        print("The lesson now runs on this function. Run the cells below again to see it.")
    elif slot and slot.in_use and was_running:
        print("The lesson is back on the course's function.")


def use(name: str) -> Callable[..., Any]:
    """The student's function once it has passed its check, and the course's until then."""
    slot = _slot(name)
    slot.in_use = True
    if slot.answer is None:
        print(f"Running on the course's answer until {slot.exercise.stub} passes its check.")
    else:
        print(f"Running on your {slot.exercise.stub}.")
    return slot.as_function()


def watch(name: str, answer: Callable) -> "View | None":
    """Play the descent that a loss or gradient gives, right or wrong, beside the right one."""
    from course_utils.exercises.watching import compare_descents  # the viewer is slow to import

    if (exercise := _find_or_say(name)) is None:
        return None
    if not isinstance(exercise, Code) or exercise.descent is None:
        print(f"Only a loss or a gradient has a descent to watch, and {name} is neither.")
        return None
    return compare_descents(exercise, exercise.descent(), answer)


def hint(name: str, number: int = 1) -> None:
    """Show a hint. Each one gives away more than the one before."""
    if (exercise := _find_or_say(name)) is None:
        return
    hints = exercise.hints
    number = max(1, min(number, len(hints)))
    more = f'hint("{name}", {number + 1})' if number < len(hints) else f'solution("{name}")'
    print(f"Hint {number} of {len(hints)}: {hints[number - 1]}\nFor more: {more}")


def solution(name: str) -> None:
    """Show the answer, and why it is the answer."""
    if exercise := _find_or_say(name):
        print(f"{exercise.source()}\n\n{exercise.explanation}")


def progress() -> None:
    """List the exercises of the lesson last checked: right, wrong and untried."""
    if not _outcomes:
        print("No exercise has been checked since this notebook started. Run the cells above.")
        return
    names = list(_lesson_of(list(_outcomes)[-1]))
    outcomes = {name: _outcomes.get(name, "untried") for name in names}
    print(f"{list(outcomes.values()).count('right')} of {len(names)} right.")
    for kind in ("right", "wrong", "untried"):
        if found := [name for name in names if outcomes[name] == kind]:
            print(f"  {kind}: {', '.join(found)}")


def find(name: str) -> Exercise:
    """The exercise with this name."""
    exercises = _lesson_of(name)
    if name not in exercises:
        raise ValueError(f"There is no exercise {name!r}. This lesson has: {', '.join(exercises)}.")
    return exercises[name]


def _find_or_say(name: str) -> Exercise | None:
    """A misspelt name deserves one line, and not a traceback."""
    try:
        return find(name)
    except ValueError as error:
        print(error)
        return None


def _suggest(name: str, exercise: Code, answer: Any, verdict: str) -> None:
    """What to try next with a wrong function."""
    if outside := ", ".join(variables_read(answer)):
        print(f"It reads {outside} from the notebook. The check varies only the arguments.")
    if exercise.descent and ENDLESS not in verdict and can_step(exercise, answer):
        print(f'To see where it leads, run watch("{name}", {exercise.stub}) in a new cell.')


def _lesson_of(name: str) -> dict[str, Exercise]:
    """All the exercises of the lesson that this name begins with."""
    number = re.match(r"\d\d[a-z]?", name) if isinstance(name, str) else None
    if not (number and find_spec(module := f"{__name__}.lesson{number[0]}")):
        given = repr(name) if isinstance(name, str) else "without a name"
        raise ValueError(f'There is no exercise {given}. A name, such as "01-loss", comes first.')
    return import_module(module).EXERCISES


def _slot(name: str) -> Slot:
    exercise = find(name)
    if not isinstance(exercise, Code):
        raise ValueError(f"{name} is a question with a letter for an answer, not a function.")
    return _slots.setdefault(name, Slot(exercise))
