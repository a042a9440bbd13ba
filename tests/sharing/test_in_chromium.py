"""A playtester's journeys. Starting Pyodide takes seconds, so each test goes a long way."""

import functools
import http.server
import threading

import pytest
from browsers import launched_chromium, pyodide_folder
from shared_pages import open_page, wait_for_table

from rulesrun.api import notes, saved
from rulesrun.api.match import Match
from rulesrun.bots import Seat, make_bot
from rulesrun.cli.main import main
from rulesrun.sharing import pyodide


@pytest.fixture(scope="module")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture
def context(chromium):
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    return expect


def press(page, label):
    """By keyboard, as a second click on one spot is taken for a double tap."""
    page.get_by_role("button", name=label, exact=True).press("Enter")


def play_a_card(page):
    page.locator(".mine [data-choice]").first.press("Enter")


def test_from_a_file_against_a_bot_with_a_note_a_reload_and_a_download(
    context, expect, gems_page, markup, tmp_path
):
    page = open_page(context, gems_page.as_uri())
    wait_for_table(page)
    assert sorted(page.asked) == sorted(pyodide.ADDRESSES[0] + f.name for f in pyodide.FILES)
    expect(page.locator("#title")).to_have_text(f"Gems {markup}")
    expect(page.locator(".mine .card-name").first).to_have_css("color", "rgb(1, 2, 3)")
    press(page, "Cards")
    ruby = page.locator("dialog figure", has_text="Ruby")
    expect(ruby.locator(".card-text")).to_have_text(markup)
    expect(ruby.locator("img")).to_have_js_property("naturalWidth", 1)
    page.keyboard.press("Escape")

    play_a_card(page)
    expect(page.locator("#moment")).to_have_text("Move 2 of 2")
    expect(page.locator(".mine [data-choice]").first).to_be_visible()
    # The bot ran the module that came with the page, and did not fall back on Python.
    ran = """
        import gc, sys
        from rulesrun.native.in_browser import Instance
        ran = any(isinstance(each, Instance) for each in gc.get_objects())
        f"{ran} {'rulesrun.native.translate.program' in sys.modules}"
    """
    assert page.workers[0].evaluate("code => pyodide.runPython(code)", ran) == "True False"
    press(page, "Note")
    page.get_by_label("Your note").fill(f"Too easy {markup}")
    press(page, "Add note")
    expect(page.locator("#log li").last).to_contain_text(f"Too easy {markup}")

    page.reload()
    wait_for_table(page)
    expect(page.locator("#moment")).to_have_text("Move 2 of 2")
    play_a_card(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download game and notes").click()
    expect(page.locator("#log .noted + li")).to_contain_text("P1")
    download.value.save_as(tmp_path / "returned.json")
    assert page.errors == []

    game = saved.load(tmp_path / "returned.json")
    assert game.match.state.is_over
    assert [(n.after_move, n.text) for n in notes.in_saved_game(game)] == [
        (2, f"Too easy {markup}")
    ]
    here = Match(game.match.game, 4)
    here.replay(game.match.moves[:1])
    assert make_bot("smart", 4, 1).choose(Seat(here.state)).label == game.match.moves[1][1]


@pytest.fixture
def web_site(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_from_a_web_site_with_pyodide_inside_and_friends_at_one_screen(
    context, expect, gems, tmp_path, web_site
):
    flags = ["--seats", "you,you", "--pyodide", str(pyodide_folder())]
    assert main(["share", str(gems), "-o", str(tmp_path / "game.html"), *flags]) == 0
    page = open_page(context, f"{web_site}/game.html")
    wait_for_table(page)
    faces = page.locator("#board .card:not(.card-back)")
    expect(page.locator("#prompt")).to_contain_text("Pass the screen to P1")
    expect(faces).to_have_count(0)
    press(page, "Show my cards")
    play_a_card(page)
    press(page, "Hide my cards")
    expect(page.locator("#prompt")).to_contain_text("Pass the screen to P2")
    expect(faces).to_have_count(1)
    press(page, "Show my cards")
    expect(faces).to_have_count(4)
    press(page, "Licences")
    expect(page.locator("dialog")).to_contain_text("Mozilla Public License")
    assert (page.asked, page.errors) == ([], [])


def altered(route, name):
    route.fulfill(body="postMessage('ran')", headers={"access-control-allow-origin": "*"})


@pytest.mark.parametrize(
    ("answer", "message"),
    [(lambda route, name: route.abort(), "could not be reached"), (altered, "it was not run")],
)
def test_says_why_python_did_not_arrive(context, expect, gems_page, answer, message):
    page = open_page(context, gems_page.as_uri(), answer)
    expect(page.get_by_role("alert").filter(has_text=message)).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_shows_how_much_has_arrived(context, expect, gems_page):
    def all_but_the_largest(route, name):
        if not name.endswith(".wasm"):
            route.fulfill(
                path=pyodide_folder() / name, headers={"access-control-allow-origin": "*"}
            )

    page = open_page(context, gems_page.as_uri(), all_but_the_largest)
    expect(page.get_by_role("status")).to_have_text("Downloading Python: 3.8 of 13.4 MB")
    assert 0.25 < page.get_by_role("progressbar").evaluate("bar => bar.position") < 0.3
