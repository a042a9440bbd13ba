"""The built manual, as a browser shows and prints it."""

import re
import subprocess
import sys

import manual_pages as manual
import pytest
from browsers import launched_chromium


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    built = subprocess.run(command, cwd=manual.ROOT, capture_output=True, encoding="utf-8")
    assert built.returncode == 0, built.stderr
    return folder


@pytest.fixture(scope="module")
def page():
    with launched_chromium() as browser:
        yield browser.new_page(offline=True)


# One test, so that parallel workers don't each build the site.
def test_site_is_coloured_self_contained_and_prints_its_cheat_sheet_on_one_sheet(site, page):
    for path in site.rglob("*.html"):
        remote = r'<(?:script|link|img|iframe)\b[^>]*(?:src|href)="(?:https?:)?//[^>]*'
        assert re.findall(remote, path.read_text(encoding="utf-8")) == [], path.name

    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((site / "cheat-sheet.html").as_uri())
    assert [url for url in requested if not url.startswith(("file:", "data:"))] == []
    assert "shuffle" in page.locator("pre .k").all_inner_texts()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) <= 2, paper
