"""read_table, against pandas' reading of the clean penguins file and against tables by hand."""

import csv
import gzip
import io
import re
import zipfile
from datetime import datetime
from itertools import count

import ipywidgets
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from course_utils import datasets, read_table
from course_utils.datasets import PENGUINS
from course_utils.tables import body, bulk
from course_utils.tables.sources import MAX_BYTES

FRAME = pd.read_csv(PENGUINS)
FEATURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
KEPT = FRAME.dropna(subset=FEATURES)
RAW = PENGUINS.read_bytes()
HEAD, *BODY = csv.reader(io.StringIO(RAW.decode()))


def read(text, *arguments, **options):
    return read_table(text.encode(), *arguments, **options)


def written(rows=(HEAD, *BODY), encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def respelled(change, columns=range(2, 6)):
    """The penguins, with each measurement written another way."""
    body = [[change(c) if j in columns and c != "NA" else c for j, c in enumerate(r)] for r in BODY]
    return [HEAD, *body]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


def repacked(raw, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as source, zipfile.ZipFile(file, "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def grouped(thousands, decimal):
    marks = str.maketrans({",": thousands, ".": decimal})
    return respelled(lambda cell: f"{float(cell):,g}".translate(marks))


def assert_penguins(table):
    np.testing.assert_array_equal(table.X, KEPT[FEATURES])
    assert list(table.labels) == list(KEPT.species)


SUMS = [f"{value:.10g}" for value in FRAME[FEATURES].sum()]
MEANS = [f"{value:.1f}" for value in FRAME[FEATURES].mean()]
SWAP = str.maketrans(",.", ".,")
TITLE = [["Penguins, Palmer Station"], ["Rows", "344"], []]
FORMS = {
    "clean": RAW,
    "decimal commas": written(grouped("", ","), delimiter=";"),
    "quoted decimal commas": written(grouped("", ",")),
    "3,750": written(grouped(",", ".")),
    "3.750,0": written(
        respelled(lambda cell: f"{float(cell):,.1f}".translate(SWAP)), delimiter=";"
    ),
    "3 750": written(grouped("\u202f", ","), delimiter="\t"),
    "3'750": written(grouped("'", "."), delimiter=";"),
    "exponents": written(respelled(lambda cell: f"{float(cell):.3E}")),
    "units": written(respelled(lambda cell: f"{cell} mm", range(2, 5))),
    "pipes": written(delimiter="|"),
    "byte-order mark": written(encoding="utf-8-sig"),
    "Unicode text": written(encoding="utf-16", delimiter="\t"),
    "old Mac": written(lineterminator="\r"),
    "sep=": b"sep=;\r\n" + written(delimiter=";"),
    "spaces": written(quoting=csv.QUOTE_ALL).replace(b",", b" , "),
    "empty rows and columns": written([["", *r, "", ""] for r in [[], HEAD, [], *BODY, [], []]]),
    "title": written([*TITLE, HEAD, *BODY]),
    "padded title": written([*[r + [""] * (8 - len(r)) for r in TITLE], HEAD, *BODY]),
    "group headings": written([["who"] * 2 + ["size"] * 4 + ["other"] * 2, HEAD, *BODY]),
    "units row": written([HEAD, ["", "", "mm", "mm", "mm", "g", "", ""], *BODY]),
    "header again": written([HEAD, *BODY[:99], HEAD, *BODY[99:]]),
    "totals": written([HEAD, *BODY, ["Total", "", *SUMS, "", ""], ["Mean", "", *MEANS, "", ""]]),
    "bare totals": written([HEAD, *BODY, ["", "", *SUMS, "", ""]]),
    "footnote": written([HEAD, *BODY, [], ["Source: Palmer Station"]]),
    "pandas index": FRAME.to_csv().encode(),
    "shuffled ids": FRAME.assign(BirdID=np.arange(344) * 7919 % 9973).to_csv(index=False).encode(),
    "xlsx": workbook(
        Birds=[["Penguins"], [], HEAD, *FRAME.to_numpy(object, na_value=None).tolist()]
    ),
    "notes sheet": workbook(Notes=[["Version", 2], ["Sizes in mm"]], Birds=[HEAD, *BODY]),
    "padded with NUL": RAW.replace(b"Adelie", b"Adelie\0", 1),
    "xlsx of text": workbook(Birds=grouped("", ",")),
    "gzip": gzip.compress(RAW),
    "a DataFrame": FRAME,
    "a DataFrame of pandas' own types": FRAME.convert_dtypes().astype({"species": "category"}),
    "a DataFrame of text": pd.read_csv(PENGUINS, dtype=str, keep_default_na=False),
    "a DataFrame with the label as index": FRAME.set_index("species"),
    "single spaces": written(delimiter=" "),
    "aligned": FRAME.to_string(index=False).encode(),
    "aligned, with an index": FRAME.to_string().encode(),
    "aligned, with blanks": FRAME.to_string(index=False, na_rep="").encode(),
    "write.table": written([HEAD, *([n, *r] for n, r in enumerate(BODY, 1))], delimiter=" "),
    "write.table with commas": written([HEAD, *([n, *r] for n, r in enumerate(BODY, 1))]),
    "a separator ends each row": written([HEAD, *([*row, ""] for row in BODY)]),
    "total on top": written([HEAD, ["Total", "", *SUMS, "", ""], *BODY]),
} | {
    f"gaps as {gap}": RAW.replace(b"NA", gap.encode())
    for gap in ["", "n/a", "#N/A", "NaN", "NULL", "None", "-", "?", ".", "#DIV/0!", "Missing"]
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_table(form):
    table = read_table(FORMS[form], label=" SPECIES")
    assert_penguins(table)
    assert table.feature_names == FEATURES


def test_summary_accounts_for_every_row_and_column():
    table = read_table(PENGUINS, "species")
    assert list(table.rows) == list(KEPT.index + 2)
    assert table.left_out == {"island": "text", "sex": "text", "year": "years"}
    for fact in ["342 of 344", "missing): row 5, 273", "Adelie (151)", "body_mass_g: 2700 to 6300"]:
        assert fact in repr(table)


def test_no_header_keeps_the_first_row():
    table = read_table(written(BODY), label="column A")
    assert_penguins(table)
    assert (table.rows[0], table.header) == (1, 0)
    assert read("1,5;2,5\n3,25;0,5\n2,0;7,5").X.tolist() == [[1.5, 2.5], [3.25, 0.5], [2, 7.5]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_accents(encoding):
    table = read_table("espèce;prix\nAdélie;1,5 €\nŒuf;2 €\n".encode(encoding), "ESPÈCE")
    assert (list(table.labels), table.X.tolist()) == (["Adélie", "Œuf"], [[1.5], [2]])


def test_other_encodings_can_be_named():
    raw = "вид,x\nкот,1.5\n".encode("cp1251")
    assert read_table(raw, "вид", encoding="cp1251").labels[0] == "кот"


def test_uploads_and_open_files():
    widget = ipywidgets.FileUpload()
    if ipywidgets.__version__ < "8":
        widget.metadata, widget.data, widget._counter = [{"name": "a.csv"}], [RAW], 1
    else:
        file = {"name": "a.csv", "type": "", "size": 1, "last_modified": 0}
        widget.set_state({"value": [file | {"content": memoryview(RAW)}]})
    for upload in [widget, widget.value, {"a.csv": RAW}]:
        assert_penguins(table := read_table(upload, "species"))
        assert table.source == "a.csv"
    with open(PENGUINS) as text, open(PENGUINS, "rb") as binary:
        for source in [text, binary, io.StringIO(RAW.decode()), io.BytesIO(RAW), str(PENGUINS)]:
            assert_penguins(read_table(source, "species"))


def test_gaps_take_the_median_of_the_mapped_rows():
    table = read("a,b,c\n1.5,10,7\n2.5,,9\n,1000,\n4.5,30,8\n9.5,80,lost\n", missing="lost")
    assert table.X.tolist() == [[1.5, 10, 7], [2.5, 30, 9], [4.5, 30, 8], [9.5, 80, 8]]
    assert (list(table.rows), list(table.filled)) == ([2, 3, 5, 6], [False, True, False, True])
    assert "median: 2, in row 3, 6" in repr(table)


def test_a_number_that_marks_gaps():
    text = "a,b\n1.5,2\n-999.0,5\n2.5,3\n"
    assert "missing=[-999]" in repr(read(text))
    assert read(text, missing=[-999]).X[1, 0] == 2


def test_rows_are_numbered_as_in_a_spreadsheet():
    table = read('Title\n\nname,x,y\n"two\nlines",1.5,2\n\nb,2.5,7\nc,3.5,1\n', "name", skip=[7])
    assert (list(table.rows), list(table.labels)) == ([4, 6], ["two\nlines", "b"])


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["NA", "None", "", "EU"], ["NA", "None", "(blank)", "EU"]),
        (["10", "2", "2.0", "-1"], [10, 2, 2, -1]),
        (["1.1", "1.10", "01", "1"], ["1.1", "1.10", "01", "1"]),
        (["Good", "Min", "Average", "Max"], ["Good", "Min", "Average", "Max"]),
    ],
)
def test_labels_are_kept(cells, labels):
    rows = [["kind", "x", "y"], *zip(cells, [1.5, 9, 4, 2], [3, 8, 1, 5], strict=True)]
    table = read_table(written(rows), "kind")
    assert (table.labels.tolist(), table.feature_names) == (labels, ["x", "y"])


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("n", range(1, 31), "row numbers"),
        ("PassengerId", RNG.permutation(900)[:30], "ids"),
        ("Sample No.", range(501, 531), "ids"),
        ("subject", [1, 1, 2] * 10, "ids"),
        ("area", ["02139", "10001", "94110"] * 10, "ids"),
        ("patientid", RNG.permutation(900)[:30], "ids"),
        ("Customer number", RNG.permutation(900)[:30], "ids"),
        ("product code", [7, 3, 5] * 10, "ids"),
        ("SEQN", range(73557, 73587), "ids"),
        ("revenue", RNG.integers(10**9, 10**10, 30), None),
        ("seed number", RNG.permutation(2000)[:30], None),
        ("price index", 80 + RNG.permutation(200)[:30], None),
        ("lines of code", RNG.integers(10, 9000, 30), None),
        ("date of visit", [45352.25, 45360.5, 45001.75] * 10, "dates or times"),
        ("flag", ["TRUE", "FALSE", "NA"] * 10, None),
        ("vintage", [1999, 2004, 2020] * 10, "years"),
        ("YearBuilt", [1850, 1920, 2001] * 10, "years"),
        ("when", ["31.01.2024", "2024-02-01", "1/2/24"] * 10, "dates or times"),
        ("date", [20240131, 20240201, 20231105] * 10, "dates or times"),
        ("size", ["3 ft", "4 ft", "5"] * 10, "text, such as '3 ft'"),
        ("rare", ["1.5"] + [""] * 29, "mostly empty"),
        ("height", range(150, 180), None),
        ("mass", np.sort(RNG.permutation(900)[:30]), None),
        ("mass_g", RNG.integers(1950, 2030, 30), None),
        ("0", range(30), None),
        ("1", [0] * 30, None),
        ("years_of_study", [1, 4, 2] * 10, None),
        ("number of rooms", [1, 4, 2] * 10, None),
        ("glycaemic index", [55, 70, 41] * 10, None),
        ("acid", RNG.permutation(900)[:30], None),
        ("Na", [140, 135, 138] * 10, None),
    ],
)
def test_measurements_are_told_from_other_numbers(name, cells, reason):
    rows = [["x", "y", name], *zip(np.sin(range(30)), np.cos(range(30)), cells, strict=True)]
    table = read_table(written(rows))
    assert table.left_out.get(name) == reason
    assert (name in table.feature_names) == (reason is None)


