"""The rule that tells measurements from classes."""

import numpy as np
import pandas as pd
import pytest

from course_utils import datasets
from course_utils.numerics.labels import is_measured

PENGUINS = pd.read_csv(datasets.PENGUINS)
CLASSES = {
    "digits": np.arange(200) % 10,
    "a few digits": [3, 8, 9],
    "cylinders": [4, 6, 8] * 30,
    "codes with gaps": [1.0, 2.0, np.nan] * 10,
    "codes with None": [1, 2, None],
    "nullable codes": pd.array([1, 2, None], "Int64"),
    "years": PENGUINS["year"],
    "many classes": np.repeat(range(40), 5),
    "many clusters and noise": np.repeat(range(-1, 99), 3),
    "text": PENGUINS["sex"],
    "numbers as text": ["1.5", "2.5", "3.25"],
    "categories": pd.Series([0.5, 1.5, 2.25], dtype="category"),
    "true and false": [True, False],
    "nothing known": [np.nan, np.nan],
}
MEASURED = {
    "fractions": datasets.iris().X[:50, 3],
    "grams": PENGUINS["body_mass_g"],
    "grams of a few": PENGUINS["body_mass_g"][:12],
    "ages": np.repeat(range(18, 80), 10),
    "row numbers": np.arange(100),
    "fractions with None": [18.5, None, 31.0],
    "nullable": pd.array([130, None, 95, 210], "Int64"),
}


@pytest.mark.parametrize("case", CLASSES)
def test_classes(case):
    assert is_measured(CLASSES[case]) is False


@pytest.mark.parametrize("case", MEASURED)
def test_measurements(case):
    assert is_measured(MEASURED[case]) is True
