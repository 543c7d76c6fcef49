"""The problem sets: their exercises, what students are given, and how it is marked."""

import base64
import io
import json
import os
import re
import subprocess
import tomllib
import zipfile

import mark
import nbformat
import numpy as np
import pytest
import sets
from answers import problem_sets as second_answers
from build import ROOT
from marking.answers import Answers
from marking.programs import Program
from marking.submissions import read_submissions
from mutants import mutants
from nbformat.v4 import new_notebook
from problem_sets import set_helpers
from problem_sets.copies import exercises_of, form_of
from problem_sets.sources import SETS, TEXT, kind_of, read_cells, student_cells
from test_marking import COLAB_FILES, hand_in, page, read_marks

from course_utils.exercises.comparing import same
from course_utils.exercises.judging import RIGHT, UNTRIED, WRONG, judge

CODE = {name: exercise for source in SETS for name, exercise in exercises_of(source).items()}
every_set = pytest.mark.parametrize("source", SETS, ids=lambda source: source.stem)
every_exercise = pytest.mark.parametrize("name", CODE)


def copy_of(source, solved=False, **instead):
    """A student's notebook. `instead` gives some answers' code, by the end of their names."""
    cells = student_cells(source)
    stubs = [cell for cell in cells if kind_of(cell) == "exercise"]
    for cell, (name, exercise) in zip(stubs, exercises_of(source).items(), strict=True):
        if solved:
            answer = instead.get(name.partition("-")[2], exercise.source())
            cell.source = f"{answer}\n{cell.source.splitlines()[-1]}"
    return new_notebook(cells=cells)


def secrets(source):
    """Every line, long enough to be unmistakable, that only the instructor may see."""
    cells = read_cells(source)
    texts = [cell.source for cell in cells if kind_of(cell) == "scheme"] + ["**Mark scheme**"]
    for exercise in exercises_of(source).values():
        texts += [exercise.source().partition("\n")[2], exercise.explanation, *exercise.hints]
        texts += exercise.mistakes
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return {line for line in lines if len(line) > 32} | {"Mark scheme", "- [1]"}


@every_exercise
def test_every_mutation_is_refused_unless_it_is_equivalent(name):
    changed = mutants(CODE[name])
    survivors = {what for what in changed if judge(CODE[name], changed[what]).startswith(RIGHT)}
    assert changed and survivors == set(second_answers.EQUIVALENT.get(name, {}))


@every_exercise
def test_a_second_answer_is_accepted_and_agrees_on_fresh_inputs(name):
    exercise, second = CODE[name], getattr(second_answers, CODE[name].stub)
    assert judge(exercise, second).startswith(RIGHT)
    assert judge(exercise, exercise.solve).startswith(RIGHT)
    for case in exercise.cases(range(100, 150)):
        assert same(second(*case), exercise.solve(*case), exercise.tolerance), case


@every_exercise
def test_each_mistake_gets_its_own_message(name):
    assert CODE[name].mistakes
    for message, answer in CODE[name].mistakes.items():
        assert judge(CODE[name], answer) == f"{WRONG} {message}"


@every_set
def test_stubs_match_the_exercises_and_marks_add_up(source):
    cells = read_cells(source)
    stubs = [cell.source for cell in cells if kind_of(cell) == "exercise"]
    for stub, (name, exercise) in zip(stubs, exercises_of(source).items(), strict=True):
        assert stub.splitlines()[0] == exercise.source().splitlines()[0]
        assert stub.endswith(f'check_shape("{name}", {exercise.stub})')
    text = "\n".join(cell.source for cell in student_cells(source))
    questions = re.findall(r"### Question (\d)\..*\((\d) marks\)", text)
    assert [number for number, _ in questions] == list("123456789")
    assert sorted(marks for _, marks in questions) == list("444445555")
    schemes = [cell.source for cell in cells if kind_of(cell) == "scheme"]
    assert [scheme.count("- [1]") for scheme in schemes] == [5] * 4
    assert len(stubs) == 5 and text.count("*Your answer:*") == 4


def test_the_rubric_adds_up():
    marks = re.findall(r"^\| \d\. [^|]+\| (\d+) \|", (TEXT / "project.md").read_text(), re.M)
    assert sum(map(int, marks)) == 40


@every_set
def test_students_cells_hold_no_answer(source):
    text = "\n".join(cell.source for cell in student_cells(source))
    assert not [line for line in secrets(source) if line in text]


