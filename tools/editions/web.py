"""What the slides and the site share: lessons run for a page with no kernel, and their scripts."""

import hashlib
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from build import ROOT, execute
from nbformat import NotebookNode

Lessons = dict[str, NotebookNode]  # by the name of each one's file

DOWNLOADS = ROOT / "build" / "npm"
# This build of MathJax is one file, fonts included.
MATHJAX = "mathjax@3.2.2", ["es5/tex-svg-full.js", "LICENSE"]
REVEAL = "reveal.js@6.0.2", ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"]
WHOSE_ANSWER = re.compile(
    r"^Running on (the course's answer|your) .*\n", re.MULTILINE
)  # from `use`


def download(package: str) -> Path:
    """An npm package's archive. It is kept, so only the first export needs the network."""
    archive = DOWNLOADS / f"{package.replace('@', '-')}.tgz"
    if not archive.exists():
        if not (npm := shutil.which("npm")):
            raise FileNotFoundError(f"{package} comes from npm. Install Node.js, which has it.")
        DOWNLOADS.mkdir(parents=True, exist_ok=True)
        if subprocess.run([npm, "pack", "--loglevel=error", package], cwd=DOWNLOADS).returncode:
            raise ConnectionError(f"npm could not fetch {package}. It needs the network, once.")
    return archive


def own_file(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def write_versioned(folder: Path, name: str, text: str) -> str:
    """Name a file after its content, so that pages from an earlier export keep their own."""
    name = name.replace(".", f"-{hashlib.sha256(text.encode()).hexdigest()[:8]}.")
    (folder / name).write_text(text, "utf-8")
    return name


def write_packages(folder: Path, *packages: tuple[str, list[str]]) -> None:
    """A folder of files for each npm package."""
    folder.mkdir(parents=True)
    for package, names in packages:
        home = folder / package.partition("@")[0]
        home.mkdir()
        with tarfile.open(download(package)) as archive:
            for name in names:
                file = archive.extractfile(f"package/{name}")
                assert file
                (home / Path(name).name).write_bytes(file.read())


def run_for_page(lessons: Lessons) -> None:
    """Run each lesson so that its views come out as plain data. The set-up cell is dropped."""
    os.environ["DOWN_TO_TWO_VIEWS"] = "page"
    for name, notebook in lessons.items():
        print(f"Running {name}", flush=True)
        del notebook.cells[0]
        with TemporaryDirectory() as folder:
            execute(notebook, Path(folder))
        for cell in notebook.cells:
            drop_whose_answer(cell)


def drop_whose_answer(cell: NotebookNode) -> None:
    """A page's reader has written no answer, so needs no word of whose is running."""
    for output in list(cell.get("outputs", [])):
        if output.output_type == "stream":
            output.text = WHOSE_ANSWER.sub("", output.text)
            if not output.text.strip():
                cell.outputs.remove(output)


def alt_text(output: NotebookNode) -> str:
    return output.metadata.get("image/png", {}).get("alt") or "A figure from the lesson"
