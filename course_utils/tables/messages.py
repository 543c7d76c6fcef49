"""How trouble with a table is put to the student."""

from collections.abc import Sequence

LONGEST_QUOTE = 40  # characters of a cell that a message shows


class TableError(ValueError):
    """A fault in the file or the arguments. The message names the cause and the cure."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback, which would hold only our code."""
        return [f"{type(self).__name__}: {self}"]


class NoSuchFile(TableError, FileNotFoundError):
    """The path leads to no file."""


def some(items: Sequence, most: int = 10) -> str:
    """A list in words, cut short if it is long."""
    return ", ".join(map(str, items[:most])) + (", ..." if len(items) > most else "")


def quoted(cell: str) -> str:
    return repr(cell[:LONGEST_QUOTE])