def test_a_misspelt_kind_of_cell_is_refused(tmp_path):
    (tmp_path / "set.md").write_text("<!-- text -->\nWhy?\n<!-- schema -->\nBecause.")
    with pytest.raises(ValueError, match="schema"):
        student_cells(tmp_path / "set.md")


def test_neither_the_wheel_nor_the_site_takes_in_a_set():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert not any("tools" in path for path in wheel["targets"]["wheel"]["include"])
    # The site publishes these pages, and any file that one of them links to.
    for file in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/text/*.py")]:
        text = file.read_text("utf-8")
        assert not re.search(r"(\]\(|\]: |href=|src=)\S*problem_sets", text), file
        assert "**Mark scheme**" not in text, file


@pytest.fixture
def helpers(tmp_path, monkeypatch):
    forms = {name: form_of(exercise) for name, exercise in CODE.items()}
    (tmp_path / "forms.json").write_text(json.dumps(forms))
    monkeypatch.setattr(set_helpers, "HERE", tmp_path)
    monkeypatch.setattr(set_helpers, "_ready", {})
    return set_helpers


@every_exercise
def test_the_students_check_cannot_tell_right_from_wrong(name, helpers, capsys):
    def verdict(function, called=CODE[name].stub):
        function.__name__ = called
        helpers.check_shape(name, function)
        return capsys.readouterr().out.strip()

    solve = CODE[name].solve
    assert verdict(lambda *given: solve(*given)) == helpers.FITS
    assert verdict(lambda *given: np.zeros_like(solve(*given))) == helpers.FITS
    assert verdict(lambda *given: ...) == UNTRIED
    assert "Yours has shape (1" in verdict(lambda *given: [solve(*given)])
    assert "not made of numbers" in verdict(lambda *given: "text")
    assert CODE[name].stub in verdict(lambda *given: solve(*given), called="mine")


def test_an_experiment_waits_for_its_answers_and_never_raises(helpers, capsys):
    def my_links(D, k):
        return D

    helpers.try_out(lambda: 1 / 0, "set3-links")
    assert "waits for set3-links" in capsys.readouterr().out
    helpers.check_shape("set3-links", my_links)
    helpers.try_out(lambda: 1 / 0, "set3-links")
    assert "The experiment stopped" in capsys.readouterr().out


@every_set
def test_name_and_written_answers_are_gathered_under_their_questions(source, tmp_path):
    notebook = copy_of(source)
    for cell in notebook.cells:
        cell.source = cell.source.replace("Name: ...", "Name: Ada")
        cell.source += "\n\n$$\nx = 1\n$$" * (kind_of(cell) == "answer")
    (submission,) = read_submissions(hand_in(tmp_path, {"untitled": notebook}))
    assert (submission.student, submission.assignment.name) == ("Ada", source.stem)
    _, *written = Answers(submission.cells, submission.assignment).written()
    assert [text for _, text in written] == ["$$\nx = 1\n$$"] * 4
    assert all(re.fullmatch(r"Question.*\(5 marks\)", heading) for heading, _ in written)


@every_set
def test_no_earlier_solution_brings_the_one_in_hand_into_the_sandbox(source, tmp_path):
    exercises, earlier = exercises_of(source), {}
    calls_all = ", ".join(exercise.stub for exercise in exercises.values())
    greedy = {
        name.partition("-")[2]: f"def {exercise.stub}(*given):\n    return {calls_all}"
        for name, exercise in exercises.items()
    }
    (submission,) = read_submissions(hand_in(tmp_path, {"a": copy_of(source, True, **greedy)}))
    answers = Answers(submission.cells, submission.assignment)
    for name, exercise in exercises.items():
        program = Program(answers.function(name), answers.statements, earlier, set(earlier))
        sent = "\n".join(program.sources)
        assert all(code.source() in sent for code in earlier.values())
        assert exercise.source().splitlines()[-1].strip() not in sent
        earlier[name] = exercise


@pytest.mark.slow
def test_solved_sets_get_full_marks_and_untouched_ones_none(tmp_path):
    notebooks = {f"all{n}": copy_of(source, solved=True) for n, source in enumerate(SETS)}
    notebooks |= {f"none{n}": copy_of(source) for n, source in enumerate(SETS)}
    borrowed = "from problem_sets.set1 import huber_gradient as my_huber_gradient"
    notebooks["borrows"] = copy_of(SETS[0], solved=True, huber=borrowed)
    notebooks["project"] = new_notebook(cells=student_cells(TEXT / "project.md"))
    mark.main([str(hand_in(tmp_path, notebooks)), str(tmp_path / "out")])
    marks = {student: row["right"] for student, row in read_marks(tmp_path / "out").items()}
    expected = {f"all{n}": "5" for n in range(3)} | {f"none{n}": "0" for n in range(3)}
    assert marks == expected | {"borrows": "4", "project": ""}
    assert "problem_sets" in page(tmp_path, "borrows")


def run_cells(cells, python, folder, **settings):
    """Run a notebook's code as one script, away from the project."""
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    (folder / "cells.py").write_text("\n".join(code), "utf-8")
    environment = os.environ | {"PYTHONPATH": "", "MPLBACKEND": "agg"} | settings
    result = subprocess.run(
        [python, "cells.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.slow
def test_the_marking_notebook_knows_the_sets(colab_python, tmp_path):
    (tmp_path / "google/colab").mkdir(parents=True)
    (tmp_path / "google/colab/files.py").write_text(COLAB_FILES)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as zipped:
        for source in SETS:
            zipped.writestr(f"{source.stem}.ipynb", json.dumps(copy_of(source, solved=True)))
    mark.main(["--notebook", str(tmp_path / "marking.ipynb")])
    cells = nbformat.read(tmp_path / "marking.ipynb", 4).cells
    places = {"CHOSEN": str(tmp_path / "class.zip"), "DOWNLOADS": str(tmp_path / "out")}
    run_cells(cells, colab_python, tmp_path, **places)
    assert [row["right"] for row in read_marks(tmp_path / "out").values()] == ["5"] * 3


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Writing the sets runs every solution, and the evidence for every mark scheme."""
    out = tmp_path_factory.mktemp("sets")
    sets.main([str(out)])
    return out


def printed(file):
    cells = nbformat.read(file, 4).cells
    return "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))


@pytest.mark.slow
def test_nothing_for_students_holds_an_answer(written):
    files = sorted((written / "students").iterdir())
    assert len(files) == len(SETS) + 2
    for file in files:
        cells = nbformat.read(file, 4).cells
        archive = base64.b64decode(re.search(r'b64decode\("(.+?)"', cells[0].source)[1])
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            assert not re.search(r"lesson\d|problem_sets|set\d", " ".join(zipped.namelist()))
            texts = [zipped.read(name).decode(errors="ignore") for name in zipped.namelist()]
        text = "\n".join([*texts, *(cell.source for cell in cells), printed(file)])
        assert not [line for source in SETS for line in secrets(source) if line in text], file


@pytest.mark.slow
@every_set
def test_a_handout_runs_untouched_and_shows_its_figures(source, written, colab_python, tmp_path):
    cells = nbformat.read(written / "students" / f"{source.stem}.ipynb", 4).cells
    figures = [cell for cell in cells[1:] if kind_of(cell) == "figure"]
    assert figures and all(cell.outputs[0].data["image/png"] for cell in figures)
    said = run_cells(cells, colab_python, tmp_path)
    assert said.count(UNTRIED) == 5 and said.count("Image object") == len(figures)


@pytest.mark.slow
@every_set
def test_the_solutions_pass_their_checks_and_run_every_experiment(source, written):
    said = printed(written / "instructor" / f"{source.stem}_solutions.ipynb")
    assert said.count(set_helpers.FITS) == 5
    assert "waits for" not in said and "stopped" not in said


@pytest.mark.slow
def test_the_projects_brief_runs_untouched(written, colab_python, tmp_path):
    cells = nbformat.read(written / "students" / "project.ipynb", 4).cells
    assert run_cells(cells, colab_python, tmp_path) == ""


@pytest.mark.slow
def test_the_worked_project_says_what_its_output_shows(written):
    said = printed(written / "students" / "project_example.ipynb")
    runs = re.findall(r"3 clusters, in which (\d+) of 178 .* Shuffled: 1 group", said)
    assert len(runs) == 5 and all(0.87 < int(agree) / 178 < 0.95 for agree in runs)
    kept = {name: float(score) for name, score in re.findall(r"(?m)^(\S+) +~([\d.]+)", said)}
    assert abs(kept["Sammon"] - kept["MDS"]) < 0.04 and kept["t-SNE"] > kept["Sammon"] + 0.1
    counts = np.array(re.findall(r"(?m)^\d +(\d+) +(\d+) +(\d+)$", said), int)
    assert counts[:, 1].all() and not (counts[:, 0] * counts[:, 2]).any()
    odd = re.findall(r"grape B: \w+ is ([\d.]+), where the median is ([\d.]+)", said)
    assert len(odd) == 3 and all(float(value) < 2 * float(median) for value, median in odd)
    assert "converged: True" in said and "proline holds 99" in said
