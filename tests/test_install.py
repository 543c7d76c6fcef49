"""Each way to install the course, used from outside the checkout."""

import json
import os
import subprocess
import sys
import time
import zipfile
from urllib.request import urlopen

import pytest
from build import SOURCES
from uv import find_uv_bin

pytestmark = pytest.mark.slow

LESSONS = [f"{source.stem}.ipynb" for source in SOURCES]
USE = """
from course_utils import MDS, datasets, load_tensorflow, read_table, view_map
assert datasets.mnist().X.shape == (5000, 784) and datasets.words().X.shape[1] == 384
assert len(read_table(datasets.PENGUINS, label="species").X) == 342
view_map(MDS().fit_transform(datasets.iris().X))
assert load_tensorflow().add(1, 2) == 3
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))


def install(requirement, folder):
    subprocess.run([find_uv_bin(), "venv", "-q", "-p", sys.executable, folder], check=True)
    subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", folder, requirement], check=True)
    return folder / "bin"


def assert_it_works(programs, folder):
    subprocess.run([programs / "down-to-two", folder, "--copy-only"], check=True)
    assert sorted(os.listdir(folder)) == LESSONS
    subprocess.run([programs / "python", "-c", USE], check=True, cwd=folder)


def test_the_wheel_carries_the_package_data_and_lessons_and_no_more(repository, wheel):
    def under(pattern):
        return {str(f.relative_to(repository)) for f in repository.glob(pattern) if f.is_file()}

    carried = {f"course_utils/{name}" for name in under("data/*") | under("notebooks/*.ipynb")}
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    extension = {name for name in names if "/share/jupyter/labextensions/down-to-two/" in name}
    assert {os.path.basename(name) for name in extension} == {"package.json", "plugin.js"}
    assert names - extension == under("course_utils/**/*") | carried
    assert {".js", ".css"} <= {os.path.splitext(name)[1] for name in names}


def test_from_a_git_url(repository, tmp_path):
    assert_it_works(install(f"git+{repository.as_uri()}", tmp_path / "env"), tmp_path / "mine")


def test_from_environment_yml(repository, tmp_path):
    create = ["micromamba", "create", "-q", "-y", "-p", tmp_path / "env", "-f", "environment.yml"]
    subprocess.run(create, cwd=repository, check=True)
    assert_it_works(tmp_path / "env" / "bin", tmp_path / "mine")


def test_from_the_wheel_to_jupyterlab_at_lesson_00(wheel, tmp_path):
    programs, folder = install(wheel, tmp_path / "env"), tmp_path / "my course"
    assert_it_works(programs, folder)
    lab = subprocess.Popen([programs / "down-to-two", folder, "--no-browser"])
    try:
        for _ in range(600):
            announced = list(tmp_path.glob("jupyter/jpserver-*-open.html"))
            time.sleep(0.2)
            if announced or lab.poll() is not None:
                break
        assert f"/lab/tree/{LESSONS[0]}" in announced[0].read_text()
        server = json.loads(next(tmp_path.glob("jupyter/jpserver-*.json")).read_text())
        address = f"{server['url']}api/contents/{LESSONS[0]}?token={server['token']}"
        with urlopen(address, timeout=60) as reply:
            cells = json.load(reply)["content"]["cells"]
        assert all(cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code")
    finally:
        lab.terminate()
        lab.wait(60)
