"""The button with which a student uploads a file, in JupyterLab or Colab.

ipywidgets' own FileUpload will not do. It sends the file as one message, which JupyterLab drops
above 10 MB; it delivers nothing in Colab once a view has been shown; and it is empty after Run All.
Ours sends pieces, and keeps both the file and the choice of it in a folder beside the notebook.
"""

import io
import json
import os
from base64 import b64decode, b64encode
from pathlib import Path, PureWindowsPath
from typing import Any

import anywidget
import traitlets
from IPython.display import display
from matplotlib.figure import Figure

from course_utils.new_files import write_new
from course_utils.tables.messages import TableError
from course_utils.tables.sources import check_size

FOLDER = "uploads"
RECORD = ".chosen.json"
WIDGET = "application/vnd.jupyter.widget-view+json"
STAND_IN = "An upload button appears here when you run this cell."
NO_BUTTON = "Drag your file into the file panel, and type its name in the next cell."


class Upload(anywidget.AnyWidget):
    """`value` is the path of the file last chosen in this folder, or None if none was."""

    _esm = Path(__file__).with_name("upload.js").read_text("utf-8")
    status = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self._folder = Path(FOLDER).resolve()
        self._arriving: dict[str, Any] = {}  # the choice whose pieces these are
        self._pieces = bytearray()
        self._unrecorded: dict[str, Any] = {}  # a choice that the folder would not take
        self.on_msg(self._receive)
        self._show_status()

    @property
    def choice(self) -> dict[str, Any]:
        """The last choice: its `name`, `size` and `id`, and `saved_as` once it has all arrived."""
        record = self._folder / RECORD
        return self._unrecorded or (json.loads(record.read_bytes()) if record.exists() else {})

    @property
    def value(self) -> Path | None:
        choice = self.choice
        if choice and "saved_as" not in choice:
            raise TableError(
                f"{choice['name']} has not arrived. If the button above is still counting, wait "
                "and run this cell again. If not, upload it again, or type a file's name in place "
                "of upload.value."
            )
        return self._folder / choice["saved_as"] if choice else None

    def _show_status(self) -> None:
        choice = self.choice
        if "saved_as" in choice:
            self.status = f"Your file is {FOLDER}/{choice['saved_as']}. Run the cells below."
        elif choice:
            self.status = f"{choice['name']} has not arrived. Choose it again."
        else:
            self.status = "No file has been uploaded."

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        reply = {"id": message["id"]}
        try:
            if "name" in message:
                self._begin(message)
            else:
                self._take(message)
        except (TableError, OSError) as error:  # a notebook would hide it, so the button shows it
            self._arriving, self._pieces = {}, bytearray()
            reply["error"] = str(error)
        self.send(reply | {"status": self.status})

    def _begin(self, message: dict[str, Any]) -> None:
        """From here on, the previous file is no longer the one chosen, whatever becomes of this."""
        name = PureWindowsPath(message["name"]).name  # which knows both kinds of slash
        self._arriving = {"id": message["id"], "name": name, "size": message["size"]}
        self._pieces = bytearray()
        self._record(self._arriving)
        check_size(message["size"], name)

    def _take(self, message: dict[str, Any]) -> None:
        choice = self._arriving
        if choice.get("id") != message["id"] or choice != self.choice:
            raise TableError("Another upload has begun since this one.")
        if message["start"] != len(self._pieces):
            raise TableError(f"Part of {choice['name']} was lost. Choose it again.")
        self._pieces += b64decode(message["piece"])
        if len(self._pieces) >= choice["size"]:
            stem, ending = os.path.splitext(self._folder / choice["name"])
            [path] = write_new(stem, {ending: bytes(self._pieces)})
            self._arriving, self._pieces = {}, bytearray()
            self._record(choice | {"saved_as": path.name})

    def _record(self, choice: dict[str, Any]) -> None:
        self._unrecorded = choice
        self._folder.mkdir(exist_ok=True)
        (self._folder / RECORD).write_text(json.dumps(choice))
        self._unrecorded = {}
        self._show_status()


def upload_button() -> Upload:
    """Show a button, and return it. Once a file is chosen, give its `value` to `read_table`."""
    button = Upload()
    mode = os.environ.get("DOWN_TO_TWO_VIEWS") or "live"
    text = NO_BUTTON if mode == "pictures" else STAND_IN
    figure, picture = Figure(figsize=(7, 0.4)), io.BytesIO()  # stands in where no kernel runs
    figure.text(0.01, 0.3, text)
    figure.savefig(picture, format="png")
    bundle: dict = {"text/plain": text, "image/png": b64encode(picture.getvalue()).decode()}
    metadata = {"image/png": {"alt": text}}
    if mode == "live":
        bundle[WIDGET] = {"version_major": 2, "version_minor": 0, "model_id": button.model_id}
        _, for_colab = button._repr_mimebundle_() or ({}, {})
        metadata |= for_colab  # which tells it to load custom widgets
    display(bundle, metadata=metadata, raw=True)
    return button
