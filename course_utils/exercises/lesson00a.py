"""Exercises of the NumPy primer. Each answer fits on one line."""

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Exercise


def squared_gaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a - b) ** 2


def as_rows(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), -1)


def column(table: np.ndarray, k: int) -> np.ndarray:
    return table[:, k]


def rows_labelled(table: np.ndarray, labels: np.ndarray, wanted: int) -> np.ndarray:
    return table[labels == wanted]


def average_row(table: np.ndarray) -> np.ndarray:
    return table.mean(axis=0)


def differences(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[:, None] - b


def shares(table: np.ndarray) -> np.ndarray:
    return table / table.sum(axis=1, keepdims=True)


def nearest(row: np.ndarray, table: np.ndarray) -> int:
    return int(np.argmin(((table - row) ** 2).sum(axis=1)))


def _table(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(1, 10, size=rng.integers(2, 7, size=2)).astype(float)


def _table_and_column(rng: np.random.Generator) -> tuple:
    table = _table(rng)
    return table, int(rng.integers(table.shape[1]))


def _labelled_table(rng: np.random.Generator) -> tuple:
    table = _table(rng)
    labels = rng.integers(0, 3, len(table))
    return table, labels, int(rng.choice(labels))


def _row_and_table(rng: np.random.Generator) -> tuple:
    table = rng.uniform(0, 9, rng.integers([4, 2], [9, 5])).round(1)
    return table[0], table[1:]


DO_THE_PRIMER = "The primer covers this, under"

EXERCISES: dict[str, Exercise] = {
    "00a-test-slice": Choice(
        "b",
        {
            "a": f'That is A[1], a row. {DO_THE_PRIMER} "A slice picks rows and columns".',
            "b": "The colon takes every row, and the 1 takes the second column.",
            "c": f'Counting starts at 0. {DO_THE_PRIMER} "A slice picks rows and columns".',
        },
        hints=["The place before the comma is for rows, and the place after it for columns."],
    ),
    "00a-test-axis": Choice(
        "c",
        {
            "a": f'That is axis=0. {DO_THE_PRIMER} "An axis says which way to add up".',
            "b": f'That is without keepdims. {DO_THE_PRIMER} "keepdims".',
            "c": "The sum runs along each row, and keepdims leaves the totals as a column.",
        },
        hints=["The axis that is named is the one that gets used up."],
    ),
    "00a-test-broadcast": Choice(
        "a",
        {
            "a": "A column minus a row makes a table, with every pair's difference.",
            "b": f'x[:, None] is a column, and x is not. {DO_THE_PRIMER} "Broadcasting".',
            "c": f'NumPy stretches both to fit. {DO_THE_PRIMER} "Broadcasting".',
        },
        hints=["x[:, None] has shape (4, 1)."],
    ),
    "00a-square": Code(
        squared_gaps,
        lambda rng: tuple(rng.uniform(-5, 9, (2, rng.integers(2, 7))).round(1)),
        hints=["a - b holds every gap.", "Put brackets round a - b, and then write ** 2."],
        explanation="One line did the work of a loop. Squared, every gap counts as positive.",
        mistakes={
            "Only b was squared. Put brackets round a - b.": lambda a, b: a - b**2,
            "That doubles each gap. A power is two stars: ** 2.": lambda a, b: (a - b) * 2,
            "Subtract first, and square afterwards.": lambda a, b: a**2 - b**2,
        },
    ),
    "00a-shape": Code(
        as_rows,
        lambda rng: (rng.integers(0, 10, size=rng.integers(2, 5, size=3)),),
        hints=[
            "The new shape has len(images) rows.",
            "Give reshape the number of rows, and -1 for the number of columns.",
        ],
        explanation="This is the form that every method in the course takes: one row for each "
        "item, and one column for each number measured on it.",
        mistakes={
            "That is one long row. Keep a row for each picture.": lambda images: images.ravel(),
            "The two sizes are swapped: the pictures are the rows.": lambda images: images.reshape(
                -1, len(images)
            ),
            "Not every picture has 64 pixels. Give the number of rows, and -1 for the columns.": (
                lambda images: images.reshape(-1, 64)
            ),
        },
    ),
    "00a-slice": Code(
        column,
        _table_and_column,
        hints=["You want every row, and one column.", "A colon alone means every row."],
        explanation="A single number in the brackets uses up its axis, so the result has one axis.",
        mistakes={
            "That is row k. Put a colon in the place for rows.": lambda table, k: table[k],
            "Those are the first k rows. A comma must follow the colon.": lambda table, k: table[
                :k
            ],
            "k already counts from 0, so take nothing off it.": lambda table, k: table[:, k - 1],
            "That is every column before k. Leave out the second colon.": lambda table, k: table[
                :, :k
            ],
        },
    ),
    "00a-mask": Code(
        rows_labelled,
        _labelled_table,
        hints=[
            "labels == wanted is a mask, with one True or False for each row.",
            "Put that mask in square brackets after table.",
        ],
        explanation="The mask came from one array and picked from another. That works because "
        "row i of the table and label i describe the same item.",
        mistakes={
            "That is the mask. Now use it to pick from the table.": lambda table, labels, wanted: (
                labels == wanted
            ),
            "wanted is a label, and not a row's number. Compare labels with it.": (
                lambda table, labels, wanted: table[wanted]
            ),
            "Make the mask from labels, and not from the table.": lambda table, labels, wanted: (
                table[table == wanted]
            ),
            "Those are the labels. Pick from the table.": lambda table, labels, wanted: labels[
                labels == wanted
            ],
        },
    ),
    "00a-axis": Code(
        average_row,
        lambda rng: (_table(rng),),
        hints=["The rows are used up, and the columns remain.", "The rows are axis 0."],
        explanation="The axis that you name is the one that disappears.",
        mistakes={
            "That is one mean for each row. Use the other axis.": lambda table: table.mean(axis=1),
            "That is the mean of everything. Name an axis.": np.mean,
            "Those are the totals. Take the mean.": lambda table: table.sum(axis=0),
        },
    ),
    "00a-broadcast": Code(
        differences,
        lambda rng: (
            rng.integers(0, 20, rng.integers(2, 6)),
            rng.integers(0, 9, rng.integers(2, 6)),
        ),
        hints=["Row i needs a[i] all the way along, so make a into a column.", "Use a[:, None]."],
        explanation="Every pair, with no loop. Later lessons find the distances between all pairs "
        "of points in this way.",
        mistakes={
            "Rows and columns are swapped. It is a that must be the column.": lambda a, b: (
                a - b[:, None]
            ),
        },
    ),
    "00a-keepdims": Code(
        shares,
        lambda rng: (_table(rng),),
        hints=[
            "Each row needs its own total, and the totals must stand as a column.",
            "Divide the table by table.sum(axis=1, keepdims=True).",
        ],
        explanation="Without keepdims, the totals lie along a row. On most tables that is an "
        "error. On a square one it is worse: a wrong answer, with no error at all.",
        mistakes={
            "The totals lie along a row, and must stand as a column. Add keepdims=True.": (
                lambda table: table / table.sum(axis=1)
            ),
            "Now each column adds up to 1. Use the other axis.": lambda table: (
                table / table.sum(axis=0)
            ),
            "Now the whole table adds up to 1. Each row should.": lambda table: table / table.sum(),
        },
    ),
    "00a-error": Choice(
        "b",
        {
            "a": "A misspelt name gives a NameError. This error is about shapes.",
            "b": "The last line gives both shapes. From the right, 3 meets 5, and they do not fit. "
            "The marked line made the 5, by taking a mean for each row.",
            "c": "That line only called the function. The last marked line is where it failed.",
        },
        hints=["Read the last line first. Which of the two shapes is the surprise?"],
    ),
    "00a-nearest": Code(
        nearest,
        _row_and_table,
        hints=[
            "table - row takes the row from every row of the table. Square that.",
            "Add up along each row, to get one total for each. np.argmin finds the smallest.",
        ],
        explanation="Broadcasting, a power and an axis. The sum of squared gaps is the "
        "squared distance between two rows, which the whole course is built on.",
        mistakes={
            "That is the smallest total. Return its place, with np.argmin.": lambda row, table: (
                ((table - row) ** 2).sum(axis=1).min()
            ),
            "That finds the smallest single gap. First add up each row's squared gaps.": (
                lambda row, table: ((table - row) ** 2).argmin()
            ),
            "That is always 0, as it is when sum is given no axis. Make a total for each row.": (
                lambda row, table: 0
            ),
            "You added down the columns. Add along each row.": lambda row, table: (
                ((table - row) ** 2).sum(axis=0).argmin()
            ),
            "Square each gap before you add, or opposite gaps cancel.": lambda row, table: (
                (table - row).sum(axis=1) ** 2
            ).argmin(),
        },
        edges={
            "Here two small gaps count for less than one large one.": (
                np.zeros(2),
                np.array([[0.0, 3], [2, 2]]),
            ),
            "Here one large gap counts for less than two middling ones.": (
                np.zeros(2),
                np.array([[3.0, 3], [0, 4]]),
            ),
        },
    ),
}
