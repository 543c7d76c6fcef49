"""The marking notebook: the marker and the solutions in one file, for a throwaway Colab machine."""

from pathlib import Path

import nbformat
from build import METADATA, ROOT
from editions.handout import package_files, unpacking_cell
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from problem_sets.sources import SETS

from course_utils.copies import fresh_copy

INTRODUCTION = """\
# Mark a class's notebooks

**This notebook holds every solution. Do not share it with students.**

Choose *Run all* in the Runtime menu, and upload one zip of the submissions when asked. The marks
and the feedback come back as `marks.zip`.

It runs the students' code on this machine. Do not mount your Drive or allow access to your secrets,
and choose *Disconnect and delete runtime* afterwards. The code runs in a sandbox if one can start
here. Otherwise it runs as a user who cannot read the submissions or the solutions, but who has the
network."""

MARK = """\
import os, shutil, subprocess, tempfile
from pathlib import Path

from google.colab import files  # anywhere else this fails, and it should

from mark import mark_folder
from marking.sandbox import NoSandbox, Throwaway

if not shutil.which("bwrap"):
    subprocess.run("apt-get install -y -qq bubblewrap", shell=True, capture_output=True)

work = Path(tempfile.mkdtemp())  # only its owner can read it
os.chdir(work)
(upload,) = files.upload()
try:
    mark_folder(work / upload, work / "marks")
except NoSandbox:
    print("No sandbox can start here, so the code runs as the user nobody.")
    mark_folder(work / upload, work / "marks", sandbox_type=Throwaway)
files.download(shutil.make_archive(str(work / "marks"), "zip", work / "marks"))"""


def write_notebook(file: Path, scratch: Path) -> None:
    tools = ROOT / "tools"
    code = [tools / "mark.py", tools / "editions" / "output.py", *tools.glob("marking/*.py")]
    code += [*tools.glob("problem_sets/*.py"), *SETS]
    files = package_files("*") | {path.relative_to(tools).as_posix(): path for path in code}
    for lesson in (ROOT / "notebooks").glob("*.ipynb"):
        bare = scratch / lesson.name  # the marker needs a lesson's text, and not its pictures
        nbformat.write(fresh_copy(nbformat.read(lesson, 4)), bare)
        files[f"course_utils/notebooks/{lesson.name}"] = bare
    cells = [new_markdown_cell(INTRODUCTION), unpacking_cell(files), new_code_cell(MARK)]
    with file.open("x", encoding="utf-8") as stream:
        nbformat.write(new_notebook(cells=cells, metadata=METADATA), stream)
