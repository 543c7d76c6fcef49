"""The slides and the site. The slow tests open them in Chromium, with the network refused."""

import base64
import io
import re
import shutil
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from browser import Viewer, eventually, watched_page
from bs4 import BeautifulSoup
from build import ROOT, SOURCES, from_source, number, source_numbered
from editions.pages import LABEL, label_notebook_steps
from editions.pages import page as lesson_page
from editions.printed import as_html
from editions.slides import make_slides, render
from editions.web import drop_whose_answer
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

from course_utils import use

every_lesson = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
EXPORT = [sys.executable, ROOT / "tools" / "export.py"]
LINE, POINTS, TSNE = (source_numbered(lesson).stem for lesson in ["01", "05", "07"])
PLAYER = "slide.querySelector('.d2-page').player"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

# Each slide that has anything outside the window, or had to shrink until it was hard to read.
# A list that scrolls hides its own.
OVERFLOWING = """async () => {
    const found = [];
    for (let number = 0; number < Reveal.getTotalSlides(); number++) {
        Reveal.slide(number);
        for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
        const slide = Reveal.getCurrentSlide();
        const parts = slide.querySelectorAll(":not(.d2-side *, .d2-gallery *, svg *)");
        const outside = [...parts].some((element) => {
            const { left, top, right, bottom } = element.getBoundingClientRect();
            return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        });
        const spills = slide.scrollWidth > innerWidth || slide.scrollHeight > innerHeight;
        const tiny = slide.querySelector(".sheet").style.getPropertyValue("--fit") < 0.65;
        if (outside || spills || tiny) found.push(`${number + 1}: ${slide.innerText.slice(0, 80)}`);
    }
    return found;
}"""


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags, outputs=()):
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=list(outputs))


def picture(width=600, height=400, alt='A "rising" line.'):
    Image.new("L", (width, height)).save(png := io.BytesIO(), "png")
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<Figure>"}
    return new_output("display_data", data, metadata={"image/png": {"alt": alt}})


def figure(*size):
    return code("plot()", "slide", outputs=[picture(*size)])


def notes(slides):
    return [" ".join(" ".join(slide.notes).split()) for slide in slides]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def deck(*cells):
    return make_slides(new_notebook(cells=[text("# Title", "slide"), *cells]))


def test_notes_go_with_the_slide_that_they_are_about():
    slides = deck(
        text("After the title.\n\n## Second\n\nOpens it."),
        code("unseen = 1"),
        text("### Exercise: try it"),
        text("Look at this."),
        figure(),
        text("What did you see?"),
        text("An idea.", "slide"),
        text("## Further reading"),
    )
    assert notes(slides) == [
        "After the title.",
        "## Second Opens it. ### Exercise: try it Look at this. What did you see?",
        "## Further reading",
    ]
    assert all("<h2>Second</h2>" in slide.html() for slide in slides[1:])
    assert not any("unseen" in slide.html() or "plot()" in slide.html() for slide in slides)


def test_notes_reach_their_figure_past_working_code_and_under_a_small_heading():
    slides = deck(
        figure(),
        text("Of the first."),
        code("work()"),
        text("For the second."),
        code("work()"),
        figure(),
        text("Of both."),
        figure(),
        text("Of the third.\n\n### Part\n\nOpens it."),
        text("An idea.", "slide"),
    )
    assert notes(slides)[1:] == [
        "Of the first.",
        "For the second. Of both.",
        "Of both. Of the third.",
        "### Part Opens it.",
    ]


@pytest.mark.parametrize(
    "words, between, size, layouts",
    [
        (30, "Look.", (600, 500), ["beside"]),
        (30, "### Exercise: write it", (1100, 300), ["above"]),
        (90, "Look.", (1100, 600), ["alone", "alone"]),
        (30, "### Something else", (600, 500), ["alone", "alone"]),
    ],
)
def test_a_formula_shares_a_slide_with_its_figure_if_both_fit(words, between, size, layouts):
    formula = text("word " * words + "\n\n$$y = wx + b$$", "slide")
    assert [slide.layout for slide in deck(formula, text(between), figure(*size))[1:]] == layouts


