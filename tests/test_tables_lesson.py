"""Lesson 11 on other people's files, with only its settings changed, and in any order of cells."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from build import SOURCES, from_source
from test_tables_upload import choose

from course_utils.copies import without
from course_utils.tables.messages import TableError

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::RuntimeWarning")]
LESSON = without(from_source(next(source for source in SOURCES if source.name.startswith("11"))))
CELLS = [cell.source for cell in LESSON.cells[1:] if cell.cell_type == "code"]
RNG = np.random.default_rng(0)


def place(text):
    (found,) = [i for i, source in enumerate(CELLS) if text in source]
    return found


BUTTON, READ, SAVE = place("upload_button()"), place("Workspace(upload)"), place("mine.table.save")
COMPARE, CHOOSE = place("mine.maps = "), place("choice = ")


class Session:
    """The lesson's cells, run in one namespace as a kernel would run them."""

    def __init__(self, names):
        self.names = names

    def run(self, first, last=None, **settings):
        for source in CELLS[first : (last or first) + 1]:
            lines = source.splitlines()
            for name, value in settings.items():
                lines = [f"{name} = {value!r}" if x.startswith(f"{name} = ") else x for x in lines]
            exec("\n".join(lines), self.names)
            plt.close("all")

    def upload(self, name, frame, **options):
        choose(self.names["upload"], name, frame.to_csv(index=False).encode(), **options)


@pytest.fixture(scope="module")
def practised():
    session = Session({})
    session.run(0, BUTTON - 1)
    return session.names


@pytest.fixture
def lesson(practised, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session(dict(practised))
    session.run(BUTTON)
    return session


def measurements(rows, columns):
    X = RNG.normal(size=(rows, columns)) + 9 * RNG.integers(3, size=(rows, 1))
    return pd.DataFrame(X).add_prefix("x")


AWKWARD = measurements(60, 3).mask(np.eye(60, 3, dtype=bool)).assign(constant=7)
AWKWARD["kind"] = ["$\\frac$", "=1+1", "<b>", "", "two\nlines", "_x"] * 10
CARS = measurements(90, 4).assign(mpg=RNG.uniform(9, 45, 90).round(1), car=range(7001, 7091))
CARS.loc[3, "mpg"] = np.nan
FILES = {
    "three rows": (measurements(3, 2), {"choice": "autoencoder"}),
    "one column": (measurements(30, 1), {"choice": "PCA"}),
    "awkward labels, gaps": (AWKWARD, {"my_label": "kind", "my_names": "kind"}),
    "a measured label, names": (CARS, {"my_label": "mpg", "my_names": "car", "choice": "MDS"}),
    "no clusters": (pd.DataFrame(RNG.normal(size=(80, 3))).add_prefix("x"), {}),
    "wide": (measurements(70, 1200), {"mixed_units": False, "by_cosine": True, "components": 20}),
    "more rows than the sample": (measurements(2100, 6), {"choice": "PCA"}),
}


@pytest.mark.parametrize("name", FILES)
def test_lesson_on_another_file(name, lesson, tmp_path, capsys):
    frame, settings = FILES[name]
    lesson.upload("$my_$.csv", frame)
    lesson.run(READ, len(CELLS) - 1, **settings)
    saved, mine = pd.read_csv(tmp_path / "$my_$_map.csv"), lesson.names["mine"]
    assert list(saved.row) == list(range(2, len(frame) + 2))
    np.testing.assert_allclose(saved[["z1", "z2"]], mine.Z, rtol=1e-6, atol=1e-9)
    assert list(saved.cluster) == list(mine.clusters) and set(saved.source) == {"$my_$.csv"}
    assert (tmp_path / "$my_$_map.pdf").read_bytes().startswith(b"%PDF")
    assert "my_$.csv" in (tmp_path / "$my_$_map.html").read_text("utf-8")
    printed = capsys.readouterr().out.partition("trustworthiness ~")[0]
    assert "penguins" not in printed
    assert ("too few rows to score" in printed) == (name == "three rows")
    assert ("  label accuracy" in printed) == (name == "awkward labels, gaps")


def assert_nothing_runs(lesson, first, says):
    for cell in range(first, SAVE + 1):
        if "mine." in CELLS[cell]:
            with pytest.raises(TableError, match=says):
                lesson.run(cell)


def test_no_order_of_cells_maps_the_wrong_file(lesson, tmp_path):
    lesson.upload("first.csv", measurements(40, 3))
    lesson.run(READ, SAVE - 1)

    lesson.upload("lost.csv", measurements(40, 3), pieces=1)
    assert_nothing_runs(lesson, READ + 1, "Another file has been chosen")
    with pytest.raises(TableError, match="lost.csv has not arrived"):
        lesson.run(READ)
    assert_nothing_runs(lesson, READ + 1, "No table has been read")

    lesson.upload("second.csv", measurements(40, 3))
    with pytest.raises(TableError, match="no column named"):
        lesson.run(READ, my_label="slip")
    assert_nothing_runs(lesson, READ + 1, "No table has been read")

    lesson.run(READ, COMPARE - 1)  # as many rows as the first file, and its maps are not redrawn
    for cell in (CHOOSE, SAVE):
        with pytest.raises(TableError, match="for second.csv yet"):
            lesson.run(cell)
    assert [path.name for path in tmp_path.iterdir()] == ["uploads"]

    lesson.run(BUTTON, SAVE)  # Run All
    assert set(pd.read_csv(tmp_path / "second_map.csv").source) == {"second.csv"}
    with pytest.raises(ValueError, match="one of .*'PCA'.*not 'pca'"):
        lesson.run(CHOOSE, choice="pca")


def test_cosine_sees_only_proportions_and_a_dotted_name_is_kept(lesson, tmp_path):
    counts = pd.DataFrame({"cat": [2, 20, 1, 30], "dog": [1, 10, 2, 50]})
    lesson.upload("texts.v2.csv", counts)
    lesson.run(READ, SAVE, by_cosine=True)
    np.testing.assert_allclose(lesson.names["mine"].X[:2], np.array([[2, 1], [2, 1]]) / 5**0.5)
    assert (tmp_path / "texts.v2_map.csv").exists() and (tmp_path / "texts.v2_map.html").exists()


def test_two_rows_are_refused_in_plain_words(lesson):
    lesson.upload("pair.csv", measurements(2, 3))
    with pytest.raises(ValueError, match="at least 3 rows, and pair.csv has 2"):
        lesson.run(READ, SAVE)


def test_the_penguins_save_nothing(lesson, tmp_path, capsys):
    lesson.run(READ)
    lesson.run(SAVE)
    assert "nothing was saved" in capsys.readouterr().out and not list(tmp_path.iterdir())
