"""Read what the students handed in: a folder or a zip, of notebooks and whatever else."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode

from marking.assignments import Assignment, recognise

MOST_BYTES = 100_000_000  # of one notebook, outputs included
Source = Path | zipfile.Path


@dataclass
class Submission:
    file: str  # its path inside the folder or zip
    student: str
    assignment: Assignment | None = None
    cells: list[NotebookNode] = field(default_factory=list)
    trouble: str = ""  # why it cannot be marked


def read_submissions(place: Path) -> list[Submission]:
    if not (place.is_dir() or zipfile.is_zipfile(place)):
        raise FileNotFoundError(f"{place} is neither a folder nor a zip file.")
    files = dict(_files_in(place if place.is_dir() else zipfile.Path(place), PurePosixPath()))
    if not files:
        raise FileNotFoundError(f"There are no files in {place}.")
    return [_read(file, path, _name_from_path(path, list(files))) for path, file in files.items()]


def _files_in(folder: Source, within: PurePosixPath) -> Iterator[tuple[PurePosixPath, Source]]:
    entries: list[Source] = list(folder.iterdir())
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name == "__MACOSX":
            continue  # checkpoints, and what a Mac adds to a zip
        if entry.is_dir() and not _is_link(entry):
            yield from _files_in(entry, within / entry.name)
        else:
            yield within / entry.name, entry


def _is_link(entry: Source) -> bool:
    return isinstance(entry, Path) and entry.is_symlink()


def _name_from_path(path: PurePosixPath, everyone: list[PurePosixPath]) -> str:
    """Some course systems give each student a folder, and others rename the files."""
    for depth, folder in enumerate(path.parts[:-1]):
        if any(other.parts[depth : depth + 1] != (folder,) for other in everyone):
            return folder
    return path.stem


def _read(file: Source, path: PurePosixPath, student: str) -> Submission:
    submission = Submission(str(path), student)
    try:
        submission.cells = _cells(file)
    except (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        submission.trouble = f"It cannot be read as a notebook: {str(error)[:200]}"
        return submission
    submission.assignment = recognise(submission.cells)
    if submission.assignment is None:
        submission.trouble = "It is not one of the course's lessons or problem sets."
    text = "\n".join(cell.source for cell in submission.cells if cell.cell_type == "markdown")
    if signed := re.search(r"(?mi)^\**(?:your )?name:\** *([^\s.*].*)", text):
        submission.student = signed[1].strip()[:100]
    return submission


def _cells(file: Source) -> list[NotebookNode]:
    """Only what was typed, and the order in which it was run. Saved outputs prove nothing."""
    if _is_link(file) or not file.is_file():
        raise ValueError("it is a link or a device, and not a file.")
    with file.open("rb") as stream:
        raw = stream.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise ValueError(f"it is over {MOST_BYTES // 10**6} MB.")
    try:
        return [
            nbformat.from_dict(
                {
                    "cell_type": cell["cell_type"],
                    "source": "".join(cell["source"]),
                    "execution_count": int(cell.get("execution_count") or 0),
                }
            )
            for cell in json.loads(raw)["cells"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError("it is some other kind of file, or was cut short.") from None
