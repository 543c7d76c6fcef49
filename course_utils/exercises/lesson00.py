"""The exercise of lesson 00, which shows how exercises work."""

import numpy as np

from course_utils.exercises.kinds import Code, Exercise


def ink(image: np.ndarray) -> float:
    return np.sum(image)


EXERCISES: dict[str, Exercise] = {
    "00-ink": Code(
        ink,
        lambda rng: (rng.integers(0, 17, size=rng.integers(2, 9, size=2)),),
        hints=[
            "NumPy has a function that adds up every number in an array.",
            "np.sum(np.array([[1, 2], [3, 4]])) is 10. Do the same to image, and return it.",
        ],
        explanation=(
            "You have reduced 64 numbers to one. It is a poor summary, since a thick 1 and a thin "
            "8 can use the same ink. This course is about finding summaries that lose less."
        ),
        mistakes={
            "That is the ink in an average pixel. Add the pixels up instead.": np.mean,
            "That is the darkest pixel. Add all the pixels up instead.": np.max,
            "That is a total for each column. np.sum(image) adds up the whole picture.": sum,
            "That is how many pixels there are. Add up their values instead.": np.size,
        },
    ),
}
