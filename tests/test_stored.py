"""What people stored under a release, lessons and pickled estimators, works with today's package.

A release is read from git history. Its own code makes the pickles, in a process of its own.
"""

import os
import pickle
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from sklearn.base import clone
from sklearn.manifold import trustworthiness

import course_utils

pytestmark = pytest.mark.slow
ROOT = Path(__file__).resolve().parent.parent
RELEASE = "8f21aef"
LESSONS = [f"{number:02}" for number in range(12)]
ESTIMATORS = ["MDS", "TSNE", "ParametricTSNE", "Autoencoder"]
PICKLER = f"""
import pickle
import numpy
import course_utils.datasets

# Iris has tied distances, between which only rounding would choose. The noise parts them.
X = course_utils.datasets.iris().X + numpy.random.default_rng(0).normal(0, 0.001, (150, 4))
stored = {{}}
for name in {ESTIMATORS}:
    model = getattr(course_utils, name)(random_state=3)
    unfitted = pickle.dumps(model)
    model.fit(X[::2])
    facts = dict(repr=repr(model), params=model.get_params(), run=vars(model.run_), X=X)
    facts["embedding"] = model.embedding_
    if hasattr(model, "transform"):
        facts["placed"] = model.transform(X[1::2])
    if hasattr(model, "inverse_transform"):
        facts["rebuilt"] = model.inverse_transform(facts["placed"])
    stored[name] = unfitted, pickle.dumps(model), facts
with open("stored.pickle", "wb") as file:
    pickle.dump((course_utils.__file__, stored), file)
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    files = ["course_utils", "data", "notebooks"]
    archive = subprocess.check_output(["git", "archive", RELEASE, *files], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def stored(release):
    environment = os.environ | {"PYTHONPATH": str(release)}
    subprocess.run([sys.executable, "-c", PICKLER], cwd=release, env=environment, check=True)
    source, stored = pickle.loads((release / "stored.pickle").read_bytes())
    assert Path(source).resolve().is_relative_to(release.resolve())
    return stored


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_released_lesson_runs_to_its_end(lesson, release, tmp_path):
    (path,) = release.glob(f"notebooks/{lesson}_*.ipynb")
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("import course_utils as c; print(c.__file__)"))
    # It runs in an empty folder, as a student's copy does. A failed assert raises here.
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    assert notebook.cells[-1].outputs[0].text.strip() == course_utils.__file__


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_pickled_estimator_gives_what_it_gave(name, stored):
    _, fitted, facts = stored[name]
    model = pickle.loads(fitted)
    assert type(model) is getattr(course_utils, name)
    assert repr(model) == facts["repr"] and name in model._repr_html_()
    np.testing.assert_array_equal(model.embedding_, facts["embedding"])
    for field, value in facts["run"].items():
        np.testing.assert_array_equal(getattr(model.run_, field), value)
    assert ("epochs" if "epochs" in facts["params"] else "steps") in repr(model.run_)
    if "placed" in facts:
        np.testing.assert_allclose(model.transform(facts["X"][1::2]), facts["placed"], atol=1e-5)
    if "rebuilt" in facts:
        rebuilt = model.inverse_transform(facts["placed"])
        np.testing.assert_allclose(rebuilt, facts["rebuilt"], atol=1e-5)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_pickled_estimator_can_be_cloned_and_fitted_again(name, stored):
    *pickles, facts = stored[name]
    X, today = facts["X"], getattr(course_utils, name)(**facts["params"])
    expected = today.fit_transform(X)
    assert trustworthiness(X, expected, n_neighbors=10) > 0.95
    unfitted, fitted = map(pickle.loads, pickles)
    for model in (unfitted, clone(fitted), fitted):
        assert model.get_params() == today.get_params()
        np.testing.assert_array_equal(model.fit_transform(X), expected)
