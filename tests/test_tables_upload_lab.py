"""The upload button in a real JupyterLab."""

import numpy as np
import pytest
from browser import Lab, chromium
from playwright.sync_api import expect

from course_utils.tables.sources import MAX_BYTES

pytestmark = pytest.mark.slow
CELLS = [
    "from course_utils.tables.upload import upload_button\nupload = upload_button()",
    "from course_utils import read_table\n"
    "table = read_table(upload.value) if upload.value else None",
]


def choose(cell, path):
    with cell.page.expect_file_chooser() as dialogue:
        cell.get_by_role("button", name="Upload a file").click()
    dialogue.value.set_files(path)


def test_an_11_mb_file_arrives_survives_run_all_and_is_dropped_by_a_failed_upload(tmp_path):
    X = np.random.default_rng(0).normal(size=(46_000, 10))
    np.savetxt(large := tmp_path / "large.csv", X, delimiter=",")
    assert large.stat().st_size > 11 * 2**20
    with open(too_large := tmp_path / "huge.csv", "wb") as file:
        file.truncate(MAX_BYTES + 1)

    with chromium() as browser, Lab(browser, tmp_path) as lab, lab.run(CELLS) as notebook:
        cell = notebook.cell("upload_button()")
        choose(cell, large)
        expect(cell).to_contain_text("Your file is uploads/large.csv", timeout=120_000)
        assert (tmp_path / "uploads" / "large.csv").read_bytes() == large.read_bytes()

        notebook.page.evaluate(f"{notebook.PANEL}.sessionContext.restartKernel()")
        notebook.run_all()
        assert notebook.python("[table.source, table.X[-1]]") == ["large.csv", X[-1].tolist()]
        expect(cell).to_contain_text("Your file is uploads/large.csv")

        choose(cell, too_large)
        expect(cell).to_contain_text("Not uploaded. huge.csv is over the limit of 100 MB")
        notebook.command("notebook:run-all-cells")
        expect(notebook.cell("read_table(")).to_contain_text("huge.csv has not arrived")
        expect(notebook.cell("read_table(")).not_to_contain_text("Traceback")
