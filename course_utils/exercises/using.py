"""Run a lesson on a student's function, without letting it spoil or stall the lesson."""

import functools
import inspect
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.exercises.errors import explain
from course_utils.exercises.kinds import Code, count_numbers
from course_utils.exercises.time_limit import OutOfTime, is_limited, within
from course_utils.exercises.trials import attempt

PATIENCE = 3.0  # seconds that a function may keep the student waiting, in one call or in many
TOO_SLOW = 5  # times as long as the course's function takes
PAUSE = 1.0  # seconds with no call, after which the waiting is counted afresh


class Slot:
    """Holds the student's answer to one exercise. A call goes to it, or else to the course's."""

    last_call_ended = 0.0  # of any slot: a loop may call several in turn

    def __init__(self, exercise: Code) -> None:
        self.exercise = exercise
        self.in_use = False  # has the lesson asked for it?
        self.busy = False  # is the answer running now?
        self.fill(None)

    def fill(self, answer: Callable | None) -> None:
        self.answer = answer
        self.too_large = np.inf  # the size of input at which the answer proved too slow
        self.has_failed = False
        self.waits: dict[int, tuple[float, int]] = {}  # size of input -> seconds so far, calls
        if answer is not None:
            exercise = self.exercise
            self.example = attempt(exercise.solve, exercise.cases()[-1], exercise.tape).result

    def as_function(self) -> Callable[..., Any]:
        """It looks in the slot at every call, so cells may be run in any order."""
        signature = inspect.signature(self.exercise.solve)

        @functools.wraps(self.exercise.solve)
        def function(*arguments: Any, **named: Any) -> Any:
            if named:  # the student may have renamed the arguments
                arguments = signature.bind(*arguments, **named).args
            return self._call(arguments)

        return function

    def _call(self, arguments: tuple) -> Any:
        answer, solve = self.answer, self.exercise.solve
        # An answer that calls the lesson's name for itself would otherwise never return.
        if answer is None or self.busy or (size := count_numbers(arguments)) >= self.too_large:
            return solve(*arguments)
        started, self.busy = time.perf_counter(), True
        try:
            result = in_form_of(within(PATIENCE, answer, *_copied(arguments)), self.example)
        except OutOfTime:
            if is_limited():
                raise  # the time that ran out was the caller's
            self._set_aside(size)
            return solve(*arguments)
        except Exception as error:
            result = solve(*arguments)  # if this fails too, the fault is not the student's
            self._report(error, answer)
            return result
        finally:
            self.busy = False
        self._count_wait(started, size, arguments)
        return result

    def _count_wait(self, started: float, size: int, arguments: tuple) -> None:
        """Many quick calls can also add up to a long wait."""
        if started - Slot.last_call_ended > PAUSE:
            self.waits.clear()
        Slot.last_call_ended = now = time.perf_counter()
        seconds, calls = self.waits.pop(size, (0.0, 0))
        seconds, calls = seconds + now - started, calls + 1
        if seconds < PATIENCE:
            self.waits[size] = seconds, calls
            return
        self.exercise.solve(*arguments)
        if seconds / calls > TOO_SLOW * (time.perf_counter() - now):
            self._set_aside(size)

    def _set_aside(self, size: int) -> None:
        self.too_large = size
        print(
            f"Your {self.exercise.stub} is right, but too slow for data of this size, so here the "
            f"lesson uses the course's. To speed it up: {self.exercise.speed_up}"
        )

    def _report(self, error: Exception, answer: Callable) -> None:
        if not self.has_failed:
            print(
                f"Your {self.exercise.stub} passed its check, but fails on some of the lesson's "
                f"data. There the lesson uses the course's. {explain(error, answer)}"
            )
        self.has_failed = True


def in_form_of(result: Any, example: Any) -> Any:
    """`check` takes a list for an array, so the lesson must be able to as well."""
    if isinstance(example, tuple):
        return tuple(in_form_of(part, like) for part, like in zip(result, example, strict=True))
    if isinstance(example, list):
        return [in_form_of(part, example[0]) for part in result] if example else list(result)
    if not isinstance(example, np.ndarray | np.generic | int | float):
        return result  # text, or a tensor, which must stay on its tape
    array, kind = np.asarray(result), np.asarray(example).dtype
    if array.dtype.kind != kind.kind and np.array_equal(array, array.astype(kind)):
        array = array.astype(kind)  # 3.0 for 3, or 1 for True
    return array[()]  # with no axes, this gives the number itself


def _copied(value: Any) -> Any:
    """An answer may write to its arguments, and the lesson's data must not change."""
    if type(value) in (tuple, list):
        return type(value)(map(_copied, value))
    return value.copy() if isinstance(value, np.ndarray) else value
