"""What a cell printed, as HTML for a slide: aligned columns become a table, the rest sentences."""

import re
from html import escape
from itertools import groupby, pairwise

NUMBER = r"[≈+-]*\d[\d,.]*%?|nan"


def as_html(printed: str) -> str:
    lines = filter(str.strip, approximately(printed).splitlines())
    html = ""
    for is_aligned, group in groupby(lines, key=lambda line: "  " in line):
        block = list(group)
        rows = _cells(block)
        if is_aligned and len(rows) > 1 and len(rows[0]) > 1:
            html += _table(rows)
        else:
            html += "".join(f"<p>{escape(line)}</p>" for line in block)
    return f'<div class="printed mathjax_ignore">{html}</div>'


def approximately(text: str) -> str:
    """On a projector, the ~ of `about` passes for a minus."""
    return re.sub(r"~(?=-?\d)", "≈", text).replace("= ≈", "≈ ")


def _cells(lines: list[str]) -> list[list[str]]:
    """Cut the lines where all of them are blank: for two spaces, or for one between numbers."""
    width = max(map(len, lines))
    columns = zip(*(line.ljust(width) for line in lines), strict=True)
    ink = "".join("#" if "".join(column).strip() else " " for column in columns)
    gaps = re.finditer(r"(?<=#) +(?=#)", ink)
    cuts = [gap.end() for gap in gaps if len(gap[0]) > 1 or _parts_numbers(lines, gap.start())]
    return [[line[a:b].strip() for a, b in pairwise([0, *cuts, width])] for line in lines]


def _parts_numbers(lines: list[str], gap: int) -> bool:
    """Under the headings, does every line have a number up to this gap, and one just after it?"""
    ends_and_starts = re.compile(rf"(?<=\d) {{1,4}}(?:{NUMBER})")
    return all(ends_and_starts.match(line, gap) for line in lines[1:])


def _table(rows: list[list[str]]) -> str:
    def is_number(cell: str) -> bool:
        return bool(re.fullmatch(NUMBER, cell))

    def row(cells: list[str], tag: str) -> str:
        classes = [' class="number"' if is_number(cell) else "" for cell in rows[-1]]
        pairs = zip(classes, cells, strict=True)
        return "<tr>" + "".join(f"<{tag}{c}>{escape(cell)}</{tag}>" for c, cell in pairs) + "</tr>"

    first = row(rows[0], "th" if is_number(rows[-1][-1]) and not is_number(rows[0][-1]) else "td")
    return f"<table>{first}{''.join(row(cells, 'td') for cells in rows[1:])}</table>"
