"""The site, built with warnings as errors and read in a browser."""

import importlib
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright

from jaxbook import exercises
from jaxbook.contents import CHAPTERS
from tools import build_site

pytestmark = pytest.mark.every_library
BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
PATIENCE = 60_000  # Milliseconds, for a busy machine.


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    # In a process of its own, because Sphinx rewrites the signatures of what it documents.
    done = subprocess.run([sys.executable, build_site.__file__, folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("Neither Chromium nor Chrome is installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser):
    """A phone's page with no network. The test fails if it asks for anything remote or missing."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url)
    )
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert not faults


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    result = CliRunner().invoke(build_site.main, [str(tmp_path)])
    assert result.exit_code == 1 and "is not an earlier build" in result.output
    assert (tmp_path / "index.html").read_text() == "Mine"


@pytest.mark.slow
@pytest.mark.once
def test_the_reference_has_every_helper_and_no_page_a_local_path(site):
    helpers = (site / "helpers.html").read_text(encoding="utf-8")
    for chapter in CHAPTERS:
        module = importlib.import_module(f"jaxbook.chapters.{chapter.name}")
        for name in getattr(module, "__all__", []):
            assert f'id="{module.__name__}.{name}"' in helpers
    for path in site.rglob("*.html"):
        assert str(build_site.ROOT) + "/" not in path.read_text(encoding="utf-8"), path


@pytest.mark.slow
@pytest.mark.once
def test_no_markdown_is_left_unrendered(site):
    for path in site.rglob("*.html"):
        prose = re.sub(r"<(pre|code|script)\b.*?</\1>|<[^>]*>", "", path.read_text("utf-8"), flags=re.DOTALL)
        assert not re.findall(r".{0,40}(?:\|:?[-–]|\*\*\w+\*\*|`|\]\().{0,40}", prose), path


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.stem)
def test_a_chapter_shows_its_maths_and_figures_and_fits_the_screen(site, page, chapter):
    page.goto((site / "notebooks" / f"{chapter.stem}.html").as_uri())
    expect(page.locator(".math:not(:has(svg))")).to_have_count(0, timeout=PATIENCE)
    assert page.locator("[data-mml-node=merror]").count() == 0
    cells = nbformat.reads(chapter.read(), as_version=4).cells
    assert page.locator(".math").count() >= sum(c.source.count("$$") // 2 for c in cells)
    alts = [c.metadata.alt for c in cells for o in c.get("outputs", []) if "image/png" in o.get("data", {})]
    loaded = "images => images.filter(image => image.naturalWidth).map(image => image.alt)"
    assert page.locator(".cell_output img").evaluate_all(loaded) == alts
    assert page.locator("details:not([open]) > summary:text-is('Solution')").count() == len(
        exercises(chapter.name)
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    cut_off = "blocks => blocks.filter(pre => pre.scrollWidth > pre.clientWidth).map(pre => pre.textContent)"
    for width in (1100, 1366):  # With one sidebar, and with two.
        page.set_viewport_size({"width": width, "height": 768})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("article pre").evaluate_all(cut_off) == []


@pytest.mark.slow
@pytest.mark.once
def test_a_reader_can_unfold_a_hint_turn_the_page_and_search(site, page):
    page.goto((site / "notebooks" / "03_vmap.html").as_uri())
    hint = page.locator("details", has_text="Hint 1").first
    expect(hint.locator("p").first).to_be_hidden()
    hint.locator("summary").click()
    expect(hint.locator("p").first).to_be_visible()
    assert page.locator("a.prev-page").get_attribute("href") == "02_jit_tracing.html"
    page.locator("a.next-page").click()
    expect(page.locator("article h1")).to_contain_text("Derivatives of any order", timeout=PATIENCE)
    page.goto((site / "notebooks" / "16_curve_fitting.html").as_uri())
    expect(page.locator(".math svg").first).to_be_visible(timeout=PATIENCE)
    page.goto((site / "search.html").as_uri() + "?q=sonar")
    expect(page.locator("#search-results a").first).to_contain_text("vmap", timeout=PATIENCE)
