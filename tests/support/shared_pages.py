"""Opens a shared page with no network: its CDN is answered from the local copy of Pyodide."""

import base64
import gzip
import re

from browsers import pyodide_folder

from rulesrun.sharing import pyodide


def open_page(context, address, answer=None):
    """`page.asked` has every outside address that it asked for, and `page.errors` its faults."""
    folder = pyodide_folder()

    def from_copy(route, name):
        route.fulfill(path=folder / name, headers={"access-control-allow-origin": "*"})

    def intercept(route):
        page.asked.append(route.request.url)
        home, _, name = route.request.url.rpartition("/")
        if f"{home}/" in pyodide.ADDRESSES:
            (answer or from_copy)(route, name)
        else:
            route.abort()

    page = context.new_page()
    page.asked, page.errors = [], []
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), intercept)
    page.on("pageerror", lambda error: page.errors.append(error.stack))
    page.add_init_script("localStorage.speed = 'instant'")
    page.goto(address)
    return page


def wait_for_table(page):
    """Closes the introduction, if one is shown."""
    page.wait_for_selector(".seat, #splash [role=alert]", timeout=120_000)
    assert page.locator("#splash").all_inner_texts() == []
    page.evaluate("document.getElementById('dialog').close()")


def unpacked(page_text):
    """All that a page holds, by where it is."""
    blocks = re.findall(r'<script type="application/gzip" id="(.+?)">(.*?)</script>', page_text)
    parts = {name: gzip.decompress(base64.b64decode(text)) for name, text in blocks}
    addresses = re.findall(r"base64,([\w+/=]+)", page_text)
    return parts | {
        "page": page_text.encode(),
        "inside": b"".join(map(base64.b64decode, addresses)),
    }
