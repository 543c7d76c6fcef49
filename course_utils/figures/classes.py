"""A map's classes: which row is in which, and where each one's name is printed."""

from typing import Any

import numpy as np
import pandas as pd

MAX_TAGS = 12  # with more classes than this, names on the map would hide it
LEAST_TAGGED = 8  # rows: a name would cover a smaller class
TAG_LETTERS = 16
SAMPLE = 1000  # rows that are enough to find the heart of each class
LEAST_LEAD = 0.3  # of the way from chance to all: how far a class must prevail where it is named
LETTER = np.array([0.03, 0.06])  # a printed letter's width and height, as shares of the map


def one_per_row(column: Any, rows: int, what: str) -> np.ndarray:
    column = np.asarray(column, dtype=object)
    if column.shape not in [(rows,), (rows, 1)]:
        raise ValueError(
            f"Give one {what} for each of the {rows:,} rows, not shape {column.shape}."
        )
    return column.ravel()


def classes(labels: Any, rows: int) -> tuple[list[str], np.ndarray]:
    """The sorted class names as text, and each row's place among them. Gaps are "missing"."""
    labels = one_per_row(labels, rows, "label")
    codes, values = pd.factorize(labels, sort=True)
    texts = [str(value) for value in values] + ["missing"] * bool((codes < 0).any())
    merged, names = pd.factorize(np.array(texts, object))  # 1 and "1" would look alike
    return names.tolist(), merged[codes]


def tags(Z: np.ndarray, names: list[str], codes: np.ndarray) -> dict[int, str]:
    """`{row: name}`: print each name on that row, at the heart of its class.

    A class that is scattered among the others has no cluster, and is left to the legend.
    """
    if not 2 <= len(names) <= MAX_TAGS:
        return {}
    rows = np.random.default_rng(0).permutation(len(Z))[:SAMPLE]
    codes, spots = codes[rows], (Z[rows] - Z.min(axis=0)) / (np.ptp(Z, axis=0).max() or 1)
    found: dict[int, str] = {}
    for code, name in enumerate(shortened(name, TAG_LETTERS) for name in names):
        for heart in _hearts(spots, codes == code):
            if not any(_touch(spots[heart] - spots[i], name, other) for i, other in found.items()):
                found[heart] = name
                break
    return {int(rows[heart]): name for heart, name in found.items()}


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _hearts(spots: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The members around which their class prevails: the purest first, and then the densest."""
    members = np.flatnonzero(inside)
    if len(members) < LEAST_TAGGED:
        return members[:0]
    distances = np.linalg.norm(spots[members, None] - spots, axis=2)
    around = max(LEAST_TAGGED, len(members) // 3)
    radius = np.partition(distances, around - 1, axis=1)[:, around - 1]
    near = distances <= radius[:, None]
    share = (near & inside).sum(axis=1) / near.sum(axis=1)
    order = np.lexsort([radius, -share.round(1)])
    chance = inside.mean()
    return members[order[share[order] >= chance + LEAST_LEAD * (1 - chance)]]


def _touch(gap: np.ndarray, name: str, other: str) -> bool:
    letters = (len(name) + len(other)) / 2 + 1
    return bool((np.abs(gap[:2]) < LETTER * (letters, 1)).all())
