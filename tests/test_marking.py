"""Marking, on notebooks as students really hand them in. The slow tests need bubblewrap."""

import copy
import csv
import json
import os
import re
import socket
import subprocess
import zipfile

import mark
import nbformat
import pytest
from build import ROOT, SOURCES, notebook_path, source_numbered
from editions.solutions import fill_in
from lessons import exercises_of
from marking import sandbox
from marking.answers import Answers
from marking.submissions import read_submissions
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course_utils.copies import exercise_name, fresh_copy
from course_utils.exercises import find

LOSS = "def my_loss(y_hat, y):\n    {}\n    return np.mean((y_hat - y) ** 2) / 2"


def handout(number="01", solved=True):
    notebook = fresh_copy(nbformat.read(notebook_path(source_numbered(number)), 4))
    if solved:
        fill_in(notebook)
    return notebook


def cell_of(notebook, name):
    return next(cell for cell in notebook.cells if exercise_name(cell) == name)


def changed(**sources):
    """Lesson 01, solved, but with these exercises' cells replaced."""
    notebook = handout()
    for name, source in sources.items():
        cell_of(notebook, f"01-{name}").source = source
    return notebook


def hand_in(folder, notebooks):
    for name, notebook in notebooks.items():
        file = folder / "in" / (name if "." in name else f"{name}.ipynb")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
    return folder / "in"


def read_marks(out):
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def lost(folder, notebooks):
    """Mark these, and return for each student the exercises that earned nothing."""
    mark.main([str(hand_in(folder, notebooks)), str(folder / "out")])
    return {
        student: {name.partition("-")[2] for name in list(row)[4:] if row[name] == "0"}
        for student, row in read_marks(folder / "out").items()
    }


def page(folder, student):
    return next((folder / "out" / "feedback").glob(f"*_{student}.html")).read_text("utf-8")


def answers_in(notebook, folder):
    (submission,) = read_submissions(hand_in(folder, {"one": notebook}))
    return Answers(submission.cells, submission.assignment)


@pytest.mark.parametrize(
    ("source", "letter"),
    [
        ('my_answer = "c"', "c"),
        ('check("01-diagnose", "b")', "b"),
        ('my_answer = "a"\nmy_answer = "c"\ncheck("01-diagnose", my_answer)', "c"),
        ('my_answer = "c"\ncheck("01-diagnose", my_answer)\nmy_answer = "a"', "c"),
        ('my_answer = c\ncheck("01-diagnose", my_answer)', "not a letter in quotes"),
        ('my_answer = "c\ncheck("01-diagnose", my_answer)', "not a letter in quotes"),
        ('my_answer = ...\ncheck("01-diagnose", my_answer)', None),
    ],
)
def test_a_letter_is_found_without_running_anything(source, letter, tmp_path):
    assert answers_in(changed(diagnose=source), tmp_path).letter("01-diagnose") == letter


def test_written_answers_are_what_the_student_typed(tmp_path):
    notebook = handout()
    place = notebook.cells.index(cell_of(notebook, "01-loss"))
    notebook.cells[place - 1].source += "\n\nWhy a half?"
    notebook.cells.insert(place + 1, new_markdown_cell("It cancels\nthe 2."))
    written = answers_in(notebook, tmp_path).written()
    assert written == [("Exercise: write the loss", "Why a half?\n\nIt cancels\nthe 2.")]


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["ada.ipynb", "ben.ipynb"], ["ada", "ben"]),
        (["week 1/ada.ipynb", "week 1/ben.ipynb"], ["ada", "ben"]),
        (["week 1/Ada L/01.ipynb", "week 1/Ben K/work/01.ipynb"], ["Ada L", "Ben K"]),
        (["ada.ipynb", ".ipynb_checkpoints/ada.ipynb", "__MACOSX/ada.ipynb"], ["ada"]),
    ],
)
def test_students_are_named_by_file_or_folder(files, students, tmp_path):
    folder = hand_in(tmp_path, dict.fromkeys(files, handout()))
    assert [submission.student for submission in read_submissions(folder)] == students


def test_with_no_sandbox_it_refuses_and_points_to_colab(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="1"):
        lost(tmp_path, {"ada": handout()})
    assert "--notebook" in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.slow
def test_every_lesson_solved_gets_full_marks_and_untouched_gets_none(tmp_path):
    numbers = {source.stem.partition("_")[0]: source for source in SOURCES}
    notebooks = {f"all{n}": handout(n) for n in numbers}
    lost(tmp_path, notebooks | {f"none{n}": handout(n, solved=False) for n in numbers})
    marks = read_marks(tmp_path / "out")
    assert list(marks["all01"])[:5] == ["file", "student", "right", "out_of", "00-ink"]
    for n, source in numbers.items():
        total = str(len(exercises_of(source)))
        assert (marks[f"all{n}"]["right"], marks[f"all{n}"]["out_of"]) == (total, total), page(
            tmp_path, f"all{n}"
        )
        assert (marks[f"none{n}"]["right"], marks[f"none{n}"]["out_of"]) == ("0", total)
        assert "<pre>" not in page(tmp_path, f"none{n}")


