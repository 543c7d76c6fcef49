"""One table and everything made from it, so that no result can outlive its table."""

from typing import Any

from course_utils.tables.messages import TableError


class Workspace:
    """Holds a notebook's results, as in `mine.table`, `mine.X` and `mine.Z`.

    A notebook's plain variables survive a failed cell and a change of file. Here, storing a result
    again forgets all that were stored after it, and another upload puts them all out of reach.
    Asking for a result that is gone is an error, which says what to run.
    """

    def __init__(self, upload: Any = None) -> None:
        choice = None if upload is None else upload.choice
        vars(self).update(_upload=upload, _choice=choice, _results={})

    def __setattr__(self, name: str, result: Any) -> None:
        names = list(self._results)
        if name in names:
            for later in names[names.index(name) :]:
                del self._results[later]
        self._results[name] = result

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Python and IPython probe for special methods
            raise AttributeError(name)
        if self._upload is not None and self._upload.choice != self._choice:
            raise Missing(
                "Another file has been chosen since this one was read. Run the cell that reads "
                "the file, then each cell below it in order."
            )
        if "table" not in self._results:
            raise Missing("No table has been read. Run the cell that reads your file first.")
        if name not in self._results:
            raise Missing(
                f".{name} has not been made for {self._results['table'].source} yet. Go back to "
                f"the cell that sets .{name}, and run each cell from there in order."
            )
        return self._results[name]

    def __dir__(self) -> list[str]:
        return list(self._results)

    def __repr__(self) -> str:
        return f"<A workspace with {', '.join(self._results) or 'nothing in it'}>"


class Missing(TableError, AttributeError):
    """A result has not been made from the present table."""
