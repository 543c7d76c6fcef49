"""The upload button's kernel half, and the workspace: neither can hand over the wrong file."""

from base64 import b64encode
from itertools import count
from unittest.mock import patch

import pytest

from course_utils import read_table
from course_utils.datasets import PENGUINS
from course_utils.tables.sources import MAX_BYTES
from course_utils.tables.upload import Upload
from course_utils.tables.workspace import Workspace

RAW = PENGUINS.read_bytes()
IDS = count()


def tell(button, **message):
    """Deliver one message from the browser, and return the reply."""
    with patch.object(button, "send") as send:
        button._handle_custom_msg(message, [])
    return send.call_args[0][0]


def choose(button, name, content, pieces=None, step=1000):
    """Do as upload.js does, but stop after so many `pieces`. Returns the last reply."""
    reply = tell(button, id=(number := next(IDS)), name=name, size=len(content))
    for start in range(0, max(1, len(content)), step)[:pieces]:
        piece = b64encode(content[start : start + step]).decode()
        reply = tell(button, id=number, start=start, piece=piece)
    return reply


@pytest.fixture
def button(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Upload()


def test_a_file_arrives_whole_and_outlives_the_button(button, tmp_path):
    assert not button.value and not list(tmp_path.iterdir())
    assert "uploads/birds.csv" in choose(button, "birds.csv", RAW)["status"]
    for upload in (button, Upload()):
        assert upload.value.read_bytes() == RAW
        assert read_table(upload).source == read_table(upload.value).source == "birds.csv"


def test_a_corrected_file_is_the_one_chosen_and_replaces_nothing(button, tmp_path):
    choose(button, "a.csv", b"old")
    choose(button, "a.csv", b"new")
    assert (button.value.name, button.value.read_bytes()) == ("a-2.csv", b"new")
    assert (tmp_path / "uploads" / "a.csv").read_bytes() == b"old"


@pytest.mark.parametrize("name", ["C:\\data\\a.csv", "../a.csv", ".chosen.json"])
def test_a_file_lands_in_the_folder_whatever_its_name(name, button, tmp_path):
    choose(button, name, RAW)
    assert button.value.parent == (tmp_path / "uploads").resolve()
    assert button.value.read_bytes() == RAW


@pytest.mark.parametrize("fault", ["cut off", "too large", "a piece lost"])
def test_a_failed_upload_never_leaves_the_previous_file(fault, button):
    choose(button, "first.csv", RAW)
    if fault == "cut off":
        choose(button, "second.csv", RAW, pieces=3)
    elif fault == "too large":
        assert "100 MB" in tell(button, id="x", name="second.csv", size=MAX_BYTES + 1)["error"]
    else:
        tell(button, id="x", name="second.csv", size=9)
        assert "was lost" in tell(button, id="x", start=6, piece="AAAA")["error"]
    for upload in (button, Upload()):
        with pytest.raises(ValueError, match="second.csv has not arrived"):
            read_table(upload)
    choose(button, "third.csv", RAW)
    assert button.value.name == "third.csv"


def test_a_folder_that_cannot_be_written(button, tmp_path):
    (tmp_path / "uploads").write_text("a file, where the folder should be")
    assert "uploads" in tell(button, id="x", name="a.csv", size=3)["error"]
    with pytest.raises(ValueError, match="a.csv has not arrived"):
        read_table(button)


def test_the_later_of_two_uploads_wins(button):
    tell(button, id="slow", name="slow.csv", size=3)
    choose(Upload(), "quick.csv", RAW)
    assert "Another upload" in tell(button, id="slow", start=0, piece="AAAA")["error"]
    assert button.value.name == "quick.csv"


def test_a_workspace_forgets_what_came_after(button):
    mine = Workspace(button)
    with pytest.raises(ValueError, match="No table"):
        _ = mine.Z
    mine.table, mine.X, mine.Z = read_table(PENGUINS), 1, 2
    assert mine.Z == 2
    mine.X = 3
    assert mine.X == 3 and not hasattr(mine, "Z")
    mine.table = read_table({"cars.csv": RAW})
    with pytest.raises(ValueError, match="X has not been made for cars.csv"):
        _ = mine.X
    choose(button, "new.csv", RAW)
    with pytest.raises(ValueError, match="Another file"):
        _ = mine.table
