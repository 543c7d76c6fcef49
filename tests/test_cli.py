"""down-to-two, on a small course of its own. test_install.py runs it on the real one."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from build import ROOT, execute
from editions.solutions import is_exercise, solved
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_utils import cli
from course_utils.copies import STAMP, exercise_name, tags
from course_utils.exercises import find


def publish(path, text="# Lesson é", printed="1"):
    cell = new_code_cell("print(1)", outputs=[new_output("stream", text=printed)])
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), cell]), path)


def work_on(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[1].source = "print('mine')"
    notebook.cells[1].outputs = [new_output("stream", text="mine")]
    notebook.cells.append(new_markdown_cell("My notes"))
    nbformat.write(notebook, path)


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    folder.mkdir()
    publish(folder / "00_first.ipynb")
    publish(folder / "01_second.ipynb")
    monkeypatch.setattr(cli, "NOTEBOOKS", folder)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def mine(course, capsys):
    cli.main(["--copy-only"])
    capsys.readouterr()
    return course.parent / "my-lessons"


def test_copies_are_whole_unrun_and_trusted(mine):
    assert sorted(snapshot(mine)) == ["00_first.ipynb", "01_second.ipynb"]
    notebook = nbformat.read(mine / "00_first.ipynb", 4)
    nbformat.validate(notebook)
    assert [cell.source for cell in notebook.cells] == ["# Lesson é", "print(1)"]
    assert notebook.cells[1].outputs == []
    assert NotebookNotary(data_dir=jupyter_data_dir()).check_signature(notebook)


def test_a_second_run_adds_only_what_is_missing(mine, capsys):
    work_on(mine / "00_first.ipynb")
    before = snapshot(mine)
    (mine / "01_second.ipynb").unlink()
    cli.main(["--copy-only"])
    assert snapshot(mine) == before
    assert capsys.readouterr().out == f"Your lessons are in {mine}: 1 added, 1 left as they were.\n"


@pytest.mark.parametrize("edited", [False, True])
def test_only_changed_text_is_a_newer_version(course, mine, capsys, edited):
    if edited:
        for lesson in mine.iterdir():
            work_on(lesson)
    before = snapshot(mine)
    publish(course / "00_first.ipynb", printed="rebuilt on another machine")
    publish(course / "01_second.ipynb", text="# A better lesson")
    cli.main(["--copy-only"])
    said = capsys.readouterr().out
    assert "01_second.ipynb has a newer version" in said and "00_first" not in said
    assert snapshot(mine) == before


def test_renaming_an_old_copy_brings_the_new_one(course, mine, capsys):
    publish(course / "01_second.ipynb", text="# A better lesson")
    (mine / "01_second.ipynb").rename(mine / "01_old.ipynb")
    cli.main(["--copy-only"])
    assert nbformat.read(mine / "01_second.ipynb", 4).cells[0].source == "# A better lesson"
    assert "newer" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "cannot be read"),
        (b"\xff\x00\xfe", "cannot be read"),
        (b"[]", "cannot be read"),
        (b'{"cells": [{}]}', "cannot be read"),
        (b'{"cells": [], "metadata": null}', "cannot be read"),
        (b'{"cells": [], "metadata": {}}', "was not copied by this command"),
    ],
)
def test_another_file_with_a_lessons_name_is_kept(mine, capsys, content, message):
    (mine / "00_first.ipynb").write_bytes(content)
    cli.main(["--copy-only"])
    assert (mine / "00_first.ipynb").read_bytes() == content
    assert f"00_first.ipynb {message}" in capsys.readouterr().out


def test_the_courses_own_folder_is_left_alone(course, capsys):
    before = snapshot(course)
    cli.main([str(course), "--copy-only"])
    assert snapshot(course) == before
    assert len(capsys.readouterr().out.splitlines()) == 1


def test_a_file_in_place_of_the_folder_is_an_error(course, tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="2"):
        cli.main(["notes", "--copy-only"])
    assert "Name a folder" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("port", ["99999", "0", "-1", "http"])
def test_a_port_out_of_range_is_refused_before_anything_is_copied(course, port, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--port", port])
    assert "from 1 to 65535" in capsys.readouterr().err and not Path("my-lessons").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows refuses links to ordinary users")
def test_a_loop_of_links_is_an_error(course, capsys):
    Path("loop").symlink_to("loop")
    with pytest.raises(SystemExit, match="2"):
        cli.main(["loop", "--copy-only"])
    assert "Name a folder" in capsys.readouterr().err


@pytest.mark.parametrize("place", [".", "figures"])
def test_from_inside_the_folder_it_means_that_folder(mine, place, monkeypatch, capsys):
    (mine / place).mkdir(exist_ok=True)
    monkeypatch.chdir(mine / place)
    cli.main(["--copy-only"])
    assert f"in {mine}: 0 added" in capsys.readouterr().out and not Path("my-lessons").exists()


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Copies as the command of commit 8f21aef made them, in my-lessons."""
    old = tmp_path / "old"
    old.mkdir()
    archive = subprocess.check_output(["git", "archive", "8f21aef"], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=old, check=True)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    command = [sys.executable, "-c", "from course_utils.cli import main; main(['--copy-only'])"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(old)}, check=True)
    return tmp_path / "my-lessons"


