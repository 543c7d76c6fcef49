"""Call an answer once, and keep whatever comes of it. Nothing that it does gets out."""

import copy
import inspect
import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_utils.exercises.errors import explain
from course_utils.exercises.time_limit import OutOfTime, within

PATIENCE = 5.0  # seconds for one call, on inputs that need a thousandth of that
MOST_PRINTED = 1000  # characters kept of what an answer prints
MOST_LINES = 12

NO_RETURN = "Your function gives nothing back. End it with a return line."
NO_SLOPE = (
    "The tape found no slope, and gave None. It sees only what is computed from the tf.Variable "
    "inside its with block, by TensorFlow's functions. Move every step of the loss in there."
)


@dataclass
class Trial:
    result: Any = None
    slopes: list | None = None  # what the tape found, for a TensorFlow answer
    error: str | None = None  # as Python put it
    complaint: str = ""  # why there is no result, in plain words
    was_stopped: bool = False
    is_unfinished: bool = False  # the stub's ... is still there
    printed: str = ""


def attempt(function: Callable, case: tuple, tape: tuple[int, ...] = ()) -> Trial:
    """Call a function on a copy of the inputs. Those at the places in `tape` become variables."""
    trial, arguments, printed = Trial(), list(copy.deepcopy(case)), _ShortLog()
    try:
        with np.errstate(all="ignore"), redirect_stdout(printed):
            if tape:
                trial.result, trial.slopes = _on_tape(function, arguments, tape)
            else:
                trial.result = within(PATIENCE, function, *arguments)
    except BaseException as error:  # even sys.exit() in an answer must not stop the notebook
        trial = failed(error, function)
    else:
        parts = _parts(trial.result)
        trial.is_unfinished = any(part is ... for part in parts)
        if any(part is None for part in parts) and _returns_from_a_tape(function):
            trial.complaint = NO_SLOPE
        elif trial.result is None:
            trial.complaint = NO_RETURN
    trial.printed = "".join(printed.getvalue().splitlines(keepends=True)[:MOST_LINES])
    return trial


def failed(error: BaseException, function: Callable | None = None) -> Trial:
    # NumPy mentions the ellipsis when it lists what an index may be.
    is_stub = "ellipsis" in str(error).lower().replace("ellipsis (`...`)", "")
    return Trial(
        error=repr(error),
        complaint=explain(error, function),
        was_stopped=isinstance(error, OutOfTime | KeyboardInterrupt),
        is_unfinished=is_stub or isinstance(error, NotImplementedError),
    )


def _parts(result: Any) -> list:
    if isinstance(result, np.ndarray) and result.dtype == object:  # such as np.array([..., ...])
        return list(result.flat)
    return list(result) if isinstance(result, tuple | list) else [result]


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


def _returns_from_a_tape(function: Callable) -> bool:
    with suppress(OSError, TypeError):  # Python does not keep every function's source
        return bool(re.search(r"(?s)GradientTape.*\n\s*return\b", inspect.getsource(function)))
    return False


class _ShortLog(io.StringIO):
    """Keeps the start of what is printed: a print in an endless loop would fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)
