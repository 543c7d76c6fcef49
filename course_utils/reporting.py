"""How the course shows progress, tables, and numbers that differ from one machine to the next."""

import os
import sys
from dataclasses import dataclass
from html import escape

from tqdm import tqdm


def about(value: float, digits: int = 2) -> str:
    """Write a number that varies between machines, as "~0.93". The tests skip only this form."""
    return f"~{value:.{digits}f}"


def progress_bar(total: int | None, unit: str) -> tqdm:
    """A bar that appears only if the work takes over a second. DOWN_TO_TWO_QUIET=1 hides it."""
    quiet = bool(os.environ.get("DOWN_TO_TWO_QUIET"))
    # Notebooks paint stderr red, which looks like an error.
    return tqdm(total=total, unit=unit, delay=1, leave=False, disable=quiet, file=sys.stdout)


@dataclass(frozen=True, repr=False)
class TextTable:
    """Rows of a name and its numbers. A notebook shows a table, and `print` shows aligned text."""

    headings: list[str]
    rows: list[list[str]]
    notes: list[str]

    def __repr__(self) -> str:
        width = max(len(name) for name, *_ in self.rows)
        lines = ["  ".join([" " * width, *self.headings[1:]])]
        for name, *cells in self.rows:
            # The gap follows from the heading alone, so the layout is the same for any values.
            gaps = [" " * (len(heading) - len(about(0, 3))) for heading in self.headings[1:]]
            padded = [cell + gap for cell, gap in zip(cells, gaps, strict=True)]
            lines.append("  ".join([name.ljust(width), *padded]).rstrip())
        return "\n".join(lines + self.notes)

    def _repr_html_(self) -> str:
        head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in self.headings)
        body = ""
        for name, *cells in self.rows:
            numbers = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
            body += f'<tr><th scope="row">{escape(name)}</th>{numbers}</tr>'
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        # Colab styles only the class "dataframe". The others keep a $ in a name from MathJax.
        return (
            '<table class="dataframe tex2jax_ignore mathjax_ignore">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{notes}"
        )