def edit(file, change):
    notebook = nbformat.read(file, 4)
    change(notebook.cells, {exercise_name(cell): cell for cell in notebook.cells})
    nbformat.write(notebook, file)


def solve_all(cells, _):
    for cell in filter(is_exercise, cells):
        cell.source = solved(cell.source)


def half_way(cells, exercises):
    """Lesson 01: one right with a helper, one wrong, one broken, one half done, and a note."""
    loss, secant = exercises["01-loss"], exercises["01-secant"]
    loss.source = loss.source.replace("...", "half(np.mean((y_hat - y) ** 2))")
    loss.outputs = [new_output("stream", text="Correct. The loss is zero only if\n")]
    cells.insert(cells.index(loss), new_code_cell("def half(a):\n    return a / 2"))
    secant.source = secant.source.replace("...", "f(w)")
    secant.outputs = [new_output("stream", text="Not yet. With\n")]
    gradient, walk = exercises["01-gradient"], exercises["01-walk"]
    gradient.source = gradient.source.replace("return", "error = w * x + b - y\n    return")
    walk.source = walk.source.replace("return ...", "while w\n    return ...")
    exercises["01-diagnose"].source = 'my_answer = "c"\ncheck("01-diagnose", my_answer)'
    exercises["01-units"].source = exercises["01-units"].source.replace(
        "return", "# plan\n    return"
    )
    cells.append(new_markdown_cell("Ask about é"))


@pytest.mark.slow
def test_it_says_how_far_each_lesson_has_got_and_opens_the_latest(released, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(cli, "open_lab", lambda lesson, *_, **__: opened.append(lesson.name))
    cli.main([])
    edit(released / "04_pca.ipynb", solve_all)
    edit(released / "01_linear_regression.ipynb", half_way)
    os.utime(released / "04_pca.ipynb", (1e9, 1e9))
    (released / "07_tsne_digits.ipynb").touch()  # looked at and saved, but not begun
    capsys.readouterr()
    cli.main([])
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "  01_linear_regression: 1 of 7 exercises right, and 1 written but not checked "
        "(last worked on)",
        "  04_pca: 0 of 6 exercises right, and 6 written but not checked",
    ]
    cli.main(["--update"])
    assert opened == ["00_start_here.ipynb", *["01_linear_regression.ipynb"] * 2]


def sources(file):
    return [cell.source for cell in nbformat.read(file, 4).cells]


