"""The first cell of every lesson, and its Open in Colab badge.

The cell puts the package in a folder and that folder on Python's path. pip is not involved, so
none of Colab's packages can change and there is nothing to restart.
"""

import re
import tomllib
from pathlib import Path
from textwrap import indent

import nbformat

PYPROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
REPOSITORY = tomllib.loads(PYPROJECT.read_text("utf-8"))["tool"]["down-to-two"]["repository"]
COLAB = "https://colab.research.google.com"
COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab; for JupyterLab

SETUP = """\
# @title Set-up: run this first. It only has work to do in Colab.
from importlib.util import find_spec

if find_spec("course_utils") is None:
    import io, pathlib, subprocess, sys, zipfile

    if not (find_spec("google") and find_spec("google.colab")):
        raise RuntimeError("This Python lacks the course. Open the lessons with down-to-two.")
    course = pathlib.Path("down-to-two").resolve()
    if not any(course.rglob("course_utils/files.py")):
{fetch}
    sys.path += [str(found.parents[1]) for found in course.rglob("course_utils/files.py")]
    if find_spec("course_utils") is None:
        raise RuntimeError({failure!r})"""

CLONE = """\
clone = ["git", "clone", "--quiet", "--depth=1", "--", {repository!r}, course]
print(subprocess.run(clone, capture_output=True, text=True).stderr, end="")"""

UPLOAD = """\
from google.colab import files

print("Choose the course's .zip or .whl file.")
for upload in filter(zipfile.is_zipfile, map(io.BytesIO, files.upload().values())):
    zipfile.ZipFile(upload).extractall(course)"""


def collapsed_cell(source: str) -> nbformat.NotebookNode:
    """A code cell that shows only its first line, in Colab and in JupyterLab."""
    return nbformat.v4.new_code_cell(source, metadata=COLLAPSED)


def setup_cell(repository: str = REPOSITORY) -> nbformat.NotebookNode:
    """Fetch the course from `repository`, or ask for an upload when there is none."""
    if repository:
        fetch = CLONE.format(repository=repository)
        failure = "The course could not be fetched. Check that its repository is public."
    else:
        fetch = UPLOAD
        failure = "That was not the course's .zip or .whl file. Run this cell again."
    return collapsed_cell(SETUP.format(fetch=indent(fetch, " " * 8), failure=failure))


def badge(lesson: str, repository: str = REPOSITORY) -> str:
    """Markdown to follow the lesson's title. Colab opens notebooks from no git host but GitHub."""
    github = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", repository)
    if not github:
        return ""
    link = f"{COLAB}/github/{github[1]}/blob/main/notebooks/{lesson}.ipynb"
    return f"\n\n[![Open in Colab]({COLAB}/assets/colab-badge.svg)]({link})"
