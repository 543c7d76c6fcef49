"""Compare an answer with the solution, and give a verdict that a student can act on."""

from collections.abc import Callable
from textwrap import indent
from typing import Any

import numpy as np

from course_utils.exercises.comparing import (
    difference,
    finite_differences,
    real_numbers,
    same,
    written,
)
from course_utils.exercises.kinds import Choice, Code, Exercise
from course_utils.exercises.trials import Trial, attempt

UNTRIED = "Not tried yet. Replace the ... with your answer, and run the cell again."
WRONG = "Not yet."
RIGHT = "Correct."
OFF_TAPE = (
    "The value is right, but the tape cannot find its slopes, so nothing could be trained on it. "
    "Use TensorFlow's functions for every step: NumPy's, float() and .numpy() leave the tape."
)


def judge(exercise: Exercise, answer: Any) -> str:
    """The verdict: it begins with UNTRIED, WRONG or RIGHT."""
    if answer is ... or answer is None:
        return UNTRIED
    if isinstance(exercise, Choice):
        return _judge_letter(exercise, answer)
    if not callable(answer):
        return f"{WRONG} Pass the function itself, with no brackets after its name."
    return judge_trials(
        exercise, exercise.cases(), lambda case: attempt(answer, case, exercise.tape)
    )


def judge_trials(exercise: Code, cases: list[tuple], try_on: Callable[[tuple], Trial]) -> str:
    """The verdict on a function that `try_on` calls: first on these cases, then on the edges."""
    trials = []
    for case in cases:
        trials.append(trial := try_on(case))
        if trial.is_unfinished:
            return UNTRIED + _what_it_printed(trial)
        if trial.was_stopped:
            return f"{WRONG} {trial.complaint}{_what_it_printed(trial)}"
    for case, trial in zip(cases, trials, strict=True):
        if fault := _fault(exercise, case, trial, _truth(exercise, case)):
            known = _known_mistake(exercise, cases, trials)
            return f"{WRONG} {known or fault}{_what_it_printed(trial)}"

    for special, case in exercise.edges.items():
        truth = attempt(exercise.solve, case, exercise.tape)
        if fault := _fault(exercise, case, try_on(case), truth):
            return f"{WRONG} It works on ordinary inputs. {special}\n{fault}"
    return f"{RIGHT} {exercise.explanation}"


def outcome(verdict: str) -> str:
    """A verdict in a word: "right", "wrong" or "untried"."""
    if verdict.startswith(RIGHT):
        return "right"
    return "untried" if verdict.startswith(UNTRIED) else "wrong"


def can_step(exercise: Code, answer: Callable) -> bool:
    """Does a loss or gradient, right or wrong, give finite numbers in the right shape?"""
    case = exercise.cases()[0]
    result = real_numbers(attempt(answer, case, exercise.tape).result)
    shape = np.shape(attempt(exercise.solve, case, exercise.tape).result)
    return result is not None and result.shape == shape and bool(np.isfinite(result).all())


def _judge_letter(exercise: Choice, answer: Any) -> str:
    letter = answer.strip("(). ").lower() if isinstance(answer, str) else None
    if letter not in exercise.reasons:
        letters = ", ".join(f'"{letter}"' for letter in exercise.reasons)
        return f"{WRONG} Answer with one letter in quotes: {letters}."
    return f"{RIGHT if letter == exercise.right else WRONG} {exercise.reasons[letter]}"


def _truth(exercise: Code, case: tuple) -> Trial:
    loss, at = exercise.loss, exercise.with_respect_to
    if loss is None:
        return attempt(exercise.solve, case, exercise.tape)
    return Trial(finite_differences(lambda x: loss(*case[:at], x, *case[at + 1 :]), case[at]))


def _fault(exercise: Code, case: tuple, trial: Trial, truth: Trial) -> str:
    """What is wrong with one trial, or "" if nothing is."""
    if trial.error:
        return f"{trial.complaint}\nIt was given\n{_inputs(exercise, case)}"
    if trial.complaint:
        return trial.complaint
    if not same(trial.result, truth.result, exercise.tolerance):
        cause = difference(trial.result, truth.result, exercise.tolerance)
        return (
            f"{cause or 'The result is not the right one.'}\nWith\n{_inputs(exercise, case)}\n"
            f"the answer is\n{_labelled('', truth.result)}\n"
            f"but yours is\n{_labelled('', trial.result)}"
        )
    if exercise.tape and not same(trial.slopes, truth.slopes, exercise.tolerance):
        return OFF_TAPE
    return ""


def _known_mistake(exercise: Code, cases: list[tuple], trials: list[Trial]) -> str:
    """The message of a mistake that does just what the answer did, on every input."""

    def alike(trial: Trial, known: Trial) -> bool:
        if trial.error or known.error:
            return trial.error == known.error
        return same(trial.result, known.result, exercise.tolerance)

    for message, mistake in exercise.mistakes.items():
        if all(map(alike, trials, (attempt(mistake, case, exercise.tape) for case in cases))):
            return message
    return ""


def _inputs(exercise: Code, case: tuple) -> str:
    given = zip(exercise.parameters, case, strict=False)
    return "\n".join(_labelled(f"{name} = ", value) for name, value in given)


def _labelled(label: str, value: Any) -> str:
    """An indented value, with the rows of a table one under another."""
    return indent(label + written(value).replace("\n", "\n" + " " * len(label)), "  ")


def _what_it_printed(trial: Trial) -> str:
    if not trial.printed:
        return ""
    return f"\nYour function printed\n{indent(trial.printed.rstrip(), '  ')}"
