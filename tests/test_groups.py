"""describe_group, against pandas and on groups whose cause is known."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from course_utils import datasets
from course_utils.quality.groups import describe_group


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(4, 40), st.integers(1, 6), st.booleans())
def test_agrees_with_pandas(seed, rows, columns, as_sparse):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(rows, columns)) * (rng.random((rows, columns)) < rng.random(columns))
    X[0] = 1  # so that no column is constant
    frame = pd.DataFrame(X).add_prefix("column ")
    inside = rng.permutation(rows) < rng.integers(1, rows)
    group, others = frame[inside].mean(), frame[~inside].mean()
    effect = (group - others) / frame.std(ddof=0)
    expected = pd.DataFrame({"group": group, "others": others, "effect": effect})

    table = describe_group(sparse.csr_matrix(X) if as_sparse else X, inside).table
    pd.testing.assert_frame_equal(table.sort_index(), expected)
    assert table["effect"].abs().is_monotonic_decreasing


def test_a_mask_positions_and_a_dataframe_give_one_answer():
    iris = datasets.iris()
    setosa = iris.labels == "setosa"
    frame = pd.DataFrame(iris.X, columns=iris.feature_names, index=np.arange(150)[::-1])
    described = describe_group(iris.X, setosa, iris.feature_names)
    assert repr(describe_group(frame, list(range(50)))) == repr(described)
    assert repr(described).splitlines()[2].split()[-3:] == ["1.462", "4.906", "-1.96"]
    assert (described.size, described.rows, described.just_one_column) == (50, 150, None)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_units_change_no_effect_and_a_constant_column_has_none(unit):
    X = np.column_stack([np.full(6, 0.1), [0, 0, 0, 2, 2, 2]]) * unit
    effects = describe_group(X, [3, 4, 5], ["same", "differs"]).table["effect"]
    assert effects.to_dict() == {"differs": pytest.approx(2), "same": 0}


def cars(rng):
    cylinders = rng.permutation(np.repeat([3, 4, 5, 6, 8], [4, 200, 3, 85, 108]))
    weight = 400 * cylinders + rng.normal(0, 300, 400)
    return pd.DataFrame(
        {"weight": weight, "cylinders": cylinders, "year": np.arange(400) % 13 + 70}
    )


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("column", "values"),
    [("cylinders", (3, 4, 5)), ("cylinders", (6,)), ("cylinders", (8,)), ("year", (76,))],
)
def test_points_out_a_group_that_is_one_columns_values(form, column, values):
    frame = cars(np.random.default_rng(0))
    inside = frame[column].isin(values).to_numpy(copy=True)
    inside[:2] = ~inside[:2]  # a lasso is seldom exact
    described = describe_group(form(frame.to_numpy()), inside, frame.columns)
    assert (described.just_one_column, described.values) == (column, values)
    assert f"where {column} is {values[0]}" in repr(described)


def test_other_groups_are_not_blamed_on_a_column():
    rng = np.random.default_rng(0)
    frame, digits = cars(rng), datasets.digits()
    for rows in [frame["weight"] > 1600, [7], np.arange(5, 400), rng.random(400) < 0.5]:
        assert describe_group(frame, rows).just_one_column is None
    for digit in range(10):
        assert describe_group(digits.X, digits.labels == digit).just_one_column is None


def test_a_wide_sparse_table_stays_sparse():
    rows, columns = 20_000, 500_000  # 80 GB if dense
    words = np.random.default_rng(0).integers(columns, size=rows)
    words[:300] = 17
    X = sparse.csr_array((np.ones(rows), (np.arange(rows), words)), shape=(rows, columns))
    described = describe_group(X, np.arange(300))
    assert described.table.index[0] == described.just_one_column == "column 17"


def test_the_html_is_a_table_in_which_names_stay_text():
    names = ["<script>alert(1)</script>", "a & <b>b</b>", "left out"]
    X = np.column_stack([np.arange(12) < 6, np.arange(12), np.ones(12)])
    page = BeautifulSoup(describe_group(X, range(6), names, top=2)._repr_html_(), "html.parser")
    assert [cell.text for cell in page.select("tbody th")] == names[:2]
    assert names[0] in page.select("p")[-1].text
    assert not page.select("script, b")


@pytest.mark.parametrize(
    ("rows", "names", "message"),
    [
        ([], None, "empty"),
        ([False] * 4, None, "empty"),
        ([0, 1, 2, 3], None, "every row"),
        ([True, False], None, "mask has 2"),
        ([0, 0, 1, 1], None, "clusters == 1"),
        ([4], None, "from 0 to 3"),
        ([-1], None, "from 0 to 3"),
        ([0.5], None, "positions"),
        (1, None, "positions"),
        ([0], ["a"], "2 columns"),
        ([0], "ab", "2 columns"),
    ],
)
def test_bad_input_is_named(rows, names, message):
    with pytest.raises(ValueError, match=message):
        describe_group(np.arange(8).reshape(4, 2), rows, names)
