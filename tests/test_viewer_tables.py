"""A map of the reader's own table: colours, metrics, sparse rows, row numbers, and saving."""

import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from course_utils import view_map
from course_utils.figures import fonts
from course_utils.viewer import maps

pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")
RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 6)) + 1
Z = X[:, :2]
TABLE = pd.DataFrame({"mass": X[:, 0], "island": ["Dream", "Biscoe"] * 20})


def layer_of(view):
    return view.scene["panels"][0]["layers"][0]


@pytest.mark.parametrize(
    "given",
    [{"labels": X[:, 0]}, {"colour": X[:, 0]}, {"colour": "mass", "values": TABLE}],
    ids=["labels", "colour", "column"],
)
def test_a_measurement_is_a_scale_and_never_classes(given):
    view = view_map(Z, **given)
    assert "classes" not in layer_of(view) and np.array_equal(layer_of(view)["values"], X[:, 0])
    figure = view.figure()
    assert figure.axes[1].get_ylim() == (X[:, 0].min(), X[:, 0].max()) and not figure.legends


def test_the_picture_follows_the_colour_chosen_in_the_browser():
    view = view_map(Z, values=TABLE)
    assert view.scene["map"]["choices"] == ["nothing", "mass", "island"]
    view.answers["colour"](1)
    assert view.figure().axes[1].get_ylabel() == "mass"
    view.answers["colour"](2)
    figure = view.figure()
    assert [text.get_text() for text in figure.legends[0].texts] == ["Biscoe", "Dream"]
    assert len(figure.axes) == 1


@pytest.mark.parametrize(
    ("table", "metric"),
    [(X, "cosine"), (sparse.coo_array(X), "cosine"), (cdist(X, X, "cosine"), "precomputed")],
    ids=["dense", "sparse", "precomputed"],
)
def test_true_neighbours_follow_the_metric(table, metric):
    rows = view_map(Z, X=table, metric=metric).scene["map"]["rows"]
    assert np.array_equal(rows["neighbours"], cdist(X, X, "cosine").argsort()[:, 1:11])
    assert ("values" in rows) == (metric != "precomputed")  # distances are no columns to show


def test_a_sparse_table_stays_sparse_and_shows_each_rows_largest():
    rows, columns = np.repeat(np.arange(2000), 2), np.arange(4000) * 10
    counts = sparse.csr_matrix((np.tile([1, 7], 2000), (rows, columns)), shape=(2000, 50_000))
    view_map(Z, X=X)  # so that imports are not counted
    tracemalloc.start()
    view = view_map(RNG.normal(size=(2000, 2)), X=counts, colour="column 10")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6  # made dense, it would be 800 MB
    found = view.answers["describe"]([3])
    assert (found["own_columns"], found["values"]) == ([["column 70", "column 60"]], [["7", "1"]])
    assert np.flatnonzero(layer_of(view)["values"]).tolist() == [0]


def test_the_lasso_gives_places_and_row_numbers():
    view = view_map(Z, row_numbers=pd.Series(np.arange(40) * 2 + 5))
    view.answers["select"]([0, 3])
    assert (view.selected.tolist(), view.selected_rows.tolist()) == ([0, 3], [5, 11])


@pytest.mark.parametrize(
    ("kind", "start"),
    [("html", b"<!doctype"), ("pdf", b"%PDF"), ("svg", b"<?xml"), ("PNG", b"\x89PNG")],
)
def test_save_writes_that_kind_of_file_and_replaces_none(kind, start, tmp_path):
    (mine := tmp_path / f"map.v1.{kind}").write_text("mine")
    view = view_map(Z, colour=X[:, 0])
    paths = [view.save(mine), view.save(str(mine))]
    assert [path.name for path in paths] == [f"map.v1-2.{kind}", f"map.v1-3.{kind}"]
    assert mine.read_text() == "mine" and paths[0].read_bytes().startswith(start)


def test_names_stay_text_in_a_saved_svg(tmp_path):
    odd = ["<b>&", "$a_$", r"$\nothing$"]
    path = view_map(Z[:3], odd, title="</svg>").save(tmp_path / "new" / "map.svg")
    texts = {text.text for text in ElementTree.parse(path).iterfind(".//{*}text")}
    assert texts >= {*odd, "</svg>"}


def test_saving_says_when_letters_would_be_boxes(monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "_installed", list)
    with pytest.warns(UserWarning, match="drawn as boxes"):
        view_map(Z[:2], ["東京", "大阪"]).save(tmp_path / "map.pdf")


def test_a_copy_with_no_kernel_says_which_columns_it_lacks(monkeypatch):
    monkeypatch.setattr(maps, "MAX_CELLS_OFFLINE", 100)
    data = view_map(Z, X=X).data(offline=True)
    assert sorted(data["map"]["colourings"]) == [0, 1, 2] and "first 2 columns" in data["note"]
