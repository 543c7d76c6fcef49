"""Which rows sum up the others, and so are not data."""

import re

import numpy as np
import pandas as pd

from course_utils.tables.cells import words_of

TOTAL = re.compile(r"(.{1,40} )?(sub[ -]?)?totals?:?|sum:?", re.IGNORECASE)
STATISTIC = re.compile(r"mean|average|avg|median|min(imum)?|max(imum)?|sd|st ?dev|std|count")
STATISTICS = ["sum", "mean", "median", "min", "max", "std", "count"]
CLOSING_ROWS = 8  # how near the end a row of statistics must be
ROUNDED = 0.02  # how far a statistic, shown to two or three figures, may be from the true one
EXACT = 1e-4  # likewise for a sum


def find_totals(captions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Which rows sum up the others? "Total" may be a cereal, so the numbers must agree.

    captions: each row's first word, or "". values: number columns, with NaN for gaps.
    """
    codes, distinct = pd.factorize(captions)
    totals = np.array([bool(TOTAL.fullmatch(caption)) for caption in distinct])[codes]
    if totals.any() and _add_up(values, totals).mean() < 0.5:
        totals[:] = False

    last = len(values) - 1
    for i in range(max(3, len(values) - CLOSING_ROWS), len(values)):
        filled = np.isfinite(values[i]).sum()
        if STATISTIC.fullmatch(words_of(captions[i])):
            above = pd.DataFrame(values[:i][~totals[:i]])
            statistics = np.array([getattr(above, name)() for name in STATISTICS])
            totals[i] |= _agree(values[i], statistics, ROUNDED).sum(axis=1).max() > filled / 2
        elif i == last:
            ordinary = np.isfinite(values[:i]) & ~totals[:i, None]
            agreeing = _agree(values[i], values[:i].sum(axis=0, where=ordinary), EXACT).sum()
            # With no word to go by, one column that adds up could be chance.
            totals[i] |= agreeing > max(1, filled / 2)
    return totals


def _add_up(values: np.ndarray, named: np.ndarray) -> np.ndarray:
    """For each row named as a total: is it the sum of its own section, or of the whole table?"""
    ordinary = np.where(named[:, None], 0, np.nan_to_num(values))
    claims, places = values[named], np.flatnonzero(named)
    running = ordinary.cumsum(axis=0)
    since_last = np.diff(running[places], axis=0, prepend=0)
    until_next = np.diff(running[places], axis=0, append=running[-1:])
    section_sizes = np.diff(places, prepend=-1) - 1

    agree = _agree(claims, since_last, ROUNDED / 10)
    # Some columns may hold averages, so one sum is enough, unless it is the sum of one row.
    section = np.where(section_sizes > 1, agree.any(axis=1), agree.mean(axis=1) > 0.5)
    leads_section = _agree(claims, until_next, EXACT).mean(axis=1) > 0.5
    whole = _agree(claims, running[-1], ROUNDED / 10).any(axis=1)
    # A total outlives the rows that were filtered out or corrected, but it still dwarfs the rest.
    dwarfs = (np.abs(claims) > 2 * np.abs(ordinary).max(axis=0)).mean(axis=1) >= 0.5
    return section | leads_section | whole | dwarfs


def _agree(claimed: np.ndarray, expected: np.ndarray, tolerance: float) -> np.ndarray:
    return np.isclose(claimed, expected, rtol=tolerance, atol=0) & (expected != 0)