def test_anything_is_a_feature_if_asked_for():
    table = read_table(PENGUINS, "species", ["YEAR", "Body mass (g)", "island"])
    islands = pd.get_dummies(FRAME.island)
    assert table.feature_names == ["year", "body_mass_g", *("island = " + islands.columns)]
    np.testing.assert_array_equal(table.X[:, 2:], islands)
    np.testing.assert_array_equal(table.X[:, 0], FRAME.year)
    dates = workbook(A=[["day", "x"], [datetime(1970, 1, 3), 1.5], [datetime(1971, 1, 1), 2]])
    assert read_table(dates).left_out == {"day": "dates or times"}
    assert read_table(dates, features="day").X.tolist() == [[2], [365]]


@pytest.mark.parametrize(
    "names",
    [range(64), ["kind", *range(400, 1030, 10)], ["kind", *range(63)], np.geomspace(400, 900, 64)],
)
def test_a_header_of_numbers(names):
    X = datasets.digits().X[:50].astype(int)
    table = read_table(written([names, *X]))
    np.testing.assert_array_equal(table.X, X)
    np.testing.assert_array_equal(read_table(written(X)).X, X)


def test_small_tables_are_not_mistaken():
    assert read("dose,y\n1,2\n2,4\n3,7\n4,9\n5,11").feature_names == ["dose", "y"]
    assert read(",y\n0,2\n1,4\n2,7").feature_names == ["y"]
    assert read("k,Na\na,140\nb,135\nc,150").feature_names == ["Na"]
    assert read("k,v\na,lost\nb,135\nc,150\nd,7").feature_names == ["v"]
    assert len(read("k,x\n" + "total,1.5\npartial,2\n" * 3).X) == 6
    assert read("k,x\n" + "a,1.5\na,2\nSubtotal,3.5\n" * 3).X.max() == 2


