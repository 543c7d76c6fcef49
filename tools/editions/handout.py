"""Make a lesson self-contained, to upload to Colab."""

import ast
import base64
import io
import os
import re
import zipfile
from pathlib import Path

from build import ROOT
from colab import collapsed_cell
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

PACKAGE, DATA = ROOT / "course_utils", ROOT / "data"
CURE = 'Put the file in data/, and read it as DATA / "its name": see docs/adding-a-lesson.md.'
# Real files, because Numba, `solution` and the viewer all read their own source.
SETUP = """\
# @title Set-up: run this first. It unpacks the course's helpers and this lesson's data.
import base64, io, sys, tempfile, zipfile

if "course_utils" not in sys.modules:
    sys.path.insert(0, tempfile.mkdtemp(prefix="down-to-two-"))
    zipfile.ZipFile(io.BytesIO(base64.b64decode("{archive}"))).extractall(sys.path[0])"""


class MissingData(OSError):
    """A lesson reads a file that would not reach the class."""


def data_used(code: str) -> set[str]:
    """The files in data/ that `code` reads: as DATA / "name", or through course_utils.datasets."""
    nodes = list(ast.walk(ast.parse(TransformerManager().transform_cell(code))))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    used |= {node.name for node in nodes if isinstance(node, ast.alias)}
    files = set()
    for definition in ast.parse((PACKAGE / "datasets.py").read_text("utf-8")).body:
        if re.split(r"\W", ast.unparse(definition).removeprefix("def "))[0] in used:
            files |= _named_files(list(ast.walk(definition)))
    files |= _named_files(nodes)

    texts = {str(node.value) for node in nodes if isinstance(node, ast.Constant)}
    for text in filter(_is_a_file_here, sorted(texts - files)):
        raise MissingData(f"The class will not have the file {text}. {CURE}")
    return files


def _named_files(nodes: list[ast.AST]) -> set[str]:
    def is_data(node: ast.AST) -> bool:
        return "DATA" in (getattr(node, "id", None), getattr(node, "attr", None))

    joins = [node for node in nodes if isinstance(node, ast.BinOp) and is_data(node.left)]
    names = [str(join.right.value) for join in joins if isinstance(join.right, ast.Constant)]
    if len(names) < sum(map(is_data, nodes)):
        raise MissingData(f"Which file of DATA the lesson reads is known only as it runs. {CURE}")
    for name in names:
        if not (DATA / name).is_file() or Path(name).is_absolute() or ".." in Path(name).parts:
            raise MissingData(f"There is no file {name} in data/. {CURE}")
    return set(names)


def _is_a_file_here(text: str) -> bool:
    """Is this text the name of a file on the instructor's machine, or a path to a folder there?"""
    if not re.search(r"\w\.[a-zA-Z]|\w[/\\]\w", text):
        return False
    path = os.path.expanduser(text)
    places = [ROOT, ROOT / "notebooks", DATA, Path.home()]
    return os.path.isdir(path) or any(os.path.isfile(place / path) for place in places)


def package_files(lessons: str) -> dict[str, Path]:
    """The package, by each file's place in it. Only the answers that match `lessons` go too."""
    files = {file for kind in ("py", "js", "css") for file in PACKAGE.rglob(f"*.{kind}")}
    files -= set(PACKAGE.glob("exercises/lesson*.py"))
    files |= {*PACKAGE.glob(f"exercises/lesson{lessons}.py"), ROOT / "LICENSE"}
    return {file.relative_to(ROOT).as_posix(): file for file in files}


def contents(notebook: NotebookNode, number: str) -> dict[str, Path]:
    """The files that a lesson needs, by their places in the unpacked package."""
    code = [cell.source for cell in notebook.cells[1:] if cell.cell_type == "code"]
    code += [file.read_text("utf-8") for file in PACKAGE.glob(f"exercises/lesson{number}.py")]
    data = set().union(*map(data_used, code))
    if data:
        data.add("README.md")  # the data's credits and licences go wherever it goes
    return package_files(number) | {f"course_utils/data/{name}": DATA / name for name in data}


def unpacking_cell(files: dict[str, Path]) -> NotebookNode:
    """A set-up cell that carries these files, and puts them on Python's path."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, file in sorted(files.items()):
            # A bare ZipInfo has a fixed date, so the same course gives the same notebook.
            zipped.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)
    return collapsed_cell(SETUP.format(archive=base64.b64encode(archive.getvalue()).decode()))


def embed_package(notebook: NotebookNode, number: str) -> None:
    """Swap the set-up cell for one that carries the package and the lesson's data."""
    cell = unpacking_cell(contents(notebook, number))
    cell.id = notebook.cells[0].id
    notebook.cells[0] = cell
