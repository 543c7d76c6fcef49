"""What an exercise is: a function to write, or a letter to pick."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

TRIALS = 12  # sets of random inputs that an answer must get right


@dataclass
class Descent:
    """A small problem on which `watch` plays a student's loss or gradient."""

    start: np.ndarray
    learning_rate: float
    steps: int
    ask: Callable[[Callable, np.ndarray], Any]  # (answer, position) -> what it returns there
    # position -> the true loss. Leave it out when the exercise is itself the loss.
    loss: Callable[[np.ndarray], float] | None = None
    labels: Any = None  # for a position that is a map
    axis_names: tuple[str, str] = ("w", "b")  # for a position of two numbers
    # (path, title) -> a viewer panel, for a position that is best drawn some other way.
    panel: Callable[[np.ndarray, str], dict[str, Any]] | None = None


@dataclass
class Code:
    """Write a function. It must agree with `solve` on inputs that the student has not seen."""

    solve: Callable  # uses only its arguments, np and tf, so that it can be pasted into a cell
    inputs: Callable[[np.random.Generator], tuple]
    hints: list[str]
    explanation: str
    mistakes: dict[str, Callable] = field(default_factory=dict)  # message -> a wrong function
    edges: dict[str, tuple] = field(default_factory=dict)  # what is special -> such inputs
    # For a gradient: the loss, with the same arguments. Its finite differences are the truth.
    loss: Callable | None = None
    with_respect_to: int = 0
    # For a TensorFlow answer: which arguments are variables, whose slopes the tape must find.
    tape: tuple[int, ...] = ()
    tolerance: float = 1e-5
    descent: Callable[[], Descent] | None = None
    speed_up: str = "Replace its Python loops with arithmetic on whole arrays."

    @property
    def stub(self) -> str:
        """What the lesson calls the student's function."""
        return f"my_{self.solve.__name__}"

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solve).parameters)

    def source(self) -> str:
        """The solution as a student would write it: named like the stub, with no type hints."""
        body = inspect.getsource(self.solve).partition(":\n")[2]
        return f"def {self.stub}({', '.join(self.parameters)}):\n{body.rstrip()}"

    def cases(self, seeds: Iterable[int] = range(TRIALS)) -> list[tuple]:
        """The random inputs, smallest first: a small one is the easiest to work by hand."""
        cases = [self.inputs(np.random.default_rng(seed)) for seed in seeds]
        return sorted(cases, key=count_numbers)


@dataclass
class Choice:
    """Pick a letter. The lesson states the choices; each one has its reason here."""

    right: str
    reasons: dict[str, str]
    hints: list[str]

    @property
    def explanation(self) -> str:
        return self.reasons[self.right]

    def source(self) -> str:
        return f'my_answer = "{self.right}"'


Exercise = Code | Choice


def count_numbers(value: Any) -> int:
    """How large an input is."""
    if isinstance(value, tuple | list):
        return sum(map(count_numbers, value))
    return value.size if isinstance(value, np.ndarray) else 1
