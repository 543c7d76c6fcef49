"""How far can a map be trusted? (lessons 08 and 10)"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mode

from course_utils.numerics.inputs import as_numbers, as_rows, check_directions
from course_utils.numerics.labels import is_measured
from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.scaling import centre_and_scale
from course_utils.numerics.settings import check_count
from course_utils.quality.overlaps import persistence
from course_utils.quality.ranks import Places, distance_ranks, true_places
from course_utils.reporting import TextTable, about

__all__ = ["Scores", "persistence", "score_map", "score_table"]

SAMPLE = 2000  # rows scored; each is still compared with every other row
FEWEST_ROWS = 4  # any three can be drawn exactly in a plane, so their scores would say nothing
HAIR = 1e-12  # of a map's size: only just more than rounding
HEADINGS = {
    "neighbours_kept": "neighbours kept",
    "trustworthiness": "trustworthiness",
    "distance_correlation": "distance rank correlation",
    "label_accuracy": "label accuracy",
}


@dataclass(frozen=True, repr=False)
class Scores:
    """Four scores for one map. Higher is better, and 1 is perfect."""

    neighbours_kept: float  # the share of a row's k nearest that are its k nearest on the map
    trustworthiness: float  # falls when the map puts true strangers side by side
    distance_correlation: float  # Spearman's: are the distances in the right order?
    label_accuracy: float | None  # how often the k nearest on the map vote for the right label
    rows: int
    rows_scored: int
    note: str = ""  # why labels that were given have no accuracy

    def __repr__(self) -> str:
        return repr(score_table({"map": self}))

    def _repr_html_(self) -> str:
        return score_table({"map": self})._repr_html_()


def score_map(
    X: Any,
    Y: Any,
    labels: Any = None,
    k: int = 10,
    random_state: int = 0,
    metric: str = "euclidean",
) -> Scores:
    """Score the map Y, shape (rows, dimensions), of the data X, shape (rows, columns).

    labels: each row's class. A measurement has no classes, and gets no label accuracy.
    metric: how X's rows are compared: "euclidean", "cosine", or "precomputed" for distances.

    Over 2,000 rows, a random 2,000 are scored. For few rows, k falls to under half of them.
    """
    check_count("k", k, least=1)
    data, drawn = _checked(X, Y, labels, metric)
    n = len(data)
    k = min(k, (n - 1) // 2)
    # The map is searched in a random order, so that sorted rows cannot settle its ties.
    rng = np.random.default_rng(random_state)
    order = rng.permutation(n)
    rows, points = order[:SAMPLE], _parted(drawn.rows, rng)
    on_map = order[Neighbours.among(points[order]).of(range(len(rows)), k)]
    found, best = true_places(data, rows, on_map)
    kept, trust = _neighbour_scores(found, best, n, k)
    correlation = _correlation(distance_ranks(data, rows), distance_ranks(drawn, rows))
    accuracy, note = _label_accuracy(points, labels, k, order)
    return Scores(kept, trust, correlation, accuracy, n, len(rows), note)


def score_table(
    scores: Mapping[str, Scores], seconds: Mapping[str, float] | None = None
) -> TextTable:
    """Several maps' scores in one table, by name, with the time that each took if given."""
    if not isinstance(scores, Mapping) or not scores:
        raise ValueError('Give one or more scores by name, as {"PCA": score_map(X, Z)}.')
    fields = [f for f in HEADINGS if all(getattr(s, f) is not None for s in scores.values())]
    headings = ["", *(HEADINGS[field] for field in fields)]
    rows, notes = [], []
    for name, score in scores.items():
        rows.append([str(name), *(about(getattr(score, field), 3) for field in fields)])
        if seconds:
            rows[-1].append(about(seconds[name], 2))
        if score.rows_scored < score.rows:
            some, n = score.rows_scored, score.rows
            notes.append(f"Scored on a random sample of {some:,} of the {n:,} rows.")
        if score.note:
            notes.append(score.note)
    return TextTable([*headings, "seconds"] if seconds else headings, rows, [*dict.fromkeys(notes)])


