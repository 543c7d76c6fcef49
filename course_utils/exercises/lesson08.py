"""Exercises for lesson 08: measuring what a t-SNE map keeps, and reading one with care."""

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Exercise

# Students' older copies of the lesson import these two from here.
from course_utils.exercises.puzzles import mystery_table as mystery_table
from course_utils.exercises.puzzles import puzzling_run as puzzling_run


def centres(Z: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([Z[labels == label].mean(axis=0) for label in np.unique(labels)])


def spread(points: np.ndarray) -> float:
    offsets = points - points.mean(axis=0)
    return np.sqrt(np.mean(np.sum(offsets**2, axis=1)))


def overlap(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a & b) / np.sum(a | b)


def share_inside(neighbours: np.ndarray, members: np.ndarray) -> float:
    return np.mean(members[neighbours[members]])


def positions(points: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    line = b - a
    return (points - a) @ line / (line @ line)


def valley(t: np.ndarray) -> tuple[int, int]:
    left = np.sum(np.abs(t) < 0.25)
    middle = np.sum(np.abs(t - 0.5) < 0.25)
    right = np.sum(np.abs(t - 1) < 0.25)
    return middle, min(left, right)


def _points(rng: np.random.Generator, rows: int) -> np.ndarray:
    return rng.normal(2, 3, (rows, rng.integers(2, 5))).round(1)


def _points_and_labels(rng: np.random.Generator) -> tuple:
    names = rng.choice(9, rng.integers(2, 5), replace=False)
    labels = rng.permutation(np.repeat(names, rng.integers(2, 5, len(names))))
    return _points(rng, len(labels)), labels


def _members(rng: np.random.Generator, rows: int) -> np.ndarray:
    return rng.permutation(rows) < rng.integers(rows // 2, rows - 1)


def _two_clusters(rng: np.random.Generator) -> tuple:
    rows = int(rng.integers(6, 13))
    return _members(rng, rows), _members(rng, rows)


def _neighbours_and_members(rng: np.random.Generator) -> tuple:
    rows, k = int(rng.integers(5, 11)), rng.integers(2, 5)
    others = [rng.permutation(np.delete(np.arange(rows), row))[:k] for row in range(rows)]
    return np.array(others), _members(rng, rows)


def _points_and_line(rng: np.random.Generator) -> tuple:
    a, b, *points = _points(rng, int(rng.integers(4, 9)))
    return np.array(points), a, b


def _places(rng: np.random.Generator) -> tuple:
    return (np.sort(rng.uniform(-0.5, 1.5, rng.integers(8, 30))).round(2),)


def _three_counts(t: np.ndarray) -> list:
    return [np.sum(np.abs(t - centre) < 0.25) for centre in (0, 0.5, 1)]


EXERCISES: dict[str, Exercise] = {
    "08-centres": Code(
        centres,
        _points_and_labels,
        hints=[
            "np.unique(labels) lists the labels in order. Z[labels == label] is one group's rows.",
            "Take each group's mean with axis=0, collect them in a list, and call np.array on it.",
        ],
        explanation="The centres drop the detail inside each group and keep the layout, which is "
        "the part of a map that we want to compare.",
        mistakes={
            "Each centre needs one mean for each column. Use mean(axis=0).": (
                lambda Z, labels: centres(Z, labels).mean(axis=1)
            ),
            "These are sums. Divide each by the number of rows in its group.": (
                lambda Z, labels: [Z[labels == label].sum(axis=0) for label in np.unique(labels)]
            ),
            "The table is on its side. Give one row for each label.": (
                lambda Z, labels: centres(Z, labels).T
            ),
            "These are in order of first appearance. Follow the order of np.unique(labels).": (
                lambda Z, labels: [Z[labels == k].mean(axis=0) for k in dict.fromkeys(labels)]
            ),
        },
        edges={
            "one label has a single row": (
                np.array([[1.0, 2], [3, 6], [8, 0]]),
                np.array([5, 5, 2]),
            ),
        },
    ),
    "08-lowest-loss": Choice(
        "d",
        {
            "a": "A lower loss means a closer match to P, but each perplexity has a different P.",
            "b": "A higher loss is no virtue either. These losses measure different things.",
            "c": "More steps would lower them, but they would still be losses for different "
            "targets.",
            "d": "The perplexity changes P, so these are marks for different tests. Compare "
            "losses only between runs with the same data and perplexity, such as random starts.",
        },
        hints=[
            "The loss compares Q with P. Which of the two depends on the perplexity?",
            "Were these maps all trying to match the same table?",
        ],
    ),
    "08-mystery": Choice(
        "b",
        {
            "a": "Three appear only once the perplexity is well above the size of a cluster, when "
            "each row has to find neighbours outside its own. Look lower as well.",
            "b": "The table has six clusters of 25 rows, in three pairs. Perplexities from 5 to 20 "
            "show the six but hide the pairing. At 30 the pairs appear, and by 50 each pair "
            "looks like one cluster. It takes several maps to learn which picture to believe.",
            "c": "The small pieces at perplexity 2 have joined up by 5. A count that changes with "
            "every move of the slider belongs to the setting, not to the data.",
            "d": "Noise gives clumps that change with the setting. Here, one count holds over a "
            "wide range, with clear gaps.",
        },
        hints=[
            "Write down the number of islands at each perplexity.",
            "Look for the count that stays the same longest. Then watch how those islands join.",
        ],
    ),
    "08-spread": Code(
        spread,
        lambda rng: (_points(rng, int(rng.integers(3, 8))),),
        hints=[
            "Subtract the centre, points.mean(axis=0), from every row.",
            "Square, sum along axis=1 for each row's squared distance, take the mean, then the "
            "square root.",
        ],
        explanation="This is the standard deviation, with distance from the centre in place of "
        "difference from the mean. It works on the data and on the map alike.",
        mistakes={
            "That is the mean squared distance. Take its square root.": (
                lambda points: spread(points) ** 2
            ),
            "These are distances from the origin. Subtract the centre first.": (
                lambda points: np.sqrt(np.mean(np.sum(points**2, axis=1)))
            ),
            "The 1/n is missing, so more rows would mean more spread. Take the mean over rows.": (
                lambda points: spread(points) * np.sqrt(len(points))
            ),
            "You averaged over the columns too. Sum along axis=1, then average over the rows.": (
                lambda points: spread(points) / np.sqrt(points.shape[1])
            ),
            "The centre needs one mean for each column. Use mean(axis=0).": (
                lambda points: np.sqrt(np.mean(np.sum((points - points.mean()) ** 2, axis=1)))
            ),
            "np.std pools all the entries into one list. Measure each row's distance from the "
            "centre.": lambda points: np.std(points),
            "That is the mean distance. Take the mean of the squares first, and the root last.": (
                lambda points: np.linalg.norm(points - points.mean(axis=0), axis=1).mean()
            ),
        },
        edges={"there is only one point": (np.array([[3.0, 4]]),)},
    ),
    "08-spikes": Choice(
        "a",
        {
            "a": "The map is a fraction of a unit wide and the loss has hardly moved. The run "
            "stopped during early exaggeration, before the push could open the clusters out. "
            "Stopping early misleads, and a flat loss is no sign of the end: it is flat at the "
            "start too. Wait until the exaggeration is over, and the loss has fallen and settled.",
            "b": "These are the same digits that gave rounded clusters earlier. Read the axes.",
            "c": "A diverging run throws points far away and raises the loss. This map is tiny.",
            "d": "A low perplexity gives many small clumps spread over a wide map. This map is "
            "tiny, and its loss is still near the starting value.",
        },
        hints=[
            "Compare the width of this map with that of a finished one.",
            "Every start is a tiny cloud. How far has the loss come since then?",
        ],
    ),
    "08-overlap": Code(
        overlap,
        _two_clusters,
        hints=[
            "For arrays of True and False, a & b means both and a | b means either.",
            "np.sum counts the True values. Divide the count for both by the count for either.",
        ],
        explanation="It uses no coordinates, so a cluster that moves or turns still scores 1. A "
        "cluster that splits in half, or merges with another of its size, scores one half.",
        mistakes={
            "Dividing by the size of a gives 1 when b swallows a whole. Divide by the number of "
            "rows in either.": lambda a, b: np.sum(a & b) / np.sum(a),
            "You divided by all the rows. Rows in neither cluster should not count.": (
                lambda a, b: np.mean(a & b)
            ),
            "a == b also counts the rows in neither cluster. Use a & b.": (
                lambda a, b: np.mean(a == b)
            ),
            "Adding the two sizes counts the shared rows twice. Count a | b.": (
                lambda a, b: np.sum(a & b) / (np.sum(a) + np.sum(b))
            ),
            "len counts every entry of a mask, True or False. np.sum counts the True ones.": (
                lambda a, b: len(a & b) / len(a | b)
            ),
            "The words `and` and `or` take one True or False. For whole arrays, use & and |.": (
                lambda a, b: np.sum(a and b) / np.sum(a or b)
            ),
        },
        edges={
            "the clusters share no row": (np.array([True, False]), np.array([False, True])),
            "the clusters are the same": (np.array([True, False]), np.array([True, False])),
        },
    ),
    "08-inside": Code(
        share_inside,
        _neighbours_and_members,
        hints=[
            "neighbours[members] keeps the rows that belong to the cluster's members.",
            "Those entries are row numbers, so members[...] of them says which are inside. The "
            "mean of True and False values is the share that is True.",
        ],
        explanation="A low score shows that the group's border runs between true neighbours. Only "
        "rows near the border can lower it, so a high score proves much less.",
        mistakes={
            "You looked at every row's neighbours. Keep only the members' rows.": (
                lambda neighbours, members: np.mean(members[neighbours])
            ),
            "That is the mean of the neighbours' row numbers. Look each one up in members.": (
                lambda neighbours, members: np.mean(neighbours[members])
            ),
            "That is a count. Divide by the number of neighbours that you looked at.": (
                lambda neighbours, members: np.sum(members[neighbours[members]])
            ),
            "You divided by the number of members, but each has k neighbours. Use np.mean.": (
                lambda neighbours, members: members[neighbours[members]].sum() / members.sum()
            ),
        },
        edges={
            "the cluster has one member": (
                np.array([[1], [2], [1]]),
                np.array([False, True, False]),
            ),
        },
    ),
    "08-positions": Code(
        positions,
        _points_and_line,
        hints=[
            "Measure from a: the line runs along b - a, and a point x lies at x - a. As in lesson "
            "04, a dot product says how far one arrow reaches along another.",
            "(points - a) @ (b - a) is 0 at a, as it should be. What is it at b? Divide by that.",
        ],
        explanation="Every row, however many columns it has, is now one number, and one number "
        "for each row is something that we can count and draw.",
        mistakes={
            "That is the distance along the line, so b is not at 1. Divide by the line's length "
            "once more.": lambda points, a, b: positions(points, a, b) * np.linalg.norm(b - a),
            "a is at 0, but b is not at 1. What does your formula give for b? Divide by that.": (
                lambda points, a, b: (points - a) @ (b - a)
            ),
            "These are measured from the origin, so a is not at 0. Subtract a from the points.": (
                lambda points, a, b: points @ (b - a) / ((b - a) @ (b - a))
            ),
            "That is the whole distance from a. Only the part along the line counts.": (
                lambda points, a, b: np.linalg.norm(points - a, axis=1) / np.linalg.norm(b - a)
            ),
            "The line runs backwards. It should be 0 at a and 1 at b.": (
                lambda points, a, b: positions(points, b, a)
            ),
            "* multiplies entry by entry. A dot product also adds the entries up: use @.": (
                lambda points, a, b: (points - a) * (b - a) / ((b - a) @ (b - a))
            ),
        },
        edges={
            "the points lie before a and beyond b": (
                np.array([[-1.0, 5], [7, -2]]),
                np.array([1.0, 0]),
                np.array([3.0, 0]),
            ),
        },
    ),
    "08-valley": Code(
        valley,
        _places,
        hints=[
            "np.sum(np.abs(t - 0.5) < 0.25) counts the middle window. Count the ends likewise.",
            "Look at the slope. It has no valley, yet its middle is below one of its ends. Which "
            "end can the middle never be below, wherever the top of the hill is?",
        ],
        explanation="A hill rises to its top and then only falls, so between two places it is "
        "never lower than both. The bar is the emptier end.",
        mistakes={
            "With the fuller end as the bar, a plain slope would count as a valley.": (
                lambda t: (_three_counts(t)[1], max(_three_counts(t)[::2]))
            ),
            "A steep slope can have a middle below the mean of its ends, as in the picture.": (
                lambda t: (_three_counts(t)[1], np.mean(_three_counts(t)[::2]))
            ),
            "Even level ground has a middle below the sum of its ends.": (
                lambda t: (_three_counts(t)[1], sum(_three_counts(t)[::2]))
            ),
            "Your end windows run on for ever. All three must have the same width.": (
                lambda t: (_three_counts(t)[1], min(np.sum(t < 0.25), np.sum(t > 0.75)))
            ),
            "Each window has two edges. t - 0.5 < 0.25 also holds far to the left: use np.abs.": (
                lambda t: (np.sum(t < 0.75), np.sum(t < 0.25))
            ),
            "The two are in the wrong order. Return the middle count first.": (
                lambda t: valley(t)[::-1]
            ),
        },
        edges={
            "a row exactly on the edge of a window is in none": (
                np.array([-0.25, 0, 0.25, 0.5, 0.75, 0.9, 1, 1.1]),
            ),
            "rows lie on the edges of the right-hand window": (
                np.array([-0.1, 0, 0.1, 0.75, 1, 1.25]),
            ),
            "every window is empty": (np.array([-2.0, 3]),),
        },
    ),
}
