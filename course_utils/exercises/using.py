"""Run a lesson on a student's function, without letting it spoil or stall the lesson."""

import functools
import inspect
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_utils.exercises.errors import explain
from course_utils.exercises.judging import judge, outcome
from course_utils.exercises.kinds import Code, count_numbers
from course_utils.exercises.outside import variables_read
from course_utils.exercises.time_limit import OutOfTime, is_limited, within
from course_utils.exercises.trials import attempt

PATIENCE = 3.0  # seconds that a function may keep the student waiting, in one call or in many
TOO_SLOW = 5  # times as long as the course's function takes
PAUSE = 1.0  # seconds with no call, after which the waiting is counted afresh
MEASURABLE = 0.05  # seconds: some processors' clocks are coarse


@dataclass
class Wait:
    calls: int = 0
    seconds: float = 0
    work: float = 0  # the processor's seconds, which a busy machine does not lengthen


class Slot:
    """Holds the student's answer to one exercise. A call goes to it, or else to the course's."""

    last_call_ended = 0.0  # of any slot: a loop may call several in turn

    def __init__(self, exercise: Code) -> None:
        self.exercise = exercise
        self.in_use = False  # has the lesson asked for it?
        self.on_trial = False  # is an answer being checked now?
        self.busy = False  # is the answer running now?
        self.answer: Any = None

    def offer(self, answer: Any) -> str:
        """Judge an answer, keep it if it is right, and return the verdict."""
        self.answer, self.on_trial = None, True
        try:
            verdict = judge(self.exercise, answer)
        finally:
            self.on_trial = False
        if outcome(verdict) == "right":
            exercise, self.answer = self.exercise, answer
            self.example = attempt(exercise.solve, exercise.cases()[-1], exercise.tape).result
            self.too_large = np.inf  # the size of input at which it proved too slow
            self.has_failed = self.needs_copies = False
            self.waits: dict[int, Wait] = {}  # by the size of the input
            self.outside = self._values_of(variables_read(answer))
        return verdict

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
        solve = self.exercise.solve
        if self.on_trial:
            raise RuntimeError(f"this calls the lesson's {solve.__name__}, which it is to replace")
        if self.answer is not None and not self.busy:
            self._check_again_if_changed()
        # Two answers that call each other through the lesson's names would never return.
        if self.answer is None or self.busy or (size := count_numbers(arguments)) >= self.too_large:
            return solve(*arguments)
        started, self.busy = (time.perf_counter(), time.thread_time()), True
        try:
            result = in_form_of(within(PATIENCE, self._call_answer, arguments), self.example)
        except OutOfTime:
            if is_limited():
                raise  # the time that ran out was the caller's
            self._set_aside(size)
            return solve(*arguments)
        except Exception as error:
            result = solve(*arguments)  # if this fails too, the fault is not the student's
            self._report(error)
            return result
        finally:
            self.busy, self.outside = False, self._values_of(self.outside)
        self._count_wait(*started, size, arguments)
        return result

    def _call_answer(self, arguments: tuple) -> Any:
        """The lesson's data must not change. Copying is slow, so it is only locked if it can be."""
        if not self.needs_copies:
            try:
                return self.answer(*_each_array(arguments, _locked))
            except (ValueError, TypeError):  # as NumPy and compiled code refuse to write
                self.needs_copies = True
        return self.answer(*_each_array(arguments, np.copy))

    def _values_of(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.answer.__globals__.get(name) for name in names}

    def _check_again_if_changed(self) -> None:
        """A later cell may have given a new value to a variable that the answer reads."""
        now = self._values_of(self.outside)
        changed = ", ".join(name for name in now if now[name] is not self.outside[name])
        if changed and outcome(self.offer(self.answer)) != "right":
            print(
                f"{self.exercise.stub} reads {changed}, which has changed since its check, so the "
                "lesson is back on the course's answer. Move it inside the function."
            )

    def _count_wait(self, started: float, work_before: float, size: int, arguments: tuple) -> None:
        """Many quick calls can also add up to a long wait."""
        if started - Slot.last_call_ended > PAUSE:
            self.waits.clear()
        Slot.last_call_ended = time.perf_counter()
        wait = self.waits.setdefault(size, Wait())
        wait.calls += 1
        wait.seconds += Slot.last_call_ended - started
        wait.work += time.thread_time() - work_before
        if wait.seconds >= PATIENCE:
            if wait.work / wait.calls > TOO_SLOW * self._work_of_the_course(arguments):
                self._set_aside(size)
            del self.waits[size]

    def _work_of_the_course(self, arguments: tuple) -> float:
        before, calls = time.thread_time(), 0
        while time.thread_time() - before < MEASURABLE:
            self.exercise.solve(*_each_array(arguments, np.copy if self.needs_copies else _locked))
            calls += 1
        return (time.thread_time() - before) / max(calls, 1)

    def _set_aside(self, size: int) -> None:
        self.too_large = size
        print(
            f"{self.exercise.stub} is right, but too slow for data of this size, so here the "
            f"lesson uses the course's. To speed it up: {self.exercise.speed_up}"
        )

    def _report(self, error: Exception) -> None:
        if not self.has_failed:
            print(
                f"{self.exercise.stub} passed its check, but fails on some of the lesson's "
                f"data. There the lesson uses the course's. {explain(error, self.answer)}"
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
    array, kind = (
        np.require(result, requirements=["WRITEABLE", "ENSUREARRAY"]),
        np.asarray(example).dtype,
    )
    if array.dtype.kind != kind.kind and np.array_equal(array, array.astype(kind)):
        array = array.astype(kind)  # 3.0 for 3, or 1 for True
    return array[()]  # with no axes, this gives the number itself


def _each_array(value: Any, change: Callable[[np.ndarray], np.ndarray]) -> Any:
    if type(value) in (tuple, list):
        return type(value)(_each_array(part, change) for part in value)
    return change(value) if isinstance(value, np.ndarray) else value


def _locked(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
