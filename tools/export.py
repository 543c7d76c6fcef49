"""Make an edition of the course: uv run tools/export.py EDITION OUT

colab            notebooks that carry all they need, to hand to a class
solutions        notebooks with every exercise filled in and explained
colab+solutions  both at once
slides           a reveal.js deck for each lesson, which works offline
site             the lessons, the docs and the decks as a static site
"""

import argparse
from pathlib import Path

import nbformat
from build import SOURCES, from_source, source_numbered
from colab import badge
from editions.handout import embed_package
from editions.output import staged
from editions.site import write_site
from editions.slides import prepare_slides, write_slides
from editions.solutions import fill_in
from editions.web import Lessons, run_for_page

from course_utils.copies import without

EDITIONS = ["colab", "solutions", "colab+solutions", "slides", "site"]


def lesson(source: Path) -> nbformat.NotebookNode:
    """A lesson without the course's own tests, or the badge that would lead away to Colab."""
    notebook = without(from_source(source), ["guard"])
    notebook.cells[1].source = notebook.cells[1].source.removesuffix(badge(source.stem))
    return notebook


def write_web_edition(edition: str, lessons: Lessons, folder: Path, out: Path) -> None:
    """Fill `folder`. Lessons that an earlier export left in `out` stay listed and linked."""
    decks = "slides" if edition == "site" else ""
    prepare_slides(folder / decks)  # first, so that trouble with npm or data shows at once
    if edition == "site":
        (folder / "notebooks").mkdir()
        write_notebooks("colab", lessons, folder / "notebooks")
    run_for_page(lessons)
    for_slides = {name: without(notebook) for name, notebook in lessons.items()}
    write_slides(for_slides, folder / decks, out / decks)
    if edition == "site":
        earlier = [s for s in SOURCES if (out / "notebooks" / f"{s.stem}.html").exists()]
        kept = {source.stem: lesson(source) for source in earlier if source.stem not in lessons}
        write_site(lessons, kept, folder, out)


def write_notebooks(edition: str, lessons: Lessons, folder: Path) -> None:
    for name, with_answers in lessons.items():
        notebook = without(with_answers)
        if "solutions" in edition:
            fill_in(notebook)
            name += "_solutions"
        if "colab" in edition:
            embed_package(notebook, name.partition("_")[0])
        nbformat.write(notebook, folder / f"{name}.ipynb")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("edition", metavar="EDITION", choices=EDITIONS)
    parser.add_argument("out", metavar="OUT", type=Path, help="a folder; git ignores build/")
    parser.add_argument("--lessons", metavar="N", nargs="+", type=source_numbered, default=SOURCES)
    arguments = parser.parse_args(argv)
    sources = [source for source in SOURCES if source in arguments.lessons]
    lessons = {source.stem: lesson(source) for source in sources}
    try:
        with staged(arguments.out) as folder:
            if arguments.edition in ("slides", "site"):
                write_web_edition(arguments.edition, lessons, folder, arguments.out)
            else:
                write_notebooks(arguments.edition, lessons, folder)
    except OSError as error:
        parser.exit(1, f"{error}\n")
    print(f"The {arguments.edition} edition is in {arguments.out}")


if __name__ == "__main__":
    main()