def test_percent_currency_and_signs():
    table = read('a,b,c,d\n12.5%,"$1,200.50",−3,"1,23,456"\n-50 %,-$7,+.5,12\n')
    assert table.X.tolist() == [[0.125, 1200.5, -3, 123456], [-0.5, -7, 0.5, 12]]
    assert read('a,b\n"($1,200.50)",2.5-\n$7,4').X.tolist() == [[-1200.5, -2.5], [7, 4]]


def test_columns_with_one_name_are_both_kept():
    table = read("x,x,y\n1.5,2,3\n4,5.5,6\n")
    assert (table.feature_names, table.X[1].tolist()) == (["x (A)", "x (B)", "y"], [4, 5.5, 6])


def test_doubts_are_listed():
    table = read("k,x,y,z\ncat,1.5,2,3\nCat,4,5\ndog,7,1,9\n", "k")
    assert "Too few cells in row 3" in repr(table)
    assert "different labels: 'Cat', 'cat'" in repr(table)
    mixed = read("x,ticket\n" + "1.5,113803\n2.5,A/5\n4,17463\n" * 9)
    assert "'A/5' in row 3" in mixed.left_out["ticket"]


TRANSITIONAL = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
STRICT = b"purl.oclc.org/ooxml/spreadsheetml/main"
PRICE_AND_PLACE = b"price;lat\n8,65;51.507\n9,10;48.857\n7,25;52.520\n"
SHEETS = workbook(One=[["x"], [1.5], [3]], Two=[["y"], [1.234], [7]])