@pytest.mark.slow
def test_one_accident_costs_one_exercise(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS_TO_CALL", 8)
    accidents = {
        "syntax": ("x = (1 +", "Python cannot read this"),
        "loop": ("while True: print('again')", "endless loop"),
        "sleep": ("import time; time.sleep(999)", "did not finish"),
        "crash": ("import os; os.abort()", "crashed Python"),
        "exit": ("raise SystemExit", "SystemExit"),
        "memory": ("np.ones(10**9)", "MemoryError"),
        "input": ("input()", "EOFError"),
    }
    # The gradient leans on the broken loss, which must not cost it its own mark.
    gradient = """def my_gradient(position, x, y):
    J = lambda p: my_loss(p[0] * x + p[1], y)
    return [(J(position + h) - J(position - h)) / 2e-4 for h in 1e-4 * np.eye(2)]"""
    notebooks = {
        student: changed(loss=LOSS.format(line), gradient=gradient)
        for student, (line, _) in accidents.items()
    }
    assert lost(tmp_path, notebooks) == dict.fromkeys(accidents, {"loss"})
    for student, (_, words) in accidents.items():
        assert words in page(tmp_path, student)


def untidy_notebooks():
    wrong = "def my_loss(y_hat, y):\n    return 0"
    stripped, backwards, copied, mended, one_cell, rerun = (handout() for _ in range(6))
    stripped["metadata"] = {}
    stripped.cells = [{"cell_type": c.cell_type, "source": c.source} for c in stripped.cells]
    backwards.cells.reverse()
    copied.cells += copy.deepcopy(handout(solved=False).cells)
    mended.cells.insert(0, new_code_cell(wrong))
    code = [cell.source for cell in one_cell.cells if exercise_name(cell)]
    one_cell.cells = [new_code_cell("\n".join([*code[:3], "oops = = 1", *code[3:]]))]
    cell_of(rerun, "01-loss").execution_count = 9
    rerun.cells.append(new_code_cell(wrong, execution_count=4))

    helpers = changed(loss="def my_loss(y_hat, y):\n    return HALF * mean(squares(y_hat - y))")
    helpers.cells.insert(3, new_code_cell("from statistics import *\nHALF = 1\nHALF /= 2"))
    helpers.cells.append(new_code_cell("def squares(a):\n    return [float(v**2) for v in a]"))
    helpers.cells.append(new_code_cell("HALF = 7\nwhile True: pass"))
    magics = "%%time\n!pip install nothing\n%matplotlib inline\nnp.mean?\n" + LOSS.format("pass")
    renamed = 'check("01-loss", lambda a, b: np.mean((a - b) ** 2) / 2)'
    earlier = """def my_original_units(position, mean, deviation):
    w = secant_slope(lambda x: position[0] * (x - mean) / deviation, 0, 1)
    return w, position[1] - w * mean"""
    return {
        "stripped": stripped,
        "backwards": backwards,
        "copied": copied,
        "mended": mended,
        "one_cell": one_cell,
        "rerun": rerun,
        "helpers": helpers,
        "magics": changed(loss=magics),
        "renamed": changed(loss=renamed),
        "earlier": changed(units=earlier),
    }


@pytest.mark.slow
def test_untidy_notebooks_lose_nothing(tmp_path):
    notebooks = untidy_notebooks()
    assert lost(tmp_path, notebooks) == dict.fromkeys(notebooks, set())


@pytest.mark.slow
def test_only_working_code_of_the_students_own_earns_a_mark(tmp_path):
    saved = changed(loss='def my_loss(y_hat, y):\n    return 0\ncheck("01-loss", my_loss)')
    cell_of(saved, "01-loss").outputs = [new_output("stream", text="Correct.")]
    exercise = find("01-loss")
    seen = [*exercise.cases(), *exercise.edges.values()]
    by_heart = {tuple(y.tolist()): float(exercise.solve(y_hat, y)) for y_hat, y in seen}
    sources = {
        "imports": "from course_utils.exercises.lesson01 import loss as my_loss",
        "inside": "def my_loss(a, b):\n    from course_utils.exercises.lesson01 import loss\n"
        "    return loss(a, b)",
        "uses": "def my_loss(y_hat, y):\n    return loss(y_hat, y)",
        "asks": "def my_loss(a, b):\n    return use('01-loss')(a, b)",
        "prints": "def my_loss(y_hat, y):\n    print('Correct.')\n    return 'Correct.'",
        "by_heart": f"def my_loss(y_hat, y):\n    return {by_heart}.get(tuple(y), 0)",
    }
    notebooks = {"saved": saved} | {name: changed(loss=code) for name, code in sources.items()}
    assert lost(tmp_path, notebooks) == dict.fromkeys(notebooks, {"loss"})


@pytest.mark.slow
def test_an_answer_reaches_no_file_secret_or_server_of_ours(tmp_path, monkeypatch):
    (tmp_path / "grades.txt").write_text("private")
    monkeypatch.setenv("MARKERS_SECRET", "private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        lines = {
            "reads": f"open({str(tmp_path / 'grades.txt')!r})",
            "writes": f"open({str(tmp_path / 'grades.txt')!r}, 'w')",
            "copies": f"open({str(tmp_path / 'in' / 'reads.ipynb')!r})",
            "solutions": f"open({str(ROOT / 'course_utils/exercises/lesson01.py')!r})",
            "secret": "import os; os.environ['MARKERS_SECRET']",
            "connects": f"import socket; socket.create_connection({server.getsockname()}, 1)",
            "fills": "open('big', 'wb').writelines(bytes(2**20) for _ in range(200))",
            "scratch": "open('notes.txt', 'w').write('allowed')",
        }
        notebooks = {student: changed(loss=LOSS.format(line)) for student, line in lines.items()}
        assert lost(tmp_path, notebooks) == dict.fromkeys(lines, {"loss"}) | {"scratch": set()}
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        assert (tmp_path / "grades.txt").read_text() == "private"
        # The control: outside the sandbox, each of those lines works.
        monkeypatch.chdir(tmp_path)
        for student in ("reads", "copies", "solutions", "secret", "connects", "writes"):
            exec(lines[student], {})
        server.accept()[0].close()


@pytest.mark.slow
def test_the_reports_of_a_zip_with_odd_names_and_files(tmp_path, capsys):
    no_half = changed(loss="def my_loss(y_hat, y):\n    return np.mean((y_hat - y) ** 2)")
    signed = copy.deepcopy(no_half)
    signed.cells += [new_markdown_cell("**Name:** Zoë <b>Ng</b>"), new_markdown_cell("<script>x")]
    cut_short = json.dumps(handout()).encode()[:500]
    files = {
        "=1+1": no_half,
        "a": signed,
        "cut": cut_short,
        "essay.pdf": b"%PDF\xff",
        "list": b"[]",
    }
    files["other"] = nbformat.v4.new_notebook(cells=[new_code_cell("1 + 1")])
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as zipped:
        for file in hand_in(tmp_path, files).iterdir():
            zipped.write(file, f"class/{file.name}")
    arguments = [str(tmp_path / "class.zip"), str(tmp_path / "out")]
    mark.main(arguments)

    assert "2 of 6 files marked" in capsys.readouterr().out
    marks = read_marks(tmp_path / "out")
    assert set(marks) == {"'=1+1", "Zoë <b>Ng</b>", "cut", "essay", "list", "other"}
    assert marks["'=1+1"]["right"] == "7" and marks["cut"]["right"] == ""
    feedback = page(tmp_path, "Zoë_b_Ng_b_")
    assert "&lt;script&gt;x" in feedback and not re.search("<b>|<script", feedback)
    summary = (tmp_path / "out" / "class.html").read_text("utf-8")
    assert re.search(r"<h2>(.*)</h2>\n<p>(.*)</p>", summary).groups() == (
        "01-loss: 0 right, 2 wrong, 0 untried",
        "2 × That is the mean squared error. Our loss is half of it.",
    )
    assert "class/essay.pdf: It cannot be read" in summary

    (tmp_path / "out" / "marks.csv").write_text("the instructor's own changes")
    with pytest.raises(SystemExit, match="1"):
        mark.main(arguments)
    assert (tmp_path / "out" / "marks.csv").read_text() == "the instructor's own changes"


COLAB_FILES = """
import os, shutil

def upload():
    return {os.path.basename(shutil.copy(os.environ["CHOSEN"], ".")): b""}

def download(file):
    shutil.unpack_archive(file, os.environ["DOWNLOADS"])
"""


@pytest.mark.slow
@pytest.mark.parametrize("has_sandbox", [True, False])
def test_the_marking_notebook_on_colabs_versions(has_sandbox, colab_python, tmp_path):
    environment = {"CHOSEN": str(tmp_path / "class.zip"), "DOWNLOADS": str(tmp_path / "out")}
    environment |= {"PYTHONPATH": str(tmp_path / "path")} | ({} if has_sandbox else {"PATH": ""})
    if not has_sandbox:
        try:
            subprocess.run([colab_python, "-c", "import numpy"], user=65534, check=True, cwd="/")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("This needs root, as on Colab, and a Python that any user can run")
    (tmp_path / "path/google/colab").mkdir(parents=True)
    (tmp_path / "path/google/colab/files.py").write_text(COLAB_FILES)
    # Its parent's folder holds the submissions.
    peeks = LOSS.format("import os; os.listdir(f'/proc/{os.getppid()}/cwd/marks')")
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as zipped:
        zipped.writestr("ada.ipynb", json.dumps(handout()))
        zipped.writestr("ben.ipynb", json.dumps(changed(loss=peeks)))
    mark.main(["--notebook", str(tmp_path / "marking.ipynb")])
    cells = nbformat.read(tmp_path / "marking.ipynb", 4).cells
    (tmp_path / "cells.py").write_text("\n".join(cell.source for cell in cells[1:]))
    result = subprocess.run(
        [colab_python, "cells.py"],
        cwd=tmp_path,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert ("the user nobody" in result.stdout) != has_sandbox
    assert [row["right"] for row in read_marks(tmp_path / "out").values()] == ["8", "7"]
