"""The Colab and solutions editions, and what export will and will not write over."""

import base64
import io
import os
import re
import subprocess
import zipfile

import export
import nbformat
import pytest
from build import ROOT, SOURCES, from_source, notebook_path, source_numbered
from controls import MOVE_CONTROLS
from editions.handout import MissingData, data_used
from editions.output import staged
from editions.solutions import is_exercise, solved
from lessons import exercises_of
from nbformat.v4 import new_code_cell, new_output

from course_utils.copies import tags, without

every_lesson = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    """Read one lesson of one edition, as the command wrote it."""
    folder = tmp_path_factory.mktemp("editions")
    for name in ("colab", "solutions", "colab+solutions"):
        export.main([name, str(folder / name)])
    return lambda name, source: nbformat.read(next((folder / name).glob(f"{source.stem}*")), 4)


def carried(notebook):
    archive = re.search(r'b64decode\("(.+?)"', notebook.cells[0].source)[1]
    return zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).namelist()


def write(out, **files):
    with staged(out) as folder:
        for name, text in files.items():
            (folder / name).write_text(text)


def contents(folder):
    return {file.name: file.read_text() for file in folder.glob("[!.]*")}


def test_an_export_replaces_its_own_files_and_keeps_the_rest(tmp_path):
    write(tmp_path, a="old", b="old")
    (tmp_path / "notes").write_text("mine")
    write(tmp_path, a="new")
    write(tmp_path, b="new")
    assert contents(tmp_path) == {"a": "new", "b": "new", "notes": "mine"}


@pytest.mark.parametrize("name", ["a", "b"], ids=["edited", "added"])
def test_a_users_file_stops_the_whole_export(tmp_path, name):
    write(tmp_path, a="old", c="old")
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match="not as an export left it"):
        write(tmp_path, a="new", b="new", c="new")
    assert contents(tmp_path) == before


def test_a_folder_of_lessons_is_refused(tmp_path, capsys):
    lesson = tmp_path / f"{SOURCES[0].stem}.ipynb"
    lesson.write_text("mine")
    with pytest.raises(SystemExit, match="1"):
        export.main(["colab", str(tmp_path)])
    assert "Name a new folder" in capsys.readouterr().err
    assert os.listdir(tmp_path) == [lesson.name] and lesson.read_text() == "mine"


@pytest.mark.parametrize(
    "code, files",
    [
        ("datasets.digits()  # not datasets.mnist()\nwords = 3", set()),
        ('%matplotlib inline\nread_table(DATA / "words.npz")', {"words.npz"}),
        ("X = datasets.mnist().X", {"mnist_5000.npz"}),
        ("from course_utils.datasets import words as w, PENGUINS", {"words.npz", "penguins.csv"}),
    ],
)
def test_the_data_that_code_uses(code, files):
    assert data_used(code) == files


@pytest.mark.parametrize(
    "code",
    [
        'read_table(DATA / "absent.csv")',
        'read_table(DATA / f"{name}.csv")',
        'read_table(files.DATA.joinpath("penguins.csv"))',
        'read_table(DATA / "../README.md")',
        'read_table("data/penguins.csv")',
        'read_table("../data/penguins.csv")',
        'read_table(PENGUINS.with_name("words.npz"))',
        f"read_table({str(ROOT / 'data' / 'penguins.csv')!r})",
        f"read_table(Path({str(ROOT / 'data')!r}) / name)",
    ],
)
def test_a_file_that_would_not_reach_the_class_stops_the_export(code):
    with pytest.raises(MissingData, match="Put the file in data/"):
        data_used(code)


@every_lesson
def test_a_lesson_carries_only_its_own_answers(edition, source):
    answers = [name for name in carried(edition("colab", source)) if "/lesson" in name]
    assert answers == [f"course_utils/exercises/lesson{source.stem.partition('_')[0]}.py"]


def test_a_lesson_carries_only_its_own_data(edition):
    def data(number):
        names = carried(edition("colab", source_numbered(number)))
        return {os.path.basename(name) for name in names if "/data/" in name}

    assert data("01") == set()
    assert {"penguins.csv", "words.npz", "README.md"} <= data("11")


def test_an_exercise_cell_without_a_stub_is_an_error():
    with pytest.raises(ValueError, match="needs one my_"):
        solved('check("01-loss", loss)')


@every_lesson
def test_editions_change_only_the_set_up_and_the_exercises(edition, source):
    notebooks = [edition(name, source) for name in ("colab", "solutions", "colab+solutions")]
    colab, solutions, both = ([cell.source for cell in n.cells] for n in notebooks)
    lesson = without(from_source(source)).cells
    assert not any(tags(cell) & {"guard", "answer"} for n in notebooks for cell in n.cells)
    assert both == colab[:1] + solutions[1:] and solutions[0] == lesson[0].source
    assert colab[2:] == [cell.source for cell in lesson[2:]]
    changed = [new != old for new, old in zip(solutions, colab, strict=True)]
    assert changed[1:] == [is_exercise(cell) for cell in lesson[1:]]
    for notebook in notebooks:
        nbformat.validate(notebook)


@pytest.mark.slow
@every_lesson
def test_the_colab_edition_and_its_solutions_on_colabs_versions(
    edition, source, colab_python, tmp_path
):
    """One pass does it all: the hand-out's set-up cell, the lesson with its guards and committed
    outputs, then every solution, which must be right, and at the end every control."""
    notebook = nbformat.read(notebook_path(source), 4)
    notebook.cells[0].source = edition("colab", source).cells[0].source
    solutions = list(filter(is_exercise, edition("colab+solutions", source).cells))
    names = list(exercises_of(source))
    all_right = f"{len(names)} of {len(names)} right.\n  right: {', '.join(names)}\n"
    notebook.cells += [new_code_cell(cell.source) for cell in solutions]
    notebook.cells += [
        new_code_cell(
            "progress()", outputs=[new_output("stream", text=all_right)], execution_count=1
        ),
        new_code_cell(MOVE_CONTROLS),
    ]
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    nbval = ["--nbval", "--nbval-current-env", f"--nbval-sanitize-with={ROOT}/tests/nbval.cfg"]
    result = subprocess.run(
        [colab_python, "-m", "pytest", "-q", "--color=no", *nbval, "lesson.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": "", "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    code_cells = sum(cell.cell_type == "code" for cell in notebook.cells)
    assert result.returncode == 0 and f"{code_cells} passed" in result.stdout, result.stdout[-8000:]
