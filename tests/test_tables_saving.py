"""Table.save: one line for each input row, safe in a spreadsheet, and over no other file."""

import csv

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from course_utils import read_table
from course_utils.datasets import PENGUINS


def test_one_line_for_every_row(tmp_path):
    table = read_table(PENGUINS.read_bytes().replace(b"39.5,17.4", b",17.4"), "species")
    Z = np.random.default_rng(0).normal(size=(342, 2))
    figure = Figure()
    figure.add_subplot().scatter(*Z.T)
    numbers, picture = table.save(Z, tmp_path / "new" / "map.v2", figure)
    assert (numbers.name, picture.name) == ("map.v2.csv", "map.v2.png")
    assert imread(picture).std() > 0
    saved = pd.read_csv(numbers)
    assert list(saved) == ["row", "species", "z1", "z2", "note", "source"]
    assert list(saved.row) == list(range(2, 346))
    assert list(saved.species) == list(pd.read_csv(PENGUINS).species)
    np.testing.assert_allclose(saved[["z1", "z2"]].dropna(), Z, rtol=1e-12)
    unmapped = "not mapped: most measurements missing"
    notes = saved.set_index("row").note.dropna().to_dict()
    assert notes == {3: "filled: bill_length_mm", 5: unmapped, 273: unmapped}


def test_names_clusters_and_the_source_go_with_their_rows(tmp_path):
    text = b"Cars\n\ncar,cluster,x,y\n=Fiat,18.5,1,2\nSaab,-2.5,,\n\nVolvo,,3,5\n"
    table = read_table({"cars.csv": text}, "cluster", names="car")
    (path,) = table.save([[1, 2], [3, 4]], tmp_path / "map", clusters=[1, 0])
    assert path.read_text("utf-8-sig").splitlines() == [
        "row,car,cluster (in file),z1,z2,cluster,note,source",
        "4,'=Fiat,18.5,1.0,2.0,1,,cars.csv",
        "5,Saab,-2.5,,,,not mapped: most measurements missing,cars.csv",
        "7,Volvo,,3.0,4.0,0,,cars.csv",
    ]
    with pytest.raises(ValueError, match="one for each row"):
        table.save([[1, 2], [3, 4]], tmp_path / "map", clusters=[1])


@pytest.mark.parametrize(
    ("ending", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89P")]
)
def test_the_name_chooses_the_kind_of_picture(ending, start, tmp_path):
    table = read_table(PENGUINS)
    numbers, picture = table.save(table.X[:, :2], tmp_path / f"fig.{ending}", Figure())
    assert (numbers.name, picture.name) == ("fig.csv", f"fig.{ending}")
    assert picture.read_bytes().startswith(start) and b"penguins.csv" in picture.read_bytes()


def test_formulas_stay_text_and_accents_survive(tmp_path):
    labels = ["=1+1", "+A1", "-A1", "@SUM(A1)", "a;=1+1", "-1", "Adélie"]
    text = "=kind,x\n" + "".join(f"{label},1.5\n" for label in labels)
    (path,) = read_table(text.encode(), "=kind").save(np.full((7, 3), -0.5), tmp_path / "map")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    head, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert head == ["row", "'=kind", "z1", "z2", "z3", "note", "source"]
    assert [row[1] for row in rows] == [
        "'=1+1",
        "'+A1",
        "'-A1",
        "'@SUM(A1)",
        "a;'=1+1",
        *labels[5:],
    ]
    assert {row[2] for row in rows} == {"-0.5"}


@pytest.mark.parametrize("name", ["in", "in.csv", "sub/../in", "soft", "hard", "dangling", "art"])
def test_nothing_is_replaced(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = tmp_path / "in.csv"
    source.write_bytes(PENGUINS.read_bytes())
    (tmp_path / "sub").mkdir()
    try:
        if name == "hard":
            (tmp_path / "hard.csv").hardlink_to(source)
        elif name in ("soft", "dangling"):
            (tmp_path / f"{name}.csv").symlink_to(source if name == "soft" else "elsewhere")
    except OSError:
        pytest.skip("This user may not make links, as is usual on Windows.")
    (tmp_path / "art.png").write_text("mine")
    table = read_table(source)
    for number in (2, 3):
        paths = table.save(table.X[:, :2], name, Figure())
        assert all(path.stem.endswith(f"-{number}") for path in paths)
    assert source.read_bytes() == PENGUINS.read_bytes()
    assert (tmp_path / "art.png").read_text() == "mine"
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("Z", "says"), [(np.zeros((344, 2)), "all 342"), (np.full((342, 2), np.nan), "NaN")]
)
def test_a_map_that_does_not_fit_is_refused(Z, says, tmp_path):
    with pytest.raises(ValueError, match=says):
        read_table(PENGUINS).save(Z, tmp_path / "map")
    assert not list(tmp_path.iterdir())
