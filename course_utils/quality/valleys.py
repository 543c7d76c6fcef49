"""Is there a valley between two groups of rows, or are they two sides of one hill? (lesson 08)

Place the rows along the line from one group's centre, at 0, to the other's, at 1. Count them in
three windows of one width: at each centre, and between. On a single hill the middle window holds
at least as many as the emptier end, so a row in one of those two is in the middle at least as
often as a fair coin shows heads.
"""

import numpy as np
from scipy.stats import binom

from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.rows import median_row, squared_lengths

WIDTHS = (1 / 2, 1 / 3, 1 / 4)  # of the windows; narrow ones find the gap beside a small group
PLACES = 5  # tried for the middle window, since a valley lies nearer the smaller group
STRAY = 5  # a row this many times further out than 90% of its group does not steer the line
BORDER_ROWS = 30  # the least taken from each side, to look closely at a border
BORDER_DEPTH = 0.55  # a border is no valley if the middle holds over this share of an end's rows
THIN = 2.5  # curves and sheets have fewer dimensions than this


def valley_chance(A: np.ndarray, B: np.ndarray) -> float:
    """How easily one hill could leave a valley as empty as the one between A and B, from 0 to 1.

    It is the least of many tries, on groups chosen for looking apart, so it is not a p-value.
    """
    small, large = sorted([_without_strays(A), _without_strays(B)], key=len)
    if _is_a_bend(small, large):
        return 1.0
    chance = _least_chance(positions(small, large))
    if len(large) > 2 * len(small):
        # A large group may be a mixture, whose far parts would blur the valley on its near side.
        near_side = _nearest(large, small.mean(axis=0), 2 * len(small))
        chance = min(chance, _least_chance(positions(small, near_side)))
    return chance


def positions(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Where the rows of A, then B, lie on the line that best parts them: A about 0, B about 1.

    The line is a regression of 0 for A and 1 for B on the columns. With many columns some line
    parts any two groups, so each row is placed by the regression of all the other rows.
    """
    X = np.vstack([A, B])
    X -= X.mean(axis=0)
    y = np.repeat([0.0, 1.0], [len(A), len(B)])
    rows, columns = X.shape
    # A ridge leans the line towards the one through the centres, the more so for few rows.
    scatter = len(A) * A.var(axis=0).mean() + len(B) * B.var(axis=0).mean()
    ridge = scatter * (0.5 + 5 * columns / rows)
    weights = np.linalg.solve(X.T @ X + ridge * np.eye(columns), X.T)
    fitted = y.mean() + X @ (weights @ y)
    # `own` is the share of a row's fitted value that comes from its own y. Take that part out.
    own = 1 / rows + np.einsum("ij,ji->i", X, weights)
    along = (fitted - own * y) / (1 - own)
    start, end = np.median(along[y == 0]), np.median(along[y == 1])
    # If the groups have swapped ends, the line knows nothing: put every row in the middle.
    return (along - start) / (end - start) if end > start else np.full(rows, 0.5)


def _counts(along: np.ndarray, width: float) -> tuple[int, int]:
    """The rows in the emptiest middle window, and in the emptier end window."""
    centres = np.array([0, 1, *np.linspace(width, 1 - width, PLACES)])
    counts = np.sum(np.abs(along - centres[:, None]) < width / 2, axis=1)
    return counts[2:].min(), counts[:2].min()


def _least_chance(along: np.ndarray) -> float:
    middle, end = np.transpose([_counts(along, width) for width in WIDTHS])
    return float(binom.cdf(middle, middle + end, 0.5).min())


def _is_a_bend(small: np.ndarray, large: np.ndarray) -> bool:
    """Are these two parts of one curve or sheet, which runs on across their border?

    Seen from the side a ring is crowded at both ends, and so seems to have a valley. Close to
    the border it is flatter than it is as a whole, and the valley is gone.
    """
    count = max(BORDER_ROWS, len(small) // 4)
    if len(small) <= count:
        return False
    across = large[Neighbours.among(large).of_points(small, 1)[:, 0]]
    closest = squared_lengths(small - across).argmin()
    border = (small[closest] + across[closest]) / 2
    sides = [_nearest(group, border, count) for group in (small, large)]
    if _dimensions(np.vstack(sides)) > min(THIN, _dimensions(np.vstack([small, large]))):
        return False
    middle, end = _counts(positions(*sides), 1 / 2)
    return middle > BORDER_DEPTH * end


def _dimensions(X: np.ndarray) -> float:
    """How many directions share the variance: 1 for a line, 2 for a disc, 3 for a ball."""
    variances = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2
    return 1 / np.sum((variances / variances.sum()) ** 2)


def _nearest(X: np.ndarray, point: np.ndarray, count: int) -> np.ndarray:
    return X[Neighbours.among(X).of_points(point[None], count)[0]]


def _without_strays(X: np.ndarray) -> np.ndarray:
    radii = np.sqrt(squared_lengths(X - median_row(X)))
    return X[radii <= STRAY * np.quantile(radii, 0.9, method="lower")]
