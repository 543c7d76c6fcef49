"""What a code cell puts on a slide, and whether the text before it can share that slide."""

import io
import json
import math
import re
from base64 import b64decode
from dataclasses import dataclass
from html import escape
from typing import Literal

from nbformat import NotebookNode
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from editions.printed import approximately, as_html
from editions.web import alt_text

CAPTION_LINES = 4  # more printed text than this gets a slide of its own
# A shared slide under its heading, in a window of 1280 by 720, as deck.css lays it out. In pixels:
WIDTH, HEIGHT, TEXT_COLUMN, LINE, LETTER = 1165, 590, 440, 35, 13
FORMULA_LINES, GAP_LINES = 2, 0.5  # the height of a formula, and of the gap between paragraphs
SMALLEST_PICTURE = 0.85  # of its size in the notebook; any less and its labels cannot be read
ROW_PADDING = 0.3  # of a line, in a table
SQUARISH = 1.45  # a picture up to this many times as wide as high leaves room at its side
PLAIN_VIEW, FULL_VIEW = 400, 480  # the least height of a view; of one with a loss or a hover card


@dataclass
class Exhibit:
    kind: Literal["picture", "view", "result", "code"]
    html: str
    lines: int = 0  # of text: the whole of a result or of code, or what is beneath a picture
    size: tuple[int, int] = (0, 0)  # of a picture, or the least that a view needs
    alt: str = ""  # of a picture
    is_narrow: bool = False  # a plain view with one panel, or a squarish picture

    def caption(self) -> str:
        """For a picture with no other words on its slide. A screen reader has read it already."""
        if not self.alt or self.lines:
            return ""
        place = "aside" if self.is_narrow else "beneath"
        return f'<p class="caption {place} mathjax_ignore" aria-hidden="true">{self.alt}</p>'


def listing(cell: NotebookNode) -> Exhibit:
    source = re.sub(r" *# (noqa|isort|fmt).*", "", cell.source)
    lines = source.splitlines()
    style = HtmlFormatter(cssstyles=f"--columns: {max(map(len, lines))}")
    return Exhibit("code", highlight(source, PythonLexer(), style), len(lines))


def exhibits(cell: NotebookNode) -> list[Exhibit]:
    """A slide's worth for each figure, view or table. A little printed text goes under the last."""
    tags = cell.metadata.get("tags", [])
    found = [listing(cell)] if "slide-code" in tags else []
    rich = [out for out in cell.outputs if {"text/html", "image/png"} & set(out.get("data", {}))]
    plain = [out for out in cell.outputs if out not in rich]
    text = "".join(out.get("text") or out.data["text/plain"] + "\n" for out in plain)
    lines = len(text.splitlines())
    if "slide" in tags:
        if not cell.outputs:
            raise ValueError(f"A cell tagged slide shows nothing:\n{cell.source}")
        found += map(_exhibit, rich)
    if found and 0 < lines <= CAPTION_LINES:
        found[-1].html += as_html(text)
        found[-1].lines += lines
    elif text and "slide" in tags:
        found.append(Exhibit("result", as_html(text), lines))
    return found


def _exhibit(output: NotebookNode) -> Exhibit:
    html = output.data.get("text/html")
    if html and "d2-page" in html:
        return _view(html)
    if html:
        lines = len(re.findall(r"<tr|<p>", html))
        return Exhibit("result", f'<div class="printed">{approximately(html)}</div>', lines)
    png, alt = output.data["image/png"], escape(alt_text(output))
    html = f'<img class="figure" alt="{alt}" src="data:image/png;base64,{png}">'
    width, height = Image.open(io.BytesIO(b64decode(png))).size
    return Exhibit("picture", html, 0, (width, height), alt, width < SQUARISH * height)


def _view(html: str) -> Exhibit:
    scene = json.loads(html[html.index("{") : html.rindex("}") + 1])
    if "presets" in scene:
        scene = json.loads(scene["presets"]["scenes"][0])
    if scene.get("map") or scene.get("curves"):
        return Exhibit("view", html, size=(0, FULL_VIEW))
    return Exhibit("view", html, size=(0, PLAIN_VIEW), is_narrow=len(scene.get("panels", [])) == 1)


def shared_layout(markdown: str, exhibit: Exhibit) -> str | None:
    """Where the text can go on the exhibit's slide: "above", "beside", or nowhere."""
    beneath = exhibit.lines * LINE
    room = HEIGHT - _height(markdown, WIDTH) - beneath
    fits_beside = _height(markdown, TEXT_COLUMN) <= HEIGHT
    if exhibit.kind == "view":
        if fits_beside and exhibit.is_narrow:
            return "beside"
        return "above" if room >= exhibit.size[1] else None
    if exhibit.kind != "picture":
        padding = beneath * ROW_PADDING if exhibit.kind == "result" else 0
        return "above" if room >= padding else None
    width, height = exhibit.size
    scales = {"above": min(WIDTH / width, room / height)}
    if fits_beside:
        scales["beside"] = min((WIDTH - TEXT_COLUMN) / width, (HEIGHT - beneath) / height)
    best = max(scales, key=scales.__getitem__)
    return best if scales[best] >= SMALLEST_PICTURE else None


def _height(markdown: str, width: int) -> float:
    """Roughly how tall the text is in a column. Formulas and tables cannot wrap."""
    lines = 0.0
    for block in re.split(r"\n\n|\n(?=- |\d\. |\|)", markdown.strip()):
        # A TeX command draws about one letter, and marks such as ^ and * draw none.
        letters = len(re.sub(r"[{}_^$*`]", "", re.sub(r"\\[a-zA-Z]+", "x", block)))
        wrapped = math.ceil(letters * LETTER / width)
        if block.startswith(("$$", "|")) and wrapped > 1 and width < WIDTH:
            return math.inf
        if block.startswith("$$"):
            is_tall = r"\sum" in block or r"\underbrace" in block
            lines += FORMULA_LINES + 1 if is_tall else FORMULA_LINES
        else:
            lines += wrapped
        lines += GAP_LINES
    return lines * LINE
