"""The browser's half of the viewer as one script, and the HTML that holds a view with no kernel."""

import json
import re
from functools import cache
from html import escape
from pathlib import Path

from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from course_utils.figures import palette
from course_utils.figures.painting import MAX_LEGEND
from course_utils.viewer import layers
from course_utils.viewer.packing import pack

HERE = Path(__file__).parent
MODULES = ["data", "page", "strokes", "marks", "axes", "gestures", "panel", "loss", "legend"]
MODULES += ["rows", "decoder", "choosers", "map", "distances", "keys", "viewer", "presets", "hosts"]


def widget_script() -> str:
    return _script() + "\nexport default { render };"


def page_script() -> str:
    """A script, styles included, that plays every view on a page with no kernel."""
    return f'(() => {{\n"use strict";\n{_script()}\nplayPage({json.dumps(stylesheet())});\n}})();\n'


def page_element(data: layers.Data) -> str:
    """A view's place on a page. With every "<" escaped, no name can close the script."""
    text = pack(data).replace("<", r"\u003c")
    return f'<div class="d2-page"><script type="application/json">{text}</script></div>'


def whole_page(data: layers.Data, title: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<body style="max-width: 80em; margin: 1em auto; font-family: system-ui, sans-serif">
{page_element(data)}
<script>{page_script()}</script>
</body>
</html>
"""


@cache
def stylesheet() -> str:
    return (HERE / "viewer.css").read_text("utf-8")


@cache
def _script() -> str:
    """The modules joined: neither a widget nor a page on file:// can import its siblings."""
    source = "\n".join((HERE / "js" / f"{name}.js").read_text("utf-8") for name in MODULES)
    joined = re.sub(r"^import .*\n|^export ", "", source, flags=re.MULTILINE)
    return f"const LOOK = {json.dumps(_look())};\n{joined}"


def _look() -> layers.Data:
    """What the still picture is drawn with, so that the browser needs no copy of its own."""
    styles = [palette.style(code) for code in range(palette.STYLES)]
    return {
        "styles": [
            [palette.COLOURS.index(colour), palette.MARKERS.index(marker)]
            for colour, marker in styles
        ],
        "colours": palette.COLOURS,
        "onDark": palette.ON_DARK,
        "outlines": [_outline(marker) for marker in palette.MARKERS],
        "shades": palette.SHADES,
        "shadesOnDark": palette.SHADES_ON_DARK,
        "faint": palette.GREYS["faint"],
        "tint": palette.TINT,
        "maxLegend": MAX_LEGEND,
        "viewpoint": layers.VIEWPOINT,
        "names": layers.NAMES,
    }


def _outline(marker: str) -> str:
    """Matplotlib's marker as an SVG path of radius 1, with y downwards."""
    shape, size = MarkerStyle(marker), 2 * palette.ENLARGED.get(marker, 1)
    path = shape.get_path().transformed(shape.get_transform() + Affine2D().scale(size, -size))
    letters = {path.MOVETO: "M", path.LINETO: "L", path.CURVE4: "C"}
    parts = [
        letters[code] + " ".join(f"{number:.3f}" for number in numbers)
        for numbers, code in path.iter_segments(simplify=False)
        if code in letters
    ]
    return "".join(parts) + "Z"