@pytest.mark.parametrize(
    ("raw", "says", "cure", "X"),
    [
        (b"a;b\n1,234;5\n2,500;9", "'1,234' in row 2.*decimal=", {"decimal": ","}, [1.234, 5]),
        (b"a\tb\n1.234\t5\n2.500\t9", "'1.234' in row 2.*decimal=", {"decimal": ","}, [1234, 5]),
        (b'a,b\n"1,234",5\n950,9', "'1,234' in row 2.*decimal=", {"decimal": "."}, [1234, 5]),
        (b"a,b\n1.5,5\nlost,9\n2,4", "'a'.*'lost' in row 3.*ignore=", {"ignore": "a"}, [5]),
        (b"a\n1.5\nlost\n2\n4", "'lost' in row 3.*missing=", {"missing": ["lost"]}, [1.5]),
        (b"10,20,30\n4,9,2\n7,1,5", "Row 1.*header=False", {"header": False}, [10, 20, 30]),
        (b"k,2019,2020\na,2100,1\nb,7,3000", "Row 1.*header=1", {"header": 1}, [2100, 1]),
        (b"size\n1,5\n2,25\n7,5", "Row 2.*header=", {"separator": ";"}, [1.5]),
        (b"a:b\n1.5:2\n3:4.5", "separator=", {"separator": ":"}, [1.5, 2]),
        (PRICE_AND_PLACE, "'51.507' in row 2 of 'lat'", {"decimal": "both"}, [8.65, 51.507]),
        (PRICE_AND_PLACE, "decimal=','", {"decimal": ","}, [8.65, 51507]),
        (
            b"k,2022,2020,2015\nA,5100,4900,4100\nB,30,28,25",
            "header=1",
            {"header": 1},
            [5100, 4900, 4100],
        ),
        (b"x,seen\n1.5,45352\n2,45001", "'seen'.*day numbers.*ignore=", {"ignore": "seen"}, [1.5]),
        (b"x,pay\n1.5,45352\n2,45001", r"keep=\['pay'\]", {"keep": "pay"}, [1.5, 45352]),
        (SHEETS, r"\['One', 'Two'\].*sheet=", {"sheet": "Two"}, [1.234]),
    ],
    ids=count(),
)
def test_ambiguity_names_the_argument_that_settles_it(raw, says, cure, X):
    with pytest.raises(ValueError, match=says):
        read_table(raw)
    assert read_table(raw, **cure).X[0].tolist() == X


