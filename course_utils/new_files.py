"""Writing files without ever replacing one."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path


def write_new(stem: str | os.PathLike, contents: Mapping[str, bytes]) -> list[Path]:
    """Write a file for each ending in `contents`, such as ".csv". Returns their paths.

    If any of the names is taken, they all use stem-2, then stem-3, and so on.
    """
    for number in count(1):
        numbered = os.path.expanduser(stem) + (f"-{number}" if number > 1 else "")
        paths = [Path(numbered + ending) for ending in contents]
        if not any(map(os.path.lexists, paths)):
            break
    for path, content in zip(paths, contents.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:  # "x" refuses a file, or a link, that has appeared since
            file.write(content)
    return paths
