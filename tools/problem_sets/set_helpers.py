"""What a problem set's hand-out can do for a student. It knows shapes, and no answers.

This file travels in the hand-out, beside forms.json and the figures.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import Image, display

from course_utils.exercises.comparing import real_numbers
from course_utils.exercises.errors import explain
from course_utils.exercises.judging import UNTRIED
from course_utils.exercises.trials import attempt

HERE = Path(__file__).parent
FITS = "The name and the shape are right. Whether the numbers are right is for you to test."
_ready: dict[str, bool] = {}


def check_shape(name: str, answer: Any) -> None:
    """Say whether the marker will find this function, and get a result of the right shape."""
    forms = json.loads((HERE / "forms.json").read_bytes())
    if name not in forms:
        print(f"There is no question {name!r}. This set has {', '.join(forms)}.")
        return
    verdict = _verdict(answer, **forms[name])
    _ready[name] = verdict == FITS
    print(verdict)


def _verdict(answer: Any, stub: str, examples: list) -> str:
    if getattr(answer, "__name__", None) != stub:
        return f"Call your function {stub}, and pass it with no brackets after its name."
    for given, shape in examples:
        arguments = tuple(np.array(part) if isinstance(part, list) else part for part in given)
        trial = attempt(answer, arguments)
        print(trial.printed, end="")
        if trial.is_unfinished:
            return UNTRIED
        if trial.complaint:
            return trial.complaint
        result = real_numbers(trial.result)
        if result is None or list(result.shape) != shape:
            wanted = f"have shape {tuple(shape)}" if shape else "be one number"
            found = "is not made of numbers" if result is None else f"has shape {result.shape}"
            shapes = ", ".join(str(np.shape(part)) for part in arguments)
            return f"For arguments of shapes {shapes} the result should {wanted}. Yours {found}."
    return FITS


def try_out(experiment: Callable[[], None], *needs: str) -> None:
    """Run an experiment once these answers have the right shape. It never stops the notebook."""
    if waiting := [name for name in needs if not _ready.get(name)]:
        print(f"This waits for {' and '.join(waiting)}. Run it again once the shape is right.")
        return
    try:
        experiment()
    except Exception as error:
        print(f"The experiment stopped. {explain(error, None)}")


def show_figure(number: int, description: str) -> None:
    """Show a figure that was drawn beforehand, with correct code."""
    picture = (HERE / f"figure{number}.png").read_bytes()
    display(Image(picture, metadata={"alt": description}))  # Colab's Image has no alt=
