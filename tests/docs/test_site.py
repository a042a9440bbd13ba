"""The built manual, as a browser shows and prints it."""

import os
import re
import shutil
import subprocess
import sys

import manual_pages as manual
import pytest


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    built = subprocess.run(command, cwd=manual.ROOT, capture_output=True, encoding="utf-8")
    assert built.returncode == 0, built.stderr
    return folder


@pytest.fixture(scope="module")
def page():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        chromium = None
    if not chromium:
        give_up = pytest.fail if os.environ.get("RULESRUN_REQUIRE_ALL") == "1" else pytest.skip
        give_up("needs Playwright and Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(offline=True)
        browser.close()


# One test, so that parallel workers don't each build the site.
def test_site_is_coloured_self_contained_and_prints_its_cheat_sheet_on_one_page(site, page):
    for path in site.rglob("*.html"):
        remote = r'<(?:script|link|img|iframe)\b[^>]*(?:src|href)="(?:https?:)?//[^>]*'
        assert re.findall(remote, path.read_text(encoding="utf-8")) == [], path.name

    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((site / "cheat-sheet.html").as_uri())
    assert [url for url in requested if not url.startswith(("file:", "data:"))] == []
    assert "shuffle" in page.locator("pre .k").all_inner_texts()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1, paper
