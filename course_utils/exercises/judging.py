"""Try an answer, and give a verdict that a student can act on."""

import copy
import inspect
import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import numpy as np

from course_utils.exercises.comparing import difference, finite_differences, same, written
from course_utils.exercises.errors import explain
from course_utils.exercises.kinds import Choice, Code, Exercise
from course_utils.exercises.time_limit import OutOfTime, within

UNTRIED = "Not tried yet. Replace the ... with your answer, and run the cell again."
WRONG = "Not yet."
RIGHT = "Correct."
PATIENCE = 5.0  # seconds for one call, on inputs that need a thousandth of that
MOST_PRINTED = 1000  # characters kept of what an answer prints

NO_RETURN = "Your function gives nothing back. End it with a return line."
NO_SLOPE = (
    "The tape found no slope, and gave None. It sees only what is computed from the tf.Variable "
    "inside its with block, by TensorFlow's functions. Move every step of the loss in there."
)
OFF_TAPE = (
    "The value is right, but the tape cannot find its slopes, so nothing could be trained on it. "
    "Use TensorFlow's functions for every step: NumPy's, float() and .numpy() leave the tape."
)


@dataclass
class Trial:
    """One call of an answer."""

    case: tuple
    result: Any = None
    slopes: list | None = None  # what the tape found, for a TensorFlow answer
    error: BaseException | None = None
    printed: str = ""


def judge(exercise: Exercise, answer: Any) -> str:
    """The verdict: it begins with UNTRIED, WRONG or RIGHT."""
    if answer is ... or answer is None:
        return UNTRIED
    if isinstance(exercise, Choice):
        return _judge_letter(exercise, answer)
    if not callable(answer):
        return f"{WRONG} Pass the function itself, with no brackets after its name."

    trials = []
    for case in exercise.cases():
        trials.append(trial := attempt(exercise, answer, case))
        if is_unfinished(trial):
            return UNTRIED + _what_it_printed(trial)
        if isinstance(trial.error, OutOfTime | KeyboardInterrupt):
            return f"{WRONG} {explain(trial.error, answer)}{_what_it_printed(trial)}"
    for trial in trials:
        if fault := _fault(exercise, answer, trial, _truth(exercise, trial.case)):
            return f"{WRONG} {_known_mistake(exercise, trials) or fault}{_what_it_printed(trial)}"

    for special, case in exercise.edges.items():
        trial = attempt(exercise, answer, case)
        if fault := _fault(exercise, answer, trial, attempt(exercise, exercise.solve, case)):
            return f"{WRONG} It works on ordinary inputs. {special}\n{fault}"
    return f"{RIGHT} {exercise.explanation}"


def attempt(exercise: Code, function: Callable, case: tuple) -> Trial:
    """Call a function on a copy of the inputs, and keep whatever comes of it."""
    trial, arguments, printed = Trial(case), list(copy.deepcopy(case)), _ShortLog()
    try:
        with np.errstate(all="ignore"), redirect_stdout(printed):
            if exercise.tape:
                trial.result, trial.slopes = _on_tape(function, arguments, exercise.tape)
            else:
                trial.result = within(PATIENCE, function, *arguments)
    except BaseException as error:  # even sys.exit() in an answer must not stop the notebook
        trial.error = error
    trial.printed = printed.getvalue()
    return trial


def is_unfinished(trial: Trial) -> bool:
    """Is the stub's `...` still there?"""
    parts = trial.result if isinstance(trial.result, tuple | list) else [trial.result]
    return (
        any(part is ... for part in parts)
        or isinstance(trial.error, NotImplementedError)
        or "ellipsis" in str(trial.error).lower().replace("ellipsis (`...`)", "")
    )


def _judge_letter(exercise: Choice, answer: Any) -> str:
    letter = answer.strip("(). ").lower() if isinstance(answer, str) else None
    if letter not in exercise.reasons:
        letters = ", ".join(f'"{letter}"' for letter in exercise.reasons)
        return f"{WRONG} Answer with one letter in quotes: {letters}."
    return f"{RIGHT if letter == exercise.right else WRONG} {exercise.reasons[letter]}"


def _on_tape(function: Callable, arguments: list, variables: tuple[int, ...]) -> tuple[Any, list]:
    """The function's result, and its slopes for the arguments at these places."""
    from course_utils.loops.startup import load_tensorflow

    tf = load_tensorflow()
    for place in variables:
        arguments[place] = tf.Variable(arguments[place])
    with tf.GradientTape() as tape:
        result = within(PATIENCE, function, *arguments)
        if not (tf.is_tensor(result) and result.dtype.is_floating):
            return result, [None]
        # Squared, or a result whose entries always add up to 1 would have no slope.
        target = tf.reduce_sum(result**2)
    slopes = tape.gradient(target, [arguments[place] for place in variables])
    return result, [None if slope is None else tf.convert_to_tensor(slope) for slope in slopes]


def _truth(exercise: Code, case: tuple) -> Trial:
    loss, at = exercise.loss, exercise.with_respect_to
    if loss is None:
        return attempt(exercise, exercise.solve, case)
    return Trial(case, finite_differences(lambda x: loss(*case[:at], x, *case[at + 1 :]), case[at]))


def _fault(exercise: Code, answer: Callable, trial: Trial, truth: Trial) -> str:
    """What is wrong with one trial, or "" if nothing is."""
    given = zip(exercise.parameters, trial.case, strict=False)
    inputs = "\n".join(_labelled(f"{name} = ", value) for name, value in given)
    if trial.error is not None:
        return f"{explain(trial.error, answer)}\nIt was given\n{inputs}"
    if trial.result is None:
        return NO_SLOPE if _returns_from_a_tape(answer) else NO_RETURN
    if not same(trial.result, truth.result, exercise.tolerance):
        cause = difference(trial.result, truth.result, exercise.tolerance)
        right, yours = _labelled("", truth.result), _labelled("", trial.result)
        return f"{cause} With\n{inputs}\nthe answer is\n{right}\nbut yours is\n{yours}".strip()
    if exercise.tape and not same(trial.slopes, truth.slopes, exercise.tolerance):
        return OFF_TAPE
    return ""


def _known_mistake(exercise: Code, trials: list[Trial]) -> str:
    """The message of a mistake that does just what the answer did, on every input."""

    def alike(trial: Trial, known: Trial) -> bool:
        if trial.error or known.error:
            return repr(trial.error) == repr(known.error)
        return same(trial.result, known.result, exercise.tolerance)

    for message, mistake in exercise.mistakes.items():
        if all(alike(trial, attempt(exercise, mistake, trial.case)) for trial in trials):
            return message
    return ""


def _returns_from_a_tape(answer: Callable) -> bool:
    with suppress(OSError, TypeError):  # Python does not keep every function's source
        return bool(re.search(r"(?s)GradientTape.*\n\s*return\b", inspect.getsource(answer)))
    return False


def _labelled(label: str, value: Any) -> str:
    """An indented value, with the rows of a table one under another."""
    return indent(label + written(value).replace("\n", "\n" + " " * len(label)), "  ")


def _what_it_printed(trial: Trial) -> str:
    return f"\nYour function printed\n{indent(trial.printed.rstrip(), '  ')}" * bool(trial.printed)


class _ShortLog(io.StringIO):
    """Keeps the start of what is printed: a print in an endless loop would fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)
