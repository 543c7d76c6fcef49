"""Exercises of lesson 01: the loss of a line, its gradient, and the way down."""

from collections.abc import Callable

import numpy as np

from course_utils.datasets import house_prices
from course_utils.exercises.kinds import Choice, Code, Descent, Exercise


def loss(y_hat: np.ndarray, y: np.ndarray) -> float:
    return np.mean((y_hat - y) ** 2) / 2


def secant_slope(f: Callable, w: float, h: float) -> float:
    return (f(w + h) - f(w)) / h


def gradient(position: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    w, b = position
    error = w * x + b - y
    return np.array([np.mean(error * x), np.mean(error)])


def standardise(x: np.ndarray) -> np.ndarray:
    mean = np.mean(x)
    deviation = np.sqrt(np.mean((x - mean) ** 2))
    return (x - mean) / deviation


def original_units(position: np.ndarray, mean: float, deviation: float) -> np.ndarray:
    w, b = position
    return np.array([w / deviation, b - w * mean / deviation])


def largest_rate(x: np.ndarray) -> float:
    return 2 / np.mean(x**2)


def walk(derivative: Callable, w: float, alpha: float, flat: float) -> float:
    while abs(derivative(w)) >= flat:
        w = w - alpha * derivative(w)
    return w


def _houses(rng: np.random.Generator) -> tuple:
    x, y = rng.uniform(-3, 9, (2, rng.integers(2, 9))).round(1)
    return rng.normal(size=2).round(2), x, y


def _curve(rng: np.random.Generator) -> tuple:
    a, b = rng.integers(1, 6, size=2)

    def f(w: float) -> float:
        return a * w**3 - b * w

    f.__doc__ = f"the function {a} * w**3 - {b} * w"
    return f, round(rng.uniform(-3, 3), 1), round(rng.choice([-1, 1]) * rng.uniform(0.1, 0.9), 2)


def _bowl(bottom: float, steepness: float) -> Callable:
    def derivative(w: float) -> float:
        return steepness * (w - bottom)

    derivative.__doc__ = f"the function {steepness:g} * (w {-bottom:+g})"
    return derivative


def _walk(rng: np.random.Generator) -> tuple:
    """The bottom lies on either side of the start, so that abs() is needed."""
    bowl = _bowl(round(rng.choice([-1, 1]) * rng.uniform(2, 5), 1), rng.choice([1, 1.5, 2]))
    start, alpha, flat = rng.uniform([-1, 0.1, 0.02], [1, 0.45, 0.3]).round(2)
    return bowl, start, alpha, flat


def _one_step_more(derivative: Callable, w: float, alpha: float, flat: float) -> float:
    w = walk(derivative, w, alpha, flat)
    return w - alpha * derivative(w)


def _descent(is_loss: bool) -> Descent:
    x, y = house_prices()
    x = standardise(x)

    def height(function: Callable, position: np.ndarray) -> float:
        return function(position[0] * x + position[1], y)

    if is_loss:
        return Descent(np.zeros(2), 0.1, 40, height)
    return Descent(
        np.zeros(2), 0.1, 40, lambda answer, at: answer(at, x, y), lambda at: height(loss, at)
    )


EXERCISES: dict[str, Exercise] = {
    "01-loss": Code(
        loss,
        lambda rng: _houses(rng)[1:],
        hints=[
            "Work from the inside out: subtract, square, average, halve. No loop is needed.",
            "(y_hat - y) ** 2 holds every squared error. np.mean adds them up and divides by n.",
        ],
        explanation=(
            "The loss is zero only if every prediction is exact. Because of the square, one error "
            "of 10 costs as much as a hundred errors of 1."
        ),
        mistakes={
            "That is the mean squared error. Our loss is half of it.": lambda y_hat, y: (
                2 * loss(y_hat, y)
            ),
            "You added up the squares. Divide by n as well, or use np.mean.": lambda y_hat, y: (
                len(y) * loss(y_hat, y)
            ),
            "Square each error before you average, or the errors cancel.": lambda y_hat, y: (
                np.mean(y_hat - y) ** 2 / 2
            ),
            "The errors are not squared. In Python a square is ** 2.": lambda y_hat, y: (
                np.mean(y_hat - y) / 2
            ),
            "You divided by n twice: np.mean has done it already.": lambda y_hat, y: (
                loss(y_hat, y) / len(y)
            ),
            "You multiplied by n. Write / (2 * n), with the brackets.": lambda y_hat, y: (
                len(y) ** 2 * loss(y_hat, y)
            ),
        },
        edges={"Here there is only one house.": (np.array([3.0]), np.array([1.0]))},
        descent=lambda: _descent(is_loss=True),
    ),
    "01-secant": Code(
        secant_slope,
        _curve,
        hints=[
            "f is a function, so f(w) is the height of the curve at w.",
            "The rise is f(w + h) - f(w). The distance across is h.",
        ],
        explanation=(
            "With a tiny h, this measures the derivative of any smooth function. It is how you "
            "can test a derivative that you worked out by algebra."
        ),
        mistakes={
            "That is the rise alone. Divide it by h.": lambda f, w, h: f(w + h) - f(w),
            "The sign is wrong: take the height at w from the height at w + h.": lambda f, w, h: (
                -secant_slope(f, w, h)
            ),
            "That holds for w**2 alone. f may be any function: call it, as f(w).": lambda f, w, h: (
                2 * w + h
            ),
            "Only f(w) was divided by h. Put brackets round the whole rise.": lambda f, w, h: (
                f(w + h) - f(w) / h
            ),
        },
    ),
    "01-gradient": Code(
        gradient,
        _houses,
        loss=lambda position, x, y: loss(position[0] * x + position[1], y),
        hints=[
            "Start with the errors of all the houses: error = w * x + b - y.",
            "Average error * x for the first slope, and error alone for the second.",
        ],
        explanation=(
            "Your slopes match those found by nudging w and b. The slope for w multiplies each "
            "error by an area, and the slope for b does not. That difference will soon matter."
        ),
        mistakes={
            "Both signs are wrong. The error is y_hat - y, in that order.": lambda p, x, y: (
                -gradient(p, x, y)
            ),
            "You added up over the houses. Divide by n as well.": lambda position, x, y: (
                len(x) * gradient(position, x, y)
            ),
            "Twice too large: the loss's half cancels the square's 2.": lambda p, x, y: (
                2 * gradient(p, x, y)
            ),
            "Half the right size: the square's 2 cancels the loss's half.": lambda p, x, y: (
                gradient(p, x, y) / 2
            ),
            "The slopes are swapped. The one for w comes first.": lambda p, x, y: gradient(p, x, y)[
                ::-1
            ],
            "Multiply each error by its own x first, and take the mean afterwards.": (
                lambda p, x, y: gradient(p, x, y)[1] * np.array([np.mean(x), 1])
            ),
            "The prediction needs its bias: y_hat is w * x + b.": lambda p, x, y: gradient(
                np.array([p[0], 0]), x, y
            ),
            "The slope for w needs each error multiplied by its x.": lambda p, x, y: gradient(
                p, x, y
            )[[1, 1]],
        },
        edges={"Here there is one house.": (np.array([1.0, 2]), np.array([3.0]), np.array([4.0]))},
        descent=lambda: _descent(is_loss=False),
    ),
    "01-standardise": Code(
        standardise,
        lambda rng: (rng.uniform(-20, 200, rng.integers(3, 9)).round(),),
        hints=[
            "Find the mean first. The standard deviation is built from x minus that mean.",
            "The standard deviation is np.sqrt(np.mean((x - mean) ** 2)), or np.std(x) for short.",
        ],
        explanation=(
            "The result has mean 0 and standard deviation 1. It is the same whether the areas "
            "came in square metres or square feet."
        ),
        mistakes={
            "The mean is now 0. Divide by the standard deviation too.": lambda x: x - x.mean(),
            "Subtract the mean before you divide.": lambda x: x / x.std(),
            "The standard deviation needs its square root.": lambda x: (x - x.mean()) / x.var(),
            "Only the mean was divided. Put brackets round x - mean.": lambda x: (
                x - x.mean() / x.std()
            ),
            "Divide the sum of squares by n, not n - 1.": lambda x: (x - x.mean()) / x.std(ddof=1),
        },
        edges={"Here the numbers are all tiny.": (np.array([0.0001, 0.0002, 0.0006]),)},
    ),
    "01-units": Code(
        original_units,
        lambda rng: (rng.uniform(-9, 9, 2).round(1), *rng.uniform([-9, 0.1], [9, 4]).round(1)),
        hints=[
            "Multiply out w * (x - mean) / deviation + b on paper. Which part multiplies x?",
            "x is multiplied by w / deviation. Everything that is left over is the new bias.",
        ],
        explanation=(
            "It is the same line, and makes the same predictions. Standardising changed only the "
            "two numbers that describe it, and with them the shape of the loss."
        ),
        mistakes={
            "The weight is right. The bias changes too, because x was shifted.": lambda p, m, s: (
                np.array([p[0] / s, p[1]])
            ),
            "The mean was subtracted from x, so its term has a minus sign.": lambda p, m, s: (
                original_units(p, -m, s)
            ),
            "In the bias, w * mean must be divided by the deviation too.": lambda p, m, s: (
                original_units(p, m * s, s)
            ),
            "The mean is inside the bracket, so w multiplies it too.": lambda p, m, s: np.array(
                [p[0] / s, p[1] - m / s]
            ),
            "Divide by the deviation, where you have multiplied.": lambda p, m, s: original_units(
                p, m, 1 / s
            ),
        },
    ),
    "01-limit": Code(
        largest_rate,
        lambda rng: _houses(rng)[1:2],
        hints=[
            "The slope is mean((w * x - y) * x), which is w * mean(x**2) - mean(x * y). It is zero "
            "at the best w. So what is it at a distance `gap` from there?",
            "It is mean(x**2) * gap, so a step multiplies the gap by 1 - alpha * mean(x**2). "
            "The gap keeps its size when that factor is -1.",
        ],
        explanation=(
            "A step multiplies the gap by 1 - alpha * mean(x**2), which passes -1 at this rate. "
            "The prices play no part. Areas ten times as large need a rate a hundred times smaller."
        ),
        mistakes={
            "That rate lands on the bottom in one step. A larger one can overshoot and still "
            "converge.": lambda x: 1 / np.mean(x**2),
            "That is the limit for standardised areas. In general it depends on x.": lambda x: 2,
            "Square each area first, and take the mean afterwards.": lambda x: 2 / np.mean(x) ** 2,
            "The area enters the slope twice: once in the error, and once beside it.": lambda x: (
                2 / np.mean(x)
            ),
            "With no bias, it is the areas' size that counts, and not their spread.": lambda x: (
                2 / np.var(x)
            ),
            "The slope is a mean over the houses, not a sum.": lambda x: 2 / np.sum(x**2),
        },
    ),
    "01-diagnose": Choice(
        "c",
        {
            "a": "Too large a rate overshoots. A rate this small would have cured that.",
            "b": "Too small a rate makes the loss fall slowly. It does not make it rise.",
            "c": (
                "A small enough step against the true gradient lowers the loss. If tiny steps "
                "raise it, they are going uphill: look for y - y_hat, or a + in the update."
            ),
            "d": "At the bottom the gradient is zero, so the loss would stay where it is.",
        },
        hints=[
            "What should a very small step downhill do to the loss?",
            "The smaller rate made the climb slower, but it is still a climb.",
        ],
    ),
    "01-walk": Code(
        walk,
        _walk,
        hints=[
            "Use a while loop whose condition is that the ground is still steep.",
            "While abs(derivative(w)) >= flat, replace w by w - alpha * derivative(w).",
        ],
        explanation=(
            "You have written gradient descent with a stopping rule. It stops near the bottom, "
            "not on it, and flat decides how near. A real loop also limits its steps, in case "
            "the ground never gets flat."
        ),
        mistakes={
            "That is one step. Repeat it until the ground is flat.": lambda slope, w, alpha, _: (
                w - alpha * slope(w)
            ),
            "A negative slope can be steep too. Compare abs(derivative(w)) with flat.": (
                lambda slope, w, alpha, flat: walk(slope, w, alpha, flat) if slope(w) > 0 else w
            ),
            "One step too many. Test the slope before you step.": _one_step_more,
        },
        edges={
            "Here the ground is flat at the start, so no step is needed.": (
                _bowl(2, 1),
                2.1,
                0.5,
                1,
            ),
            "Here a slope equals flat, which is not below it.": (_bowl(0, 1), 4.0, 0.5, 1.0),
            "Here each step jumps over the bottom.": (_bowl(1, 1), 3.0, 1.5, 0.1),
            "Here the walk takes thousands of steps.": (_bowl(5, 1), 0.0, 0.001, 0.1),
        },
    ),
}
