"""The notebook's variables that an answer reads. It ought to need only its arguments."""

import inspect
import symtable
from collections.abc import Callable
from numbers import Number
from textwrap import dedent
from typing import Any

import numpy as np


def variables_read(function: Callable, seen: tuple = ()) -> list[str]:
    """The numbers, lists and arrays that a function, or a helper of it, takes from outside."""
    try:
        table = symtable.symtable(dedent(inspect.getsource(function)), "answer", "exec")
        notebook: dict[str, Any] = function.__globals__
    except (OSError, TypeError, SyntaxError, AttributeError):  # no source, or no plain function
        return []
    found = set()
    for name in set().union(*map(globals_read, table.get_children())) - set(seen):
        value = notebook.get(name)
        if isinstance(value, Number | np.ndarray | list | tuple):
            found.add(name)
        elif getattr(value, "__globals__", None) is notebook:
            found.update(variables_read(notebook[name], (*seen, name)))
    return sorted(found)


def globals_read(table: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(globals_read, table.get_children()))
