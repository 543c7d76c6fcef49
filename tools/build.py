"""Build notebooks from notebooks/text and run them: uv run tools/build.py [LESSON_NUMBER ...]

With no numbers, it builds those whose source has changed. With --all, every one.
"""

import argparse
import os
import time
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

import jupytext
import nbformat
from colab import COLLAPSED, badge, setup_cell
from nbclient import NotebookClient
from nbformat import NotebookNode

from course_utils.copies import exercise_name, tags
from course_utils.exercises import find

ROOT = Path(__file__).resolve().parent.parent
SOURCES = sorted((ROOT / "notebooks" / "text").glob("[0-9][0-9]*_*.py"))
WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
GUARD = """\
# @title A test that the text is true. You need not read it.
from course_utils.exercises.guards import guard

with guard():
"""
ANSWER = """\
<details><summary>Show the answer</summary>

```python
{source}
```

<p>{explanation}</p>
</details>"""


def number(source: Path) -> str:
    """A lesson's number: "07", or "00a" for one that sorts between two others."""
    return source.stem.partition("_")[0]


def source_numbered(text: str) -> Path:
    """The lesson that a command line names, with or without its leading zero."""
    for source in SOURCES:
        if number(source) in (text, f"0{text}"):
            return source
    raise argparse.ArgumentTypeError(f"notebooks/text has no lesson {text}")


def notebook_path(source: Path) -> Path:
    return source.parent.parent / f"{source.stem}.ipynb"


def from_source(source: Path) -> NotebookNode:
    """A lesson with no outputs: the set-up cell, then the cells of its text source."""
    cells = [setup_cell()]
    for cell in jupytext.read(source, fmt="py:percent").cells:
        cell.metadata.pop("lines_to_next_cell", None)
        cells.append(cell)
        if "guard" in tags(cell):
            cell.source = GUARD + indent(cell.source, "    ")
        if "drawing" in tags(cell):
            cell.source = cell.source.replace("# ", "# @title ", 1)  # all that Colab shows of it
        if tags(cell) & {"guard", "drawing"}:
            cell.metadata.update(COLLAPSED)
        if "exercise" in tags(cell):
            cells.append(folded_answer(cell))
    cells[1].source += badge(source.stem)
    for place, cell in enumerate(cells):
        cell.id = f"cell-{place}"  # random ids would change the file at every build
    return nbformat.v4.new_notebook(cells=cells, metadata=METADATA)


def folded_answer(cell: NotebookNode) -> NotebookNode:
    """An exercise's answer, for a reader who has no kernel to run `solution` in."""
    exercise = find(str(exercise_name(cell)))
    text = ANSWER.format(source=exercise.source(), explanation=escape(exercise.explanation, False))
    return nbformat.v4.new_markdown_cell(text, metadata={"tags": ["answer"]})


def is_current(source: Path) -> bool:
    """Does the built notebook say what its source says?"""

    def content(notebook: NotebookNode) -> list[tuple]:
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    built = notebook_path(source)
    return built.exists() and content(nbformat.read(built, 4)) == content(from_source(source))


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell in a fresh kernel. Of a widget, only its picture is kept."""
    client = NotebookClient(
        notebook, timeout=600, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    settings = {"DOWN_TO_TWO_QUIET": "1", "DOWN_TO_TWO_STRICT": "1"}
    client.execute(cwd=str(folder), env=os.environ | settings)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        # Without a kernel, JupyterLab would show "model not found" in place of the picture.
        if output.get("data", {}).pop(WIDGET, None) and "image/png" not in output.data:
            raise ValueError(f"A widget has no picture to stand in for it: {output.data}")
    notebook.metadata = nbformat.from_dict(METADATA)
    return notebook


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=source_numbered)
    parser.add_argument("--all", action="store_true")
    arguments = parser.parse_args()
    for source in arguments.lessons or SOURCES:
        if arguments.all or arguments.lessons or not is_current(source):
            started, built = time.perf_counter(), notebook_path(source)
            with TemporaryDirectory() as folder:  # whatever a lesson saves stays out of the project
                nbformat.write(execute(from_source(source), Path(folder)), built)
            seconds, size = time.perf_counter() - started, built.stat().st_size / 1e6
            print(f"{built.name}: {seconds:.0f} s, {size:.2f} MB")


if __name__ == "__main__":
    main()