def test_a_picture_carries_its_alt_text():
    assert parsed(deck(figure())[1].html()).img["alt"] == 'A "rising" line.'


@pytest.mark.parametrize(
    "printed, headings, last",
    [
        ("areas    loss left\nraw         0.24\nboth      323.18", 2, ["both", "323.18"]),
        ("ours:  w = 0.1  b = 0.0\nbest:  w = 0.9  b = 1.3", 0, ["best:", "w = 0.9", "b = 1.3"]),
        ("Mean:\n      in others\nbill  14  18.37\nmass  50   3711", 3, ["mass", "50", "3711"]),
        ("       rows kept  trust\nPCA    ~0.4       ~0.9", 3, ["PCA", "≈0.4", "≈0.9"]),
    ],
)
def test_printed_columns_become_a_table(printed, headings, last):
    table = parsed(as_html(printed)).table
    assert len(table("th")) == headings
    assert [cell.text for cell in table("tr")[-1]("td")] == last


def test_no_page_says_whose_answer_is_running(capsys):
    use("01-loss")
    said = capsys.readouterr().out
    outputs = [new_output("stream", text=said), new_output("stream", text=said + "J = 3\n")]
    drop_whose_answer(cell := code("", outputs=outputs))
    assert said and [output.text for output in cell.outputs] == ["J = 3\n"]


@pytest.mark.parametrize(
    "paragraph",
    [
        "Look at it. @Then click the next\ncell and run it. Or run this cell.",
        "@Press the button and choose your file.",
        "- One.\n- @Press **Shift+Enter**.",
        "Press play. The run moves 500 blood cells.",
    ],
)
def test_what_needs_a_notebook_is_labelled(paragraph):
    assert label_notebook_steps(paragraph.replace("@", "")) == paragraph.replace("@", LABEL)


def test_a_page_leaves_out_what_is_only_for_a_notebook():
    cells = [text("# Title"), text("Upload.", "notebook-only"), code("progress()"), code("x = 1")]
    kept = lesson_page("01_line", new_notebook(cells=cells)).cells
    assert [cell.source[:7] for cell in kept] == ["# Title", "x = 1"]


@pytest.mark.parametrize("lines, count", [(4, 2), (5, 3)])
def test_a_slide_for_each_figure_and_printed_text_stays_text(lines, count):
    printed = new_output("stream", text="<b>$1 and $2, ~0.5\n" * lines)
    slides = deck(code("", "slide", outputs=[printed, picture(), picture()]))[1:]
    assert [slide.html().count("<img") for slide in slides] == [1, 1, 0][:count]
    assert slides[-1].html().count("&lt;b&gt;$1 and $2, ≈0.5") == lines


def test_a_tagged_cell_with_no_output_is_an_error():
    with pytest.raises(ValueError, match="shows nothing:\nx = 1"):
        deck(code("x = 1", "slide"))


def test_markdown_leaves_formulas_alone():
    assert r"\(a_i * b_i * c &lt;d\)" in render("So $a_i * b_i * c <d$.")
    assert r"\[a \\ b\]" in render("$$\na \\\\ b\n$$")