@pytest.mark.parametrize("cell", ["heavy", "<5", "3,75", "37%", "3.7 kg", "inf", "1e+308", "3_750"])
def test_a_stray_cell_is_named(cell):
    rows = [HEAD, *(list(row) for row in BODY)]
    rows[200][5] = cell
    with pytest.raises(ValueError, match=f"'body_mass_g'.*'{re.escape(cell)}' in row 201"):
        read_table(written(rows))


@pytest.mark.parametrize(
    ("source", "options", "says"),
    [
        (b"", {}, "no rows of data"),
        (written([HEAD]), {}, "no rows of data"),
        (b"a,b\nx,y\nz,w", {}, "No column holds measurements"),
        (b"a,b\n1.5,2\n3,4,5\n6,7", {}, "Row 3 has 3 cells"),
        (b'a,b\n1.5,2\n"3,4\n6,7', {}, "Row 3 has a quotation mark"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), {}, r"old \.xls"),
        (written(encoding="utf-16-le"), {}, "encoding='utf-16-le'"),
        (SHEETS[:999], {}, "not a readable .xlsx"),
        (SHEETS, {"sheet": "Three"}, "One"),
        (RAW, {"label": "kind"}, "no column named 'kind'.*'species'"),
        (RAW, {"header": 0}, "count from 1"),
        (RAW, {"decimal": ";"}, "decimal must"),
        (RAW, {"separator": "tab"}, "separator must"),
        (b"x,x\n1.5,2\n3,4", {"label": "x"}, r"more than one.*x \(A\)"),
        (b"d,x\n1/2/2024,1.5\n3/2/2024,2", {"features": ["d"]}, "year first"),
        (b"Survey\n\na,b,c\nx,y,z\nu,v,w", {}, "No column holds measurements"),
        (RAW, {"encoding": "cp-1215"}, "no encoding 'cp-1215'"),
        (gzip.compress(RAW)[:999], {}, "damaged gzip"),
        (repacked(SHEETS, TRANSITIONAL, STRICT), {}, "Strict Open XML"),
        (b"a b c\n1.5 2 3\n4 5.25\n6 7 8", {}, "Row 3 has 2 cells between its spaces"),
        (b'v\n"[1, 2]"\n"[1, 2, 3]"', {}, "row 3 is not 2 ordinary numbers"),
        (f'v\n"{np.ones(2000)}"'.encode(), {}, "row 2 was shortened"),
        (b"mpg,x\n1.5,2\nlow,3\n2.5,4", {"label": "mpg"}, "'low' in row 3"),
        (pd.DataFrame(), {}, "no rows"),
        ((), {}, "0 files"),
        ({"a": RAW, "b": RAW}, {}, "2 files"),
    ],
    ids=count(),
)
def test_refusals(source, options, says):
    with pytest.raises(ValueError, match=says):
        read_table(source, **options)


def test_formulas_give_their_saved_results():
    raw = workbook(A=[["x", "twice"], [1.5, "=2*A2"]])
    with pytest.raises(ValueError, match="B2 has no saved result"):
        read_table(raw)
    saved = repacked(repacked(raw, b"<v />", b"<v></v>"), b"<v></v>", b"<v>3</v>")
    assert read_table(saved).X.tolist() == [[1.5, 3]]
    zero = repacked(saved, b"<v>3</v>", b"<v>0</v>")
    with pytest.raises(ValueError, match="B2 has no saved result"):
        read_table(zero)
    assert read_table(repacked(zero, b'fullCalcOnLoad="1"', b"")).X.tolist() == [[1.5, 0]]


def test_size_limit_comes_before_reading(tmp_path, monkeypatch):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    swollen = repacked(SHEETS, b"</workbook>", b" " * MAX_BYTES + b"</workbook>")
    zipped = gzip.compress(bytes(MAX_BYTES + 1), 1)
    assert len(swollen) < 1e6 and len(zipped) < 1e6
    monkeypatch.setattr("pathlib.Path.read_bytes", None)
    monkeypatch.setattr("course_utils.tables.sheets.load_workbook", None)
    for source in [tmp_path / "big.csv", {"big.csv": bytes(MAX_BYTES + 1)}, swollen, zipped]:
        with pytest.raises(ValueError, match="100 MB.*sample"):
            read_table(source)
    with pytest.raises(ValueError, match="cells.*sample"):
        read_table(b"1,2\n" * 10_000 + b"1," * 10_000)


