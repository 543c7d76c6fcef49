"""A lesson as a page of the site, for a reader who has no kernel."""

import re

from nbformat import NotebookNode

from course_utils.copies import tags, without
from editions.solutions import is_exercise
from editions.web import alt_text

OFFER = """

```{{admonition}} Run this lesson yourself
On this page the code has already run. The views and their controls work, and each exercise has its
answer to unfold. To write your own answers and have them checked,
<a href="{name}.ipynb" download>download the notebook</a>, which carries all that it needs. In
[Colab](https://colab.research.google.com), choose *File*, then *Upload notebook*, and run the cells
from the top. Or [install the course](../docs/setup.md) on your own computer.

<a href="../slides/{name}.html">This lesson as slides</a>
```
"""
LABEL = '<span class="in-notebook">In the notebook</span> '
# Words that ask for something that only a notebook has.
NEEDS_A_NOTEBOOK = re.compile(
    r"Shift\+Enter|Ctrl\+S|A place to pause|Save the notebook|Press the button|Replace the `\.\.\.`"
    r"|\b(?:[Rr]un|[Cc]lick) (?:a|all|the|this) (?:\S+ )?cells?\b|\bnew\s+cell\b".replace(
        " ", r"\s+"
    )
)
SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z*`])")


def page(name: str, lesson: NotebookNode) -> NotebookNode:
    lesson = without(lesson, ["notebook-only"])
    lesson.cells = [cell for cell in lesson.cells if cell.source.strip() != "progress()"]
    for cell in lesson.cells:
        if cell.cell_type == "code":
            _prepare_code(cell)
        elif "answer" not in tags(cell):
            cell.source = "\n\n".join(map(label_notebook_steps, cell.source.split("\n\n")))
    opening = next(cell for cell in lesson.cells if cell.cell_type == "markdown")
    opening.source += OFFER.format(name=name)
    return lesson


def label_notebook_steps(paragraph: str) -> str:
    """Put a label before the first sentence that a reader could not carry out on a page."""
    found = NEEDS_A_NOTEBOOK.search(paragraph)
    if not found or paragraph.startswith(("#", "|", "```")):
        return paragraph
    starts = [0] + [end.end() for end in SENTENCE_END.finditer(paragraph)]
    starts += [item.end() for item in re.finditer(r"^(- |\d+\. )", paragraph, re.MULTILINE)]
    start = max(start for start in starts if start <= found.start())
    return paragraph[:start] + LABEL + paragraph[start:]


def _prepare_code(cell: NotebookNode) -> None:
    if is_exercise(cell):
        cell.outputs = []  # it asks the reader to run the cell
        cell.source = re.sub(r"\s*# stuck\?.*", "", cell.source)
    if "drawing" in tags(cell):
        cell.source = cell.source.replace("# @title ", "# ", 1)
        cell.metadata.tags.append("hide-input")
    pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
    if pictures:  # myst-nb looks for alt text in the cell, and not in its outputs
        cell.metadata.mystnb = {"image": {"alt": " ".join(map(alt_text, pictures))}}