def export(edition, folder, *lessons, command=None):
    """Returns what the command wrote to stderr."""
    arguments = [edition, folder, *(["--lessons", *lessons] if lessons else [])]
    result = subprocess.run([*(command or EXPORT), *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stderr


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The site, which holds the decks, and what the command wrote to stderr."""
    folder = tmp_path_factory.mktemp("web") / "course"
    return folder, export("site", folder)


@pytest.fixture
def open_deck(browser, exported):
    with watched_page(browser, offline=True) as page:

        def opened(name, folder=exported[0] / "slides"):
            page.goto((folder / f"{name}.html").as_uri())
            page.wait_for_selector(".reveal.ready")
            return page

        yield opened


@contextmanager
def served(browser, folder, **options):
    """The front page, served from a subfolder as GitHub Pages would."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        try:
            with watched_page(browser, home, base_url=home, **options) as page:
                page.goto("index.html")
                yield page
        finally:
            server.shutdown()


@pytest.fixture
def site(browser, exported):
    with served(browser, exported[0]) as page:
        yield page


def go_to(page, selector):
    """Show the first slide that holds this, and return that slide."""
    slide = page.locator(f"section:has({selector})").first
    slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
    return slide


def slide_number(page):
    return page.evaluate("Reveal.getIndices().h")


def drawn(view):
    """What a view shows, whether on canvases or as a picture."""
    return view.evaluate("""async (view) => {
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
        return [...view.querySelectorAll(".d2-panel canvas, .d2-loss canvas, img")]
            .map((part) => part.src ?? part.toDataURL());
    }""")


def move(control):
    """Put a slider, list or tick box at another setting."""
    control.evaluate("""(input) => {
        const last = input.max || input.length - 1;
        if (input.type === "checkbox") input.checked = !input.checked;
        else input.value = input.value == last ? 0 : last;
        input.dispatchEvent(new Event("input", { bubbles: true }));
    }""")


def dead_links(folder):
    dead = []
    for file in folder.rglob("*.html"):
        for tag in parsed(file.read_text("utf-8")).select("[href], [src]"):
            address = urlsplit(tag.get("href", tag.get("src")))
            if not address.scheme and not (file.parent / unquote(address.path)).exists():
                dead.append(f"{file.name}: {tag}")
    return dead


def listed_lessons(file, part):
    links = parsed(file.read_text("utf-8")).select(f"{part} a")
    return [found[1] for link in links if (found := re.match(r"(\d\d\w?)\. ", link.text))]


def assert_maths_is_drawn(page, source):
    prose = [cell.source for cell in from_source(source).cells if cell.cell_type == "markdown"]
    formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", re.sub("`.+?`", "", "\n".join(prose)), re.DOTALL)
    page.wait_for_function(f"document.querySelectorAll('mjx-container').length >= {len(formulas)}")
    # MathJax draws a command that it does not know in red.
    assert page.locator("mjx-container [data-mjx-error], mjx-container [fill=red]").count() == 0


def assert_it_plays_and_scrubs(root):
    viewer = Viewer(root)
    last = viewer.picture()
    root.get_by_label("Frame", exact=True).fill("0")
    expect(viewer.status).to_contain_text(" 0 of ")
    assert viewer.picture() != last
    viewer.button("Play").click()
    expect(viewer.status).not_to_contain_text(" 0 of ")
    expect(viewer.button("Play")).to_be_visible()
    assert viewer.picture() == last


@pytest.mark.slow
@every_lesson
def test_a_deck_has_its_maths_and_notes_and_nothing_overflows(open_deck, source):
    page = open_deck(source.stem)
    assert_maths_is_drawn(page, source)
    assert page.locator(".d2").count() == page.locator(".d2-page").count() > 0
    assert page.locator("img.figure[alt^='A figure from']").count() == 0
    assert "Running on" not in page.locator(".slides").text_content()
    assert page.locator("aside.notes p").count() > 0
    for width, height in [(1280, 720), (1024, 768)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OVERFLOWING) == []


@pytest.mark.slow
@every_lesson
def test_every_control_on_a_slide_changes_its_picture(open_deck, source):
    page = open_deck(source.stem)
    cells = [cell for cell in from_source(source).cells if "slide" in cell.metadata.get("tags", [])]
    slides = page.locator("section:has(.d2-controls)").all()
    assert len(slides) == sum("explore(" in c.source for c in cells if c.cell_type == "code")
    for slide in slides:
        slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
        view = slide.locator(".d2")
        for control in slide.locator(".d2-controls :is(input, select)").all():
            eventually(partial(drawn, view))
            before, opening = drawn(view), slide.evaluate(f"slide => {PLAYER}.snapshot()")
            move(control)
            eventually(lambda view=view, before=before: drawn(view) != before)
            assert view.bounding_box()["y"] + view.bounding_box()["height"] <= 900
            slide.evaluate(f"(slide, opening) => {PLAYER}.mirror(opening)", opening)
            page.wait_for_timeout(200)


@pytest.mark.slow
def test_a_list_of_sixteen_decks_fits_and_overflow_would_be_seen(open_deck):
    page = open_deck("index")
    assert page.get_by_role("listitem").count() == len(SOURCES)
    grow = (
        "list => { while (list.children.length < 16) list.append(list.children[3].cloneNode(1)) }"
    )
    page.get_by_role("list").evaluate(grow)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert page.evaluate(OVERFLOWING) == []
    page.locator(".text").evaluate("text => text.append('many words '.repeat(500))")
    page.set_viewport_size({"width": 1024, "height": 768})
    assert len(page.evaluate(OVERFLOWING)) == 1


@pytest.mark.slow
def test_a_run_plays_on_a_slide_and_a_clicker_always_changes_slide(open_deck):
    page = open_deck(LINE)
    runs = ".d2-controls + .d2 .d2-loss"
    slide, here = go_to(page, runs), slide_number(page)
    assert_it_plays_and_scrubs(slide.locator(".d2"))
    for focused in [".d2", ".d2-player button", ".d2-player input", ".d2-controls input"]:
        for key, step in {"ArrowRight": 1, "PageDown": 1, "ArrowLeft": -1, "PageUp": -1}.items():
            go_to(page, runs).locator(focused).first.focus()
            page.keyboard.press(key)
            assert slide_number(page) == here + step
        go_to(page, runs).locator(focused).first.focus()
        page.keyboard.press("Escape")
        page.wait_for_function("document.activeElement === document.body")
        page.keyboard.press("Escape")
        assert not page.evaluate("Reveal.isOverview()")


@pytest.mark.slow
def test_the_hover_card_and_a_lassos_gallery_fit_on_the_slide(open_deck):
    page = open_deck(TSNE)
    page.set_viewport_size({"width": 1280, "height": 720})
    slide = go_to(page, ".d2[data-kind=map]")
    viewer = Viewer(slide.locator(".d2"))
    viewer.lasso(
        [viewer.at(*corner) for corner in [(0.2, 0.1), (0.9, 0.1), (0.9, 0.8), (0.2, 0.8)]]
    )
    expect(slide.locator(".d2-gallery .d2-image").nth(20)).to_be_in_viewport(ratio=1)
    expect(slide.locator(".d2-gallery")).to_be_in_viewport(ratio=1)
    page.mouse.move(*viewer.spots()[0])
    expect(slide.locator(".d2-neighbours .d2-image").nth(9)).to_be_in_viewport(ratio=0.99)
    expect(viewer.button("Play")).to_be_in_viewport(ratio=1)


def speakers_copy(page):
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    copy = popup.value.frame_locator("#current-slide iframe")
    copy.locator(".reveal.ready").wait_for()
    return popup.value, copy.locator("section.present")


@pytest.mark.slow
def test_the_audience_sees_the_speaker_play_and_move_controls(open_deck):
    page = open_deck(LINE)
    seen, here = go_to(page, ".d2-controls + .d2 .d2-loss"), slide_number(page)
    window, slide = speakers_copy(page)
    slide.get_by_label("Frame", exact=True).fill("0")
    expect(seen.locator(".d2-status")).to_contain_text(" 0 of ")
    slide.get_by_role("button", name="Play", exact=True).click()
    expect(seen.locator(".d2-status")).not_to_contain_text(" 0 of ")
    title = seen.locator(".d2-title").inner_text()
    slide.locator(".d2-controls input").first.fill("0")
    expect(seen.locator(".d2-title")).not_to_have_text(title)
    expect(seen.locator(".d2-title")).to_have_text(slide.locator(".d2-title").inner_text())
    seen.locator(".d2-controls input").first.fill("1")  # and the other way
    expect(slide.locator(".d2-controls input").first).to_have_value("1")
    slide.locator(".d2").focus()
    window.keyboard.press("PageDown")
    eventually(lambda: slide_number(page) == here + 1)


@pytest.mark.slow
def test_the_audience_sees_the_speakers_four_points_descend(open_deck):
    page = open_deck(POINTS)
    seen = go_to(page, ".d2[data-kind=distances]")
    _, slide = speakers_copy(page)
    slide.get_by_role("button", name="One step").click()
    expect(seen.locator(".d2-status")).to_contain_text("step 1 of 1")


@pytest.mark.slow
def test_the_slides_edition_alone_grows_a_lesson_at_a_time(open_deck, tmp_path):
    export("slides", tmp_path, "1")
    export("slides", tmp_path, "00a")
    assert listed_lessons(tmp_path / "index.html", ".slides") == ["00a", "01"]
    page = open_deck("index", tmp_path)
    page.get_by_role("link", name="01.").click()
    page.wait_for_selector(".reveal.ready .d2", state="attached")
    go_to(page, "aside mjx-container")
    window, _ = speakers_copy(page)
    expect(window.locator(".speaker-controls-notes mjx-container svg").first).to_be_visible()


@pytest.mark.slow
def test_a_partial_export_leaves_a_full_one_whole(browser, exported, tmp_path):
    folder = shutil.copytree(exported[0], tmp_path / "course")
    assert "WARNING:" not in export("site", folder, "00a")
    every = list(map(number, SOURCES))
    assert listed_lessons(folder / "slides" / "index.html", ".slides") == every
    for file in [folder / "index.html", *folder.glob("notebooks/*.html")]:
        assert listed_lessons(file, ".sidebar-tree") == every
    assert dead_links(folder) == []
    with served(browser, folder) as site:
        site.goto("search.html?q=perplexity")
        site.locator(f"#search-results a[href*='{TSNE}']").first.click()
        assert_it_plays_and_scrubs(site.locator(".d2:has(.d2-player:visible)").first)


@pytest.mark.slow
def test_a_site_from_the_first_release_takes_a_new_lesson(browser, tmp_path):
    release, folder = tmp_path / "release", tmp_path / "course"
    archive = subprocess.run(["git", "archive", "8f21aef"], cwd=ROOT, capture_output=True).stdout
    if not archive:
        pytest.skip("This copy of the course has no history.")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(release, filter="data")
    if (ROOT / "build" / "npm").exists():
        shutil.copytree(ROOT / "build" / "npm", release / "build" / "npm")
    old = ["env", f"PYTHONPATH={release}", sys.executable, release / "tools" / "export.py"]
    export("site", folder, "1", command=old)
    assert "WARNING:" not in export("site", folder, "00a")
    assert listed_lessons(folder / "notebooks" / f"{LINE}.html", ".sidebar-tree") == ["00a", "01"]
    assert dead_links(folder) == []
    with served(browser, folder) as site:
        site.goto(f"notebooks/{LINE}.html")
        assert_it_plays_and_scrubs(site.locator(".d2:has(.d2-player:visible)").first)


@pytest.mark.slow
def test_the_site_has_no_broken_link_and_no_path_of_this_machine(exported):
    folder, stderr = exported
    assert re.findall(r".*(?:WARNING|ERROR):.*", stderr) == []
    assert (folder / ".nojekyll").exists() and dead_links(folder) == []
    assert [page.name for page in folder.rglob("*.html") if f"{ROOT}/" in page.read_text()] == []


@pytest.mark.slow
@every_lesson
def test_the_navigation_leads_to_each_lesson_with_its_maths_and_views(site, source):
    site.locator(".sidebar-tree").get_by_role("link", name=f"{number(source)}.").click()
    site.wait_for_url(f"**/notebooks/{source.stem}.html")
    assert_maths_is_drawn(site, source)
    assert site.locator(".d2").count() == site.locator(".d2-page").count() > 0
    assert site.evaluate("document.documentElement.scrollWidth <= innerWidth")
    site.get_by_role("link", name="This lesson as slides").click()
    site.wait_for_selector(".reveal.ready")


@pytest.mark.slow
def test_a_run_plays_on_the_site(site):
    site.goto(f"notebooks/{TSNE}.html")
    assert_it_plays_and_scrubs(site.locator(".d2:has(.d2-player:visible)").first)


@pytest.mark.slow
@every_lesson
def test_a_lessons_page_is_for_a_reader_with_no_kernel(site, exported, source):
    assert (exported[0] / "notebooks" / f"{source.stem}.html").stat().st_size < 10e6
    site.goto(f"notebooks/{source.stem}.html")
    with site.expect_download() as download:
        site.get_by_role("link", name="download the notebook").click()
    assert "zipfile.ZipFile" in nbformat.read(download.value.path(), 4).cells[0].source
    shown = site.locator("article").inner_text()
    assert not re.findall(r"Running on (?:the course's|your)|# Drawing:|stuck\? hint", shown)
    alts = site.locator(".cell_output img").evaluate_all("all => all.map((image) => image.alt)")
    assert alts and not [alt for alt in alts if re.search(r"^$|_images|A figure from", alt)]
    answers = site.locator("details", has_text="Show the answer")
    cells = from_source(source).cells
    assert answers.count() == sum("exercise" in cell.metadata.get("tags", []) for cell in cells)
    expect(answers.last.locator("pre")).to_be_hidden()
    answers.last.locator("summary").click()
    expect(answers.last.locator("pre")).to_be_visible()


@pytest.mark.slow
def test_a_phone_scrolls_past_a_view_and_is_told_of_a_wide_formula(browser, exported):
    with served(browser, exported[0], **PHONE) as site:
        site.goto(f"notebooks/{TSNE}.html")
        assert_maths_is_drawn(site, source_numbered("07"))
        wide = site.locator(".scrolls > .math")
        expect(wide.first).to_be_attached()
        is_cut = "all => all.map((math) => math.scrollWidth > math.clientWidth + 1)"
        cut = site.locator("div.math").evaluate_all(is_cut)
        assert 0 < wide.count() == sum(cut) < len(cut)
        assert site.evaluate("document.documentElement.scrollWidth") <= 390

        viewer = Viewer(site.locator(".d2:has(.d2-player:visible)").first)
        site.wait_for_timeout(2000)  # the theme scrolls smoothly
        expect(viewer.button("Play")).to_be_in_viewport(ratio=1)
        expect(viewer.root.locator(".d2-panel canvas")).to_be_in_viewport(ratio=1)
        before, (x, y) = site.evaluate("scrollY"), viewer.at(0.5, 0.8)
        touch = partial(site.context.new_cdp_session(site).send, "Input.dispatchTouchEvent")
        touch({"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        for moved in range(20, 220, 20):
            touch({"type": "touchMove", "touchPoints": [{"x": x, "y": y - moved}]})
        touch({"type": "touchEnd", "touchPoints": []})
        site.wait_for_function(f"scrollY > {before} + 100")


@pytest.mark.slow
def test_the_slides_and_the_glossarys_lessons_are_linked(site):
    site.get_by_role("link", name="slides", exact=True).first.click()
    site.wait_for_url("**/slides/index.html")
    site.goto("docs/glossary.html")
    site.get_by_role("row", name="Trustworthiness").get_by_role("link", name="07").click()
    site.wait_for_url(f"**/notebooks/{TSNE}.html")


@pytest.mark.slow
@pytest.mark.parametrize("word, page", [("entropy", "07_tsne"), ("ensurepip", "docs/setup")])
def test_search_leads_to_the_section_and_shows_no_tex(site, word, page):
    site.locator("input.sidebar-search").fill(word)
    site.keyboard.press("Enter")
    result = site.locator(f"#search-results a[href*='{page}'][href*='#']").first
    expect(result).to_be_visible()
    site.wait_for_load_state("networkidle")
    expect(site.locator("#search-results")).not_to_contain_text("\\")
    result.click()
    expect(site.locator("section:target")).to_contain_text(word)