def _checked(X: Any, Y: Any, labels: Any, metric: str) -> tuple[Neighbours, Neighbours]:
    rows = as_rows(X, metric)
    n = rows.shape[0]
    if n < FEWEST_ROWS:
        raise ValueError(
            f"Scores need {FEWEST_ROWS} or more rows, and X has {n}. So few can always be drawn "
            "exactly in a plane, so their scores would say nothing."
        )
    Y = as_numbers(Y, name="Y")
    if len(Y) != n or (labels is not None and np.shape(labels) != (n,)):
        raise ValueError(f"X has {n} rows. Give Y one row, and labels one value, for each of them.")
    if metric == "precomputed":
        return Neighbours(rows, metric), Neighbours(Y)
    if metric == "cosine":
        check_directions(rows)
    # Unlike the data, the map may have collapsed to a point. It then scores as chance.
    return Neighbours.among(centre_and_scale(rows)[0], metric), Neighbours(Y)


def _parted(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Move points that share a spot a hair apart, or they would all get the same neighbours."""
    stacked = pd.DataFrame(points).duplicated(keep=False).to_numpy()
    if not stacked.any():
        return points
    size = np.median(np.abs(points[points != 0])) if points.any() else 1
    return points + HAIR * size * stacked[:, None] * rng.normal(size=points.shape)


def _neighbour_scores(found: Places, best: Places, n: int, k: int) -> tuple[float, float]:
    """Neighbours kept and trustworthiness. Without ties, these are the usual formulas.

    A tied row counts as the average of the places that it shares, which leaves a random map at
    chance. Then even the best map falls short of 1, so the scale above chance is stretched to 1.
    """

    def scores(places: Places) -> np.ndarray:
        # Venna and Kaski's formula: 2 / (2n - 3k - 1) makes the worst possible map score 0.
        trust = 1 - 2 * places.mean_beyond(k) / (2 * n - 3 * k - 1)
        return np.array([places.share_within(k), trust])

    chance = scores(Places(before=np.zeros(1), last=np.full(1, n - 1)))
    room = scores(best) - chance
    # When all rows are equally far apart, no map can beat chance.
    gained = np.divide(scores(found) - chance, room, out=np.zeros(2), where=room > 1e-12)
    kept, trust = np.clip(1 - (1 - gained) * (1 - chance), 0, 1)
    return float(kept), float(trust)


def _correlation(true: np.ndarray, mapped: np.ndarray) -> float:
    if np.ptp(true) == 0 or np.ptp(mapped) == 0:  # there is no order to keep, or none was kept
        return 0.0
    return float(np.corrcoef(true, mapped)[0, 1])


def _label_accuracy(
    Y: np.ndarray, labels: Any, k: int, order: np.ndarray
) -> tuple[float | None, str]:
    """The accuracy, or None and the reason. Rows with no label neither vote nor are scored."""
    if labels is None:
        return None, ""
    if is_measured(labels):
        return None, "No label accuracy: the labels are measurements. Give classes as text."
    labels = np.asarray(labels)
    known = order[pd.notna(labels)[order]]
    classes = np.unique(labels[known].astype(str), return_inverse=True)[1]
    classmates = np.bincount(classes)[classes] - 1
    scored = np.flatnonzero(classmates)[:SAMPLE]  # a row alone in its class can get no vote
    if len(scored) == 0:
        return None, "No label accuracy: no two rows share a label."
    votes = classes[Neighbours.among(Y[known]).of(scored, k)]
    # A row of a small class asks only as many as its classmates could outvote.
    voters = np.minimum(k, 2 * classmates[scored] - 1)
    winners = np.empty_like(scored)
    for count in np.unique(voters):
        winners[voters == count] = mode(votes[voters == count, :count], axis=1)[0]
    return float(np.mean(winners == classes[scored])), ""
