"""The page as Chromium prints it."""

import re

import pytest
from browsers import launched_chromium

from rulesrun.check.sources import bundled_games

PIXELS_IN_A_MM = 96 / 25.4
SPILLING = """[...document.querySelectorAll('.card, .reference')]
    .filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.innerText)"""
SIZES = """[...document.querySelectorAll('.card, .reference')]
    .map(e => e.getBoundingClientRect()).map(box => [box.width, box.height])"""


@pytest.fixture(scope="module")
def page():
    with launched_chromium() as browser:
        page = browser.new_page()
        page.emulate_media(media="print")
        yield page


@pytest.mark.parametrize("name", bundled_games())
def test_cards_are_poker_size_and_hold_their_words(page, command, name):
    page.set_content(command(name, "--out", "-")[1])
    for width, height in page.evaluate(SIZES):
        assert (width / PIXELS_IN_A_MM, height / PIXELS_IN_A_MM) == pytest.approx(
            (63, 88), abs=0.05
        )
    assert page.evaluate(SPILLING) == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_sheet_is_one_page(page, command, paper):
    page.set_content(command("beef", "--out", "-")[1])
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 4


def test_a_long_reference_runs_on_to_more_cards_and_loses_nothing(page, command, game_with):
    texts = ["Many WIDE Words, MWMW. " * 3, "word " * 400 + "Finis", "長い説明" * 30, "", "x" * 90]
    rows = "".join(f"  | Combo {n} | {n} | Coin | {texts[n % 5]} |\n" for n in range(20))
    game_with(
        f"cards C\n  | name |\n  | Coin |\ncombos M\n  | name | worth | needs | text |\n{rows}"
    )
    page.set_content(command("game", "--out", "-")[1])
    assert page.evaluate(SPILLING) == []
    printed = page.inner_text("body")
    assert printed.count("Finis") == 4 and all(f"Combo {n}" in printed for n in range(20))
