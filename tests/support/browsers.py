"""Starts the machine's own Chromium, for the tests that need one."""

import contextlib
import os
import shutil

import pytest

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@contextlib.contextmanager
def launched_chromium():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        path = None
    if not path:
        give_up = pytest.fail if os.environ.get("RULESRUN_REQUIRE_ALL") == "1" else pytest.skip
        give_up("needs Playwright, and Chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()
