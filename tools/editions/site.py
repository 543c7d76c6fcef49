"""The course as a static site, built by Sphinx and myst-nb."""

import copy
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from build import ROOT

from course_utils.copies import tags
from editions.solutions import is_exercise
from editions.web import MATHJAX, write_scripts

CONF = """
project = html_title = "Down to Two"
extensions = ["myst_nb"]
include_patterns = ["index.md", "docs/*.md", "data/*.md", "notebooks/*.ipynb"]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
mathjax_path = "mathjax/tex-svg-full.js"
html_theme = "furo"
html_static_path = ["static"]
html_js_files = ["viewer.js"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = False
"""
CONTENTS = """
```{toctree}
:hidden:
:glob:
:caption: Lessons
notebooks/*
```

```{toctree}
:hidden:
:glob:
:caption: Look-up
docs/*
The data <data/README>
```
"""


def page(name: str, lesson: nbformat.NotebookNode) -> nbformat.NotebookNode:
    lesson = copy.deepcopy(lesson)
    lesson.cells[0].source += f'\n\n<a href="../slides/{name}.html">This lesson as slides</a>'
    for cell in filter(is_exercise, lesson.cells):
        cell.outputs = []  # it asks the reader to run the cell, which a page cannot do
    for cell in lesson.cells:
        if "drawing" in tags(cell):
            cell.source = cell.source.replace("# @title ", "# ", 1)
            cell.metadata.tags.append("hide-input")
    return lesson


def write_site(lessons: dict[str, nbformat.NotebookNode], folder: Path) -> None:
    with TemporaryDirectory() as work:
        # The project's own layout, so that relative links in the README and the docs hold.
        source = Path(work) / "source"
        for name in ("docs", "data", "course_utils", "tools"):
            shutil.copytree(ROOT / name, source / name)
        shutil.copy(ROOT / "LICENSE", source)
        (source / "index.md").write_text(
            (ROOT / "README.md").read_text("utf-8") + CONTENTS, "utf-8"
        )
        (source / "conf.py").write_text(CONF)
        (source / "notebooks").mkdir()
        for name, lesson in lessons.items():
            nbformat.write(page(name, lesson), source / "notebooks" / f"{name}.ipynb")
        write_scripts(source / "static", MATHJAX)
        shutil.copy(Path(__file__).with_name("site.css"), source / "static")
        built = Path(work) / "html"  # myst-nb leaves working files beside it
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "-d", f"{work}/doctrees"]
        subprocess.run([*sphinx, str(source), str(built)], check=True)
        shutil.copytree(built, folder, dirs_exist_ok=True)
    (folder / ".nojekyll").touch()  # or GitHub Pages leaves out _static
