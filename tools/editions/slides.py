"""A reveal.js deck for each lesson, from its cells tagged `slide` and `slide-code`."""

import re
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from course_utils.copies import tags
from course_utils.viewer import page_script
from editions.exhibits import Exhibit, exhibits, shared_layout
from editions.web import MATHJAX, REVEAL, Lessons, own_file, write_packages, write_versioned

HEADING = r"^#+ .*"
SECTION = r"^(?=#+ (?!Exercise))"  # where a new topic starts


def _tex(formula: str, options: dict) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(formula))


render = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_tex).render


@dataclass
class Slide:
    heading: str  # in Markdown, as are the text and the notes
    text: str = ""
    exhibit: Exhibit | None = None
    layout: str = "alone"
    notes: list[str] = field(default_factory=list)

    def html(self) -> str:
        parts = f'<div class="text">{render(self.text)}</div>' if self.text else ""
        if shown := self.exhibit:
            caption = "" if self.text else shown.caption()
            parts += f'<div class="exhibit {shown.kind}">{shown.html}{caption}</div>'
        sheet = f'{render(self.heading)}<div class="parts {self.layout}">{parts}</div>'
        notes = f'<aside class="notes">{"".join(map(render, self.notes))}</aside>'
        return f'<section>\n<div class="sheet">{sheet}</div>\n{notes}\n</section>\n'


class Deck:
    """Slides, built up as a lesson is read from the top."""

    def __init__(self) -> None:
        self.slides: list[Slide] = []
        self.heading = ""
        self.waiting: list[str] = []  # notes for the next slide
        self.since: list[NotebookNode] = []  # the untagged cells since the last slide

    def add(self, slide: Slide) -> None:
        slide.notes, self.waiting, self.since = self.waiting, [], []
        self.slides.append(slide)

    def add_text(self, source: str) -> None:
        heading, _, text = (
            source.partition("\n") if source[0] == "#" else (self.heading, "", source)
        )
        self.add(Slide(heading, text))
        self.follow_headings(source)

    def add_exhibit(self, exhibit: Exhibit) -> None:
        if layout := self.room_beside_text(exhibit):
            slide = self.slides[-1]
            slide.exhibit, slide.layout = exhibit, layout
            slide.notes += self.waiting
            self.waiting, self.since = [], []
        else:
            self.add(Slide(self.heading, exhibit=exhibit))

    def room_beside_text(self, exhibit: Exhibit) -> str | None:
        """Text shares a slide with what comes next, unless a new topic starts between them."""
        if len(self.slides) < 2 or self.slides[-1].exhibit:  # the title stands alone
            return None
        prose = "\n".join(cell.source for cell in self.since if cell.cell_type == "markdown")
        if re.search(SECTION, prose, re.MULTILINE):
            return None
        return shared_layout(self.slides[-1].text, exhibit)

    def add_notes(self, source: str, leads_on: bool) -> None:
        """Prose belongs to the last slide until a new topic starts, or it leads on to the next."""
        ending, *sections = re.split(SECTION, source, flags=re.MULTILINE)
        last = self.slides[-1] if self.slides and not self.waiting else None
        introduces = leads_on and not sections
        discusses = last and last.exhibit and not self.since and not ending.startswith("#")
        if last and (discusses or not introduces):
            last.notes.append(ending)
        if not last or introduces:  # prose between two figures may speak of both
            self.waiting.append(ending)
        self.waiting += sections
        self.follow_headings("".join(re.findall(SECTION + ".*\n?", source, re.MULTILINE)))

    def follow_headings(self, source: str) -> None:
        for heading in re.findall(HEADING, source, re.MULTILINE):
            self.heading = re.sub("^#+", "##", heading)


def make_slides(notebook: NotebookNode) -> list[Slide]:
    deck = Deck()
    for place, cell in enumerate(notebook.cells):
        if not is_slide(cell):
            if cell.cell_type == "markdown":
                deck.add_notes(cell.source, leads_to_an_exhibit(notebook.cells[place + 1 :]))
            deck.since.append(cell)
        elif cell.cell_type == "markdown":
            deck.add_text(cell.source)
        else:
            for exhibit in exhibits(cell):
                deck.add_exhibit(exhibit)
    if not deck.slides:
        raise ValueError(f'No cell is tagged slide in "{title(notebook)}".')
    deck.slides[-1].notes += deck.waiting
    return deck.slides


def leads_to_an_exhibit(cells: list[NotebookNode]) -> bool:
    """Do these cells reach a tagged code cell, with only working code on the way?"""
    for cell in cells:
        if cell.cell_type == "markdown" or "exercise" in tags(cell):
            return False
        if is_slide(cell):
            return True
    return False


def is_slide(cell: NotebookNode) -> bool:
    return bool({"slide", "slide-code"} & tags(cell))


def title(notebook: NotebookNode) -> str:
    return notebook.cells[0].source.splitlines()[0].lstrip("# ")


def prepare_slides(folder: Path) -> None:
    """What the decks load from npm."""
    write_packages(folder / "assets", MATHJAX, REVEAL)


def write_slides(lessons: Lessons, folder: Path, earlier: Path) -> None:
    """A deck for each lesson, and index.html, which lists them and those in `earlier`."""
    styles = HtmlFormatter().get_style_defs(".highlight") + "\n" + own_file("deck.css")
    scripts = page_script() + own_file("deck.js") + own_file("speaker.js")
    assets = {
        "styles": write_versioned(folder / "assets", "deck.css", styles),
        "scripts": write_versioned(folder / "assets", "deck.js", scripts),
    }
    decks = {name: (title(lesson), make_slides(lesson)) for name, lesson in lessons.items()}
    titles = titles_of_decks(earlier) | {name: decks[name][0] for name in decks}
    links = "".join(f"- [{titles[name]}]({name}.html)\n" for name in sorted(titles))
    decks["index"] = "Slides", [Slide("# Down to Two", links, layout="list")]
    for name, (heading, slides) in decks.items():
        html = Template(own_file("deck.html")).substitute(
            assets, title=escape(heading), slides="".join(map(Slide.html, slides))
        )
        (folder / f"{name}.html").write_text(html, "utf-8")


def titles_of_decks(folder: Path) -> dict[str, str]:
    pages = {file.stem: file.read_bytes() for file in folder.glob("[0-9][0-9]*_*.html")}
    found = {name: re.search(rb"<title>(.*) - Down to Two<", page) for name, page in pages.items()}
    return {name: unescape(match[1].decode()) for name, match in found.items() if match}