@given(
    arrays(float, st.tuples(st.integers(1, 3), st.integers(2, 5)), elements=st.floats(-1e30, 1e30)),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_floats_come_back_exactly(X, marks, encoding):
    frame = pd.DataFrame(X).add_prefix("x")
    raw = frame.to_csv(index=False, sep=marks[0], decimal=marks[1]).encode(encoding)
    table = read_table(raw, features=list(frame), decimal=marks[1])
    np.testing.assert_array_equal(table.X, X)


@given(st.text(',;\t\n"0123.-%ae ', max_size=60))
def test_any_text_gives_finite_numbers_or_advice(text):
    try:
        table = read(text)
    except ValueError as error:
        assert str(error).endswith((".", ".)"))  # our sentences, not a library's
    else:
        assert np.isfinite(table.X).all() and table.X.shape[0] == len(table.rows) > 0


NUMBERS = np.random.default_rng(1).normal(5, 2, (12, 3))


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, ["column A", "column B", "column C"]),
        ({"fmt": "%25.17g", "header": "a b c"}, ["a", "b", "c"]),
        ({"header": "my data"}, ["column A", "column B", "column C"]),
        ({"delimiter": ",", "header": "a,b,c", "comments": ""}, ["a", "b", "c"]),
    ],
)
def test_savetxt(options, names):
    np.savetxt(file := io.BytesIO(), NUMBERS, **options)
    table = read_table(file.getvalue())
    np.testing.assert_array_equal(table.X, NUMBERS)
    assert table.feature_names == names


CARS = pd.DataFrame(
    {"mpg": [21.0, 22.8, 18.7, 14.3], "hp": [110, 93, 175, 245]},
    index=["Mazda RX4", "Datsun 710", "Hornet Sportabout", "Duster 360"],
)


@pytest.mark.parametrize(
    "source",
    [
        CARS,
        CARS.to_csv().encode(),
        CARS.to_string().encode(),
        CARS.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC).encode(),
        CARS.to_csv(sep="\t", index_label=False).encode(),
    ],
    ids=count(),
)
def test_row_names_as_r_and_pandas_write_them(source):
    table = read_table(source)
    assert (table.feature_names, table.X.tolist()) == (["mpg", "hp"], CARS.to_numpy().tolist())
    assert (list(table.names), list(table.rows)) == (list(CARS.index), [2, 3, 4, 5])


def test_names_stay_as_written_and_are_no_feature():
    table = read("tag,x,y,place\n007,1.5,2,sea\n1.10,,,air\nNA,2.5,7,land\n", names="TAG")
    assert (list(table.names), table.feature_names) == (["007", "NA"], ["x", "y"])
    assert table.frame.loc[4].to_dict() == {"x": 2.5, "y": 7, "place": "land"}
    assert read("x\n1.5\n2.5").names is None


@pytest.mark.parametrize("write", [list, tuple, np.array])
def test_a_vector_in_one_cell(write):
    X = np.random.default_rng(0).normal(size=(5, 40)).round(6)  # NumPy wraps these over lines
    frame = pd.DataFrame({"word": list("abcde"), "v": [write(x) for x in X.tolist()]})
    for source in [frame, frame.to_csv(index=False).encode()]:
        table = read_table(source, names="word")
        np.testing.assert_array_equal(table.X, X)
        assert table.feature_names[39] == "v[39]"


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_dataframes_own_numbers_are_never_in_doubt(decimal):
    frame = pd.DataFrame({"dose": [1.125, 2.125], "x": pd.Series([1.234, 2.345], dtype=object)})
    table = read_table(frame, "dose", decimal=decimal)
    assert (table.labels.tolist(), table.X.tolist()) == ([1.125, 2.125], [[1.234], [2.345]])


def test_three_decimals_between_spaces_are_decimals():
    assert read("1.234 2.345\n3.456 4.567").X.tolist() == [[1.234, 2.345], [3.456, 4.567]]


