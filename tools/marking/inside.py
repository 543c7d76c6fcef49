"""What runs inside the sandbox. It calls a student's function, and never sees a right answer.

Requests come in pickled. Replies go out as JSON, since the marker must not unpickle what a
student's code could have written.
"""

import ast
import json
import linecache
import os
import pickle
import re
import resource
from contextlib import suppress
from typing import Any

import numpy as np

from course_utils.exercises import trials
from course_utils.exercises.time_limit import within

PATIENCE = 2.0  # seconds for one statement or call, once its libraries are loaded
MOST_NUMBERS = 100_000  # in one result


def define(sources: list[str], names: dict[str, Any]) -> trials.Trial:
    """Run the statements. One that fails matters only if the answer cannot do without it."""
    first_failure = None
    for number, source in enumerate(sources):
        file = f"<statement {number}>"
        linecache.cache[file] = len(source), None, source.splitlines(True), file
        try:
            code = compile(source, file, "exec")
            _load_libraries(source)
            within(PATIENCE, exec, code, names)
        except BaseException as error:
            first_failure = first_failure or _failed(error)
    if callable(names.get("answer")):
        return trials.Trial()
    return first_failure or trials.Trial(error="TypeError", complaint="It is not a function.")


def _failed(error: BaseException) -> trials.Trial:
    if isinstance(error, SyntaxError):
        line = f"  line {error.lineno}:  {(error.text or '').strip()}"
        return trials.Trial(
            error="SyntaxError", complaint=f"Python cannot read this: {error.msg}.\n{line}"
        )
    return trials.failed(error)


def _load_libraries(source: str) -> None:
    """Imports are slow, and are not counted against the student, even inside a function."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            with suppress(Exception):
                exec(ast.unparse(node), {})
    if re.search(r"load_tensorflow\(", source):
        from course_utils import load_tensorflow

        load_tensorflow()


def plain(value: Any) -> Any:
    """A result as JSON can hold it. `sandbox.py` reads arrays back."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, tuple | list) and len(value) <= MOST_NUMBERS:
        return [plain(part) for part in value]
    with suppress(Exception):
        array = np.asarray(value)
        if array.dtype.kind in "biuf" and array.size <= MOST_NUMBERS:
            return {"shape": array.shape, "numbers": array.ravel().tolist()}
    return f"<{type(value).__name__}>"


def main(memory: int) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    trials.PATIENCE = PATIENCE
    # The student's print and input must not get into the conversation with the marker.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    print("{}", file=replies, flush=True)

    names: dict[str, Any] = {}
    while True:
        match pickle.load(requests):
            case "define", sources:
                trial = define(sources, names := {"__name__": "__main__"})
            case "call", case, tape:
                trial = trials.attempt(names["answer"], case, tape)
        reply = {field: plain(value) for field, value in vars(trial).items()}
        print(json.dumps(reply), file=replies, flush=True)
