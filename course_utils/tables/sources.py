"""From a path, an upload or an open file to a name and bytes."""

import gzip
import io
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from course_utils.tables.messages import NoSuchFile, TableError

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20
GZIP_START = b"\x1f\x8b"
UNNAMED = "the upload"


def load(source: Any) -> tuple[str, bytes]:
    """The file's name and its content, unpacked if it is gzipped."""
    source = getattr(source, "value", source)  # an upload button, or its value
    if isinstance(source, str | os.PathLike):
        name, content = _from_path(Path(source).expanduser())
    elif isinstance(source, Mapping | tuple | list):
        name, content = _from_upload(source)
    elif hasattr(source, "read"):
        name, content = _from_open_file(source)
    else:
        name, content = UNNAMED, source
    if not isinstance(content, bytes | bytearray | memoryview):
        kind = type(content).__name__
        raise TypeError(f"Give read_table a path, an upload or a DataFrame, not a {kind}.")
    check_size(len(content), name)
    raw = bytes(content)
    return name, _unzipped(raw, name) if raw.startswith(GZIP_START) else raw


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(
            f"{name} is over the limit of {MAX_MEGABYTES} MB. Save a sample of its rows, "
            "or fewer columns, as a CSV file."
        )


def _from_path(path: Path) -> tuple[str, bytes]:
    if not path.is_file():
        raise NoSuchFile(f"There is no file {str(path)!r}, looking from {Path.cwd()}.")
    check_size(path.stat().st_size, path.name)
    return path.name, path.read_bytes()


def _from_upload(files: Mapping | tuple | list) -> tuple[str, Any]:
    """ipywidgets 8 gives (file,), ipywidgets 7 {name: file}, and Colab {name: bytes}."""
    if len(files) != 1:
        raise TableError(f"The upload holds {len(files)} files. Upload exactly one.")
    if isinstance(files, Mapping):
        [(name, file)] = files.items()
    else:
        name, file = UNNAMED, files[0]
    if isinstance(file, Mapping):
        return file.get("name", name), file["content"]
    return name, file


def _from_open_file(file: Any) -> tuple[str, bytes]:
    name = Path(str(getattr(file, "name", ""))).name or UNNAMED
    content = getattr(file, "buffer", file).read(MAX_BYTES + 1)
    return name, content.encode() if isinstance(content, str) else content


def _unzipped(raw: bytes, name: str) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise TableError(f"{name} is a damaged gzip file. Copy or download it again.") from None
    check_size(len(content), f"Unpacked, {name}")
    return content
