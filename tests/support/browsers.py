"""Starts the machine's own Chromium, for the tests that need one."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

import pytest

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def _give_up(reason):
    (pytest.fail if os.environ.get("RULESRUN_REQUIRE_ALL") == "1" else pytest.skip)(reason)


def chromium_path():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    return path or _give_up("needs Chromium on PATH")


def pyodide_folder():
    """Where `make test` installs the npm package."""
    folder = Path(sys.prefix, "node_modules", "pyodide")
    return folder if folder.is_dir() else _give_up("needs the npm package pyodide")


@contextlib.contextmanager
def launched_chromium():
    path = chromium_path()
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        _give_up("needs Playwright")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()
