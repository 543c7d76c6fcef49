"""The course as a static site, built by Sphinx and myst-nb."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from bs4 import BeautifulSoup
from build import ROOT

from course_utils.viewer import page_script
from editions.pages import page
from editions.web import MATHJAX, Lessons, own_file, write_packages, write_versioned

CONF = """
project = html_title = "Down to Two"
extensions = ["myst_nb"]
include_patterns = ["*.md", "docs/*.md", "data/*.md", "notebooks/*.ipynb"]
nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = "Show the drawing code", "Hide the drawing code"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
mathjax_path = "mathjax/tex-svg-full.js"
html_theme = "furo"
html_static_path = ["static"]
html_js_files = [{scripts!r}]
html_css_files = [{styles!r}]
html_copy_source = html_show_copyright = False

def setup(app):
    app.set_html_assets_policy("always")  # the search page shows formulas too
"""
SLIDES = 'Every lesson also comes as <a href="slides/index.html">slides</a>.\n\n'
NAVIGATION = [".sidebar-tree", ".related-pages"]  # the theme's list of pages; Previous and Next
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
CHANGELOG
```
"""


def write_site(lessons: Lessons, kept: Lessons, folder: Path, earlier: Path) -> None:
    """The `kept` lessons have not been run. They serve the navigation and the search, and their
    pages are those in `earlier`."""
    with TemporaryDirectory() as work:
        source, built = Path(work) / "source", Path(work) / "html"
        write_sources(lessons | kept, source)
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "-d", f"{work}/doctrees"]
        subprocess.run([*sphinx, str(source), str(built)], check=True)
        shutil.copytree(built, folder, dirs_exist_ok=True)  # myst-nb leaves files beside `built`
    for name in kept:
        keep_page(earlier / "notebooks" / f"{name}.html", folder / "notebooks" / f"{name}.html")
    (folder / ".nojekyll").touch()  # or GitHub Pages leaves out _static


def write_sources(lessons: Lessons, source: Path) -> None:
    # The project's own layout, so that relative links in the README and the docs hold.
    for name in ("docs", "data", "course_utils", "tools"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("LICENSE", "CHANGELOG.md"):
        shutil.copy(ROOT / name, source)
    front = (ROOT / "README.md").read_text("utf-8")
    front = re.sub("^(?=## )", SLIDES, front, count=1, flags=re.MULTILINE)
    (source / "index.md").write_text(front + CONTENTS, "utf-8")
    glossary = source / "docs" / "glossary.md"
    glossary.write_text(link_lesson_numbers(glossary.read_text("utf-8"), lessons), "utf-8")
    for file in [*source.glob("*.md"), *source.glob("docs/*.md")]:
        file.write_text(unlink_absent_lessons(file.read_text("utf-8"), lessons), "utf-8")

    (source / "notebooks").mkdir()
    for name, lesson in lessons.items():
        nbformat.write(page(name, lesson), source / "notebooks" / f"{name}.ipynb")
    write_packages(source / "static", MATHJAX)
    scripts = write_versioned(source / "static", "site.js", page_script() + own_file("site.js"))
    styles = write_versioned(source / "static", "site.css", own_file("site.css"))
    (source / "conf.py").write_text(CONF.format(scripts=scripts, styles=styles))


def link_lesson_numbers(markdown: str, lessons: Lessons) -> str:
    """Link the numbers in a table's last column, where it holds nothing else."""
    names = {name.partition("_")[0]: name for name in lessons}

    def link(number: str) -> str:
        return f"[{number}](../notebooks/{names[number]}.ipynb)" if number in names else number

    numbers = re.compile(r"(?<=\| )\d\d\w?(, \d\d\w?)*(?= \|$)", re.MULTILINE)
    return numbers.sub(lambda cell: ", ".join(map(link, cell[0].split(", "))), markdown)


def unlink_absent_lessons(markdown: str, lessons: Lessons) -> str:
    links = re.compile(r"\[([^\]]*)\]\((?:\.\./)?notebooks/(\w+)\.ipynb[^)]*\)")
    return links.sub(lambda link: link[0] if link[2] in lessons else link[1], markdown)


def keep_page(old: Path, new: Path) -> None:
    """Replace the new page by the old one, which takes only the new one's navigation."""
    kept, fresh = (BeautifulSoup(file.read_text("utf-8"), "html.parser") for file in (old, new))
    for part in NAVIGATION:
        kept.select(part)[0].replace_with(fresh.select(part)[0])
    new.write_text(str(kept), "utf-8")