def test_true_and_false():
    table = read("a,b,c\nTRUE,true,1.5\nFALSE,False,2\nTRUE,,3\nTRUE,false,4\n")
    assert table.X[:, :2].tolist() == [[1, 1], [0, 0], [1, 0], [1, 0]]
    assert read("a,x\nTRUE,1.5\nFALSE,2\n", "a").labels.tolist() == ["TRUE", "FALSE"]


def test_a_measured_label_is_numbers():
    table = read("mpg;x\n18,5;1\n;5\n31,25;2\nNA;7\n", "mpg")
    np.testing.assert_array_equal(table.labels, [18.5, np.nan, 31.25, np.nan])
    assert "Label: mpg, a measurement from 18.5 to 31.25" in repr(table)
    mass = read_table(PENGUINS, "body_mass_g")
    np.testing.assert_array_equal(mass.labels, KEPT.body_mass_g)
    assert "a measurement from 2700 to 6300" in repr(mass)
    assert "with 2009 (119)" in repr(read_table(PENGUINS, "year"))


def test_a_total_is_known_by_its_numbers():
    cereals = "name,kcal,sugar\nCheerios,110,1.5\nTotal,100,3.5\nTrix,115,12.5\nWheaties,105,3.2"
    assert "Total" in read(cereals, "name").labels
    sales = "name,sales,staff,price a,10,2,10 b,20,2,30 Subtotal,30,4,20 c,30,4,20 d,40,6,40"
    sales += " Subtotal,70,10,30 e,60,6,30 f,70,8,60 Subtotal,130,14,45 Total,230,28,32"
    assert "".join(read(sales.replace(" ", "\n"), "name").labels) == "abcdef"
    out_of_date = "k,x,y\na,1.5,2\nb,2.5,3\nc,1,1\nTotal,9,12"
    assert list(read(out_of_date, "k").labels) == ["a", "b", "c"]


def test_none_is_an_answer_among_words():
    table = read("pain,age\nNone,30\nMild,41\nNone,25\nNone,61\n", features=["pain", "age"])
    assert table.feature_names == ["pain = Mild", "pain = None", "age"]
    assert table.X[:, 1].tolist() == [1, 0, 1, 1] and not table.filled.any()


@pytest.mark.parametrize("code", [-999, "-999", "-999.00"])
def test_a_gap_code_matches_however_it_is_spelled(code):
    assert read("a,b\n-999.0,1.5\n2.5,2.5\n3.5,3.1\n", missing=[code]).X[0, 0] == 3


def test_tiny_numbers_keep_their_digits():
    assert read("a\n0.000000000000000001234\n1.5").X[0, 0] == 1.234e-18


def test_what_comes_after_the_sample_is_read_as_carefully():
    top = "a;b\n" + "7;950\n12;30\n" * body.SAMPLE_ROWS[1]
    assert read(top + "1,5;n/a\n").X[-1].tolist() == [1.5, 490]
    assert read(top + "1.25;2\n").X[-1].tolist() == [1.25, 2]
    for last, says in [("1.234;2", "'1.234' in row 2002.*ambiguous"), ("lost;2", "'lost' in row")]:
        with pytest.raises(ValueError, match=says):
            read(top + last)


@pytest.mark.parametrize("form", [form for form in FORMS if "gaps" not in form])
@pytest.mark.parametrize("wide", [0, 1000])
def test_blocks_and_the_wide_parser_change_nothing(form, wide, monkeypatch):
    whole = read_table(FORMS[form], "species")
    monkeypatch.setattr(bulk, "BLOCK_ROWS", 91)
    monkeypatch.setattr(bulk, "WIDE", wide)
    in_blocks = read_table(FORMS[form], "species")
    assert_penguins(in_blocks)
    assert repr(in_blocks) == repr(whole)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("names", [None, "gene"])
def test_a_wide_table(names):
    X = np.random.default_rng(0).poisson(3, (20, bulk.WIDE + 1))
    frame = pd.DataFrame(X).add_prefix("x").rename_axis(names)
    np.testing.assert_array_equal(read(frame.to_csv(index=bool(names)), names=names).X, X)


def test_a_notebook_shows_the_advice_without_a_traceback(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        read_table(tmp_path / "absent.csv")
    [line] = caught.value._render_traceback_()
    assert "There is no file" in line


def test_words():
    words = datasets.words()
    assert words.X.shape == (300, 384) and len(set(words.names)) == 300
    similarity = words.X @ words.X.T - 2 * np.eye(300)
    assert np.mean(words.labels[similarity.argmax(axis=1)] == words.labels) > 0.8
