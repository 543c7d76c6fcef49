"""Copy the lessons into a folder of your own, and open JupyterLab where you left off.

Your work is never lost: even --update keeps each old file, whole, beside the new one.
"""

import argparse
import json
import os
import shutil
from itertools import count
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from course_utils.copies import STAMP, fresh_copy, how_far, is_begun, updated, version
from course_utils.files import NOTEBOOKS

DEFAULT_FOLDER = "my-lessons"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="down-to-two", description=__doc__)
    parser.add_argument("folder", metavar="DIR", nargs="?", help=f"default: {DEFAULT_FOLDER}")
    parser.add_argument("--update", action="store_true", help="bring older copies up to date")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--no-browser", action="store_true", help="only print JupyterLab's address")
    parser.add_argument("--port", type=port_number, help="JupyterLab's port")
    arguments = parser.parse_args(argv)

    lessons = sorted(NOTEBOOKS.glob("[0-9][0-9]*_*.ipynb"))
    names = [name for lesson in lessons for name in (lesson.name, lesson.name.partition("_")[0])]
    if os.path.basename(arguments.folder or "") in names and not os.path.isdir(arguments.folder):
        parser.error(
            "DIR is the folder of all your lessons. Leave it out, and pick one in Jupyter."
        )
    folder = Path(os.path.realpath(os.path.expanduser(arguments.folder or usual_folder(lessons))))
    try:
        copy_lessons(lessons, folder, arguments.update)
    except OSError as error:
        parser.error(f"{error.filename or folder}: {error.strerror}. Name a folder you can write.")
    latest = report_progress([folder / lesson.name for lesson in lessons])
    if not arguments.copy_only:
        open_lab(latest, arguments.port, browser=not arguments.no_browser)


def port_number(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text}")
    return int(text)


def usual_folder(lessons: list[Path]) -> Path:
    """A student who is already inside their own folder means that one."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        copies = filter(None, (read(folder / lesson.name) for lesson in lessons))
        if any(STAMP in notebook.metadata for notebook in copies):
            return folder
    return Path(DEFAULT_FOLDER)


def read(file: Path) -> NotebookNode | None:
    """The notebook in a file, or None if there is none."""
    try:
        notebook = nbformat.v4.to_notebook(json.loads(file.read_bytes()))
        version(notebook)  # it visits every cell
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return notebook


def copy_lessons(lessons: list[Path], folder: Path, update: bool) -> None:
    """Add the lessons that `folder` lacks. Name those that are out of date, or update them."""
    folder.mkdir(parents=True, exist_ok=True)
    added = renewed = 0
    for path in lessons:
        lesson, file = nbformat.read(path, 4), folder / path.name
        if not os.path.lexists(file):
            write_trusted(fresh_copy(lesson), file)
            added += 1
        elif (mine := read(file)) is None:
            print(f"{file.name} cannot be read as a notebook. Rename it to get a new copy.")
        elif version(mine) == version(lesson):
            continue
        elif update:
            kept = replace_keeping_old(file, updated(mine, lesson))
            print(f"{file.name} is up to date, with your answers. The old file is {kept.name}.")
            renewed += 1
        else:
            news = "has a newer version"
            if STAMP not in mine.metadata:
                news = "was not copied by this command, and differs from the lesson"
            print(f"{file.name} {news}. To get it, answers and all, run this again with --update.")
    if renewed:
        print("Anything that you typed into the course's other cells is only in the old files.")
    counts = [f"{added} added", f"{len(lessons) - added - renewed} left as they were"]
    counts[1:1] = [f"{renewed} updated"] if renewed else []
    print(f"Your lessons are in {folder}: {', '.join(counts)}.")


def write_trusted(notebook: NotebookNode, file: Path) -> None:
    """Write a new file, and sign it so that JupyterLab opens it as trusted."""
    with file.open("x", encoding="utf-8") as stream:
        nbformat.write(notebook, stream)
    # Without data_dir, nbformat starts a Jupyter application, which closes every log handler.
    Path(jupyter_data_dir()).mkdir(mode=0o700, parents=True, exist_ok=True)
    NotebookNotary(data_dir=jupyter_data_dir()).sign(notebook)


def replace_keeping_old(file: Path, notebook: NotebookNode) -> Path:
    """Put the notebook in the file's place, and return where the old file now is."""
    names = (file.with_suffix(f".old-{number}.ipynb") for number in count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    file.rename(kept)
    try:
        write_trusted(notebook, file)
    except BaseException:  # a full disk, or Ctrl-C
        kept.replace(file)
        raise
    shutil.copystat(kept, file)  # its date says which lesson was last worked on
    return kept


def report_progress(files: list[Path]) -> Path:
    """Say how far each lesson has got, and return the one to open."""
    begun = {file: notebook for file in files if (notebook := read(file)) and is_begun(notebook)}
    # The course's own notebooks are run too, but they are nobody's work.
    begun = {file: notebook for file, notebook in begun.items() if STAMP in notebook.metadata}
    latest = max(begun, key=os.path.getmtime, default=files[0])
    for file, notebook in begun.items():
        print(f"  {file.stem}: {how_far(notebook)}" + " (last worked on)" * (file == latest))
    return latest


def open_lab(lesson: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab in the lesson's folder until Ctrl-C."""
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not another "python3"
    os.chdir(lesson.parent)
    from jupyterlab.labapp import LabApp

    options = ["--ServerApp.root_dir=.", f"--LabApp.default_url=/lab/tree/{lesson.name}"]
    options += ["--allow-root"]  # in a container there is often no other user
    options += [f"--port={port}"] if port else []
    options += [] if browser else ["--no-browser"]
    LabApp.launch_instance(options)