@pytest.mark.slow
def test_an_update_carries_the_students_cells_and_keeps_every_old_file(released, capsys):
    file = released / "01_linear_regression.ipynb"
    untouched = sources(file)
    edit(file, half_way)
    theirs = [source for source in sources(file) if source not in untouched]
    (released / "04_pca.old-1.ipynb").write_text("an earlier one")
    before = snapshot(released)
    cli.main(["--update", "--copy-only"])
    after = snapshot(released)
    assert set(before.values()) <= set(after.values())
    assert after["01_linear_regression.old-1.ipynb"] == before[file.name]

    cli.main(["fresh", "--copy-only"])
    for fresh in Path("fresh").iterdir():
        assert fresh.name == file.name or sources(fresh) == sources(released / fresh.name)
    notebook = nbformat.read(file, 4)
    nbformat.validate(notebook)
    assert NotebookNotary(data_dir=jupyter_data_dir()).check_signature(notebook)
    assert not any(tags(cell) & {"guard", "answer"} for cell in notebook.cells)
    lesson = sources(Path("fresh", file.name))
    assert [source for source in sources(file) if source not in lesson] == theirs
    assert len(notebook.cells) == len(lesson) + 2

    cli.main(["--update", "--copy-only"])
    assert snapshot(released) == after


@pytest.mark.slow
def test_an_update_keeps_a_note_under_its_exercise_and_brings_an_import(released):
    def change(cells, exercises):
        cells[3].source += "\nimport math\nimport os"
        loss = exercises["01-loss"]
        loss.source = loss.source.replace("...", "math.fsum((y_hat - y) ** 2) / (2 * len(y))")
        cells.insert(cells.index(loss) + 1, new_markdown_cell("My note"))

    edit(file := released / "01_linear_regression.ipynb", change)
    cli.main(["--update", "--copy-only"])
    place = sources(file).index("My note")
    assert sources(file)[place - 2] == "import math" and "math.fsum" in sources(file)[place - 1]


@pytest.mark.parametrize("lesson", ["01", "my-lessons/01_second.ipynb"])
def test_a_lesson_given_for_the_folder_is_an_error(mine, lesson, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main([lesson, "--copy-only"])
    assert "DIR is the folder" in capsys.readouterr().err and not Path("01").exists()


@pytest.mark.slow
def test_a_second_update_carries_them_again(released):
    file = released / "01_linear_regression.ipynb"
    edit(file, half_way)
    cli.main(["--update", "--copy-only"])
    notebook, once = nbformat.read(file, 4), sources(file)
    notebook.metadata[STAMP] = "older"
    nbformat.write(notebook, file)
    cli.main(["--update", "--copy-only"])
    assert sources(file) == once and file.with_suffix(".old-2.ipynb").exists()


@pytest.mark.slow
def test_a_failed_update_leaves_the_copy_as_it_was(released, monkeypatch):
    def full_disk(notebook, stream):
        stream.write("{")
        raise OSError(28, "No space left on device")

    before = snapshot(released)
    monkeypatch.setattr(nbformat, "write", full_disk)
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--update", "--copy-only"])
    assert snapshot(released) == before


@pytest.mark.slow
def test_every_released_answer_is_carried_to_its_exercise(released):
    answers = {}
    for file in released.iterdir():
        edit(file, solve_all)
        answers[file] = {cell.source for cell in nbformat.read(file, 4).cells if is_exercise(cell)}
    cli.main(["--update", "--copy-only"])
    for file, written in answers.items():
        cells = [cell for cell in nbformat.read(file, 4).cells if is_exercise(cell)]
        names = [exercise_name(cell) for cell in cells]
        assert written <= {cell.source for cell in cells}
        assert len(names) == len(set(names)) and all(map(find, names))


@pytest.mark.slow
def test_an_updated_copy_runs_on_the_answers_that_were_carried(released, tmp_path):
    file = released / "01_linear_regression.ipynb"
    edit(file, solve_all)
    cli.main(["--update", "--copy-only"])
    cells = execute(nbformat.read(file, 4), tmp_path).cells
    printed = "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    assert printed.count("Correct.") == 7 and "Running on your my_gradient." in printed
