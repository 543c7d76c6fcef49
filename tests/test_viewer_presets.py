"""With no kernel, an `explore`'s controls still move, and the four points still descend."""

import json
import math

import ipywidgets
import numpy as np
import pytest
from browser import Viewer, eventually, expect, watched_page, write_page
from hypothesis import given
from hypothesis import strategies as st

from course_utils import datasets, descend, explore, view_distances, view_map
from course_utils.viewer import presets

POINTS = np.random.default_rng(0).normal(size=(300, 2))


def titled(**values):
    return view_map(POINTS[:5], title=repr(list(values.values())))


def made(function, **controls):
    explorer = explore(function, **controls)
    return presets.presets(explorer.controls, explorer._view_at)


@given(st.integers(1, 3000), st.floats(0, 1), st.integers(2, 40))
def test_thinning_keeps_both_ends_and_the_opening_value(size, share, count):
    dial = presets.Dial("", "slider", [0] * size, [], round(share * (size - 1)))
    places = dial.thinned(min(count, size))
    assert {0, size - 1, dial.opening} <= set(places) and len(places) <= max(count, 3)


def test_every_kind_of_control_offers_its_values():
    data = made(
        titled,
        a=ipywidgets.FloatSlider(0.3, min=0.1, max=0.4, step=0.1),
        b=ipywidgets.Dropdown(options=[("one", 1), ("two", 2)], value=2),
        c=True,
        d=ipywidgets.FloatLogSlider(10, min=0, max=2, step=1),
        e=ipywidgets.Text("typed"),
    )
    offered = [(control["labels"], control["opening"]) for control in data["controls"]]
    assert offered == [
        (["0.1", "0.2", "0.3", "0.4"], 2),
        (["one", "two"], 1),
        (["", ""], 1),
        (["1", "10", "100"], 1),
        (["typed"], 0),
    ]
    titles = [json.loads(scene)["title"] for scene in data["scenes"]]
    assert titles[1] == "[0.1, 1, False, 10.0, 'typed']" and len(set(titles)) == 48


def test_the_settings_and_the_bytes_are_bounded(monkeypatch):
    assert 100 < len(made(titled, a=(0, 10**9), b=(0.0, 1.0, 0.001))["scenes"]) <= 150
    monkeypatch.setattr(presets, "MOST_BYTES", 100_000)
    data = made(lambda a: view_map(POINTS + a), a=(0, 100))
    assert 50_000 < len(json.dumps(data)) < 120_000
    assert len(made(lambda a: view_map(POINTS + a), a=list(range(40)))["scenes"]) == 40


@pytest.mark.slow
def test_the_controls_give_the_picture_of_their_setting(browser, tmp_path):
    def show(scale, name, mirrored):
        return view_map(POINTS * [-scale if mirrored else scale, 1], title=f"{name} {scale}")

    explorer = explore(show, scale=(1, 5), name=["plain", "</script><b>"], mirrored=False)
    with watched_page(browser) as page:
        page.goto(write_page(tmp_path, explorer))
        view, title = Viewer(page.locator(".d2")), page.locator(".d2-title")
        expect(title).to_have_text("plain 3")
        opening = page.evaluate("document.querySelector('.d2-page').player.snapshot()")
        page.get_by_label("scale").fill("4")
        page.get_by_label("name").select_option("1")
        page.get_by_label("mirrored").check()
        expect(title).to_have_text("</script><b> 5")
        across = np.array(view.spots())[:, 0]
        assert np.corrcoef(across, POINTS[:, 0])[0, 1] < -0.999
        page.mouse.move(*view.spots()[7])
        expect(view.card).to_contain_text("row 7")
        hovering = page.evaluate("document.querySelector('.d2-page').player.snapshot()")
        page.mouse.move(0, 0)
        expect(view.card).not_to_contain_text("row 7")
        page.locator(".d2-page").evaluate("(page, state) => page.player.mirror(state)", hovering)
        expect(view.card).to_contain_text("row 7")
        page.locator(".d2-page").evaluate("(page, state) => page.player.mirror(state)", opening)
        expect(title).to_have_text("plain 3")
        expect(page.get_by_label("mirrored")).not_to_be_checked()


@pytest.mark.slow
def test_the_four_points_descend_as_they_do_in_python(browser, tmp_path):
    distances = view_distances(datasets.four_points(), POINTS[:4], steps=20)
    with watched_page(browser) as page, watched_page(browser) as audience:
        for window in (page, audience):
            window.goto(write_page(tmp_path, distances))
        view = Viewer(page.locator(".d2"))
        x, y = view.spots(panel=1, layer=-1)[0]
        view.drag((x, y), (x + 60, y - 40))
        start = view.read("viewer.tool.position()")
        assert not math.isclose(start[0][0], POINTS[0, 0])
        for _ in range(3):
            view.button("One step").click()
        view.button("Descend from here").click()
        expect(view.status).to_contain_text("step 23 of 23")
        expected = descend(distances.objective, start, 0.5, 23).position
        np.testing.assert_allclose(view.read("viewer.tool.position()"), expected)

        state = page.locator(".d2-page").evaluate("page => page.player.snapshot()")
        audience.locator(".d2-page").evaluate("(page, state) => page.player.mirror(state)", state)
        np.testing.assert_allclose(
            Viewer(audience.locator(".d2")).read("viewer.tool.position()"), expected
        )
        view.button("Reset").click()
        eventually(lambda: np.allclose(view.read("viewer.tool.position()"), POINTS[:4]))
