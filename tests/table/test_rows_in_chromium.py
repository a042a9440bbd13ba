"""Rows of zones at the browser table."""

from itertools import pairwise

import pytest

LAID_OUT = """\
extends "klondike"
change play
  move ("Two of Spades" or "Three of Spades") in the deck to column 1, face down
  move "Eight of Hearts" in the deck to column 1
  move "Seven of Clubs" in the deck to column 1
  move "King of Clubs" in the deck to column 2
  move "Nine of Spades" in the deck to column 3
  move "Nine of Clubs" in the deck to column 4
  take turns: Build or Draw
"""


@pytest.mark.parametrize("width", [1280, 360])
def test_klondike_is_laid_out_and_played_by_pointing(serve, visit, expect, tmp_path, width):
    (tmp_path / "own.rules").write_text(LAID_OUT)
    page = visit(serve(tmp_path / "own.rules", "--seats", "you").host, width=width)

    def slots(zone):
        return page.locator(f'[data-zone="/{zone}"] .slot')

    def click_when_legal(zone):
        page.locator(f'[data-zone="/{zone}"] .slot.legal').click()

    heads = [slots(f"column {n}").first.bounding_box() for n in range(1, 8)]
    assert len({round(box["y"]) for box in heads}) == 1
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(heads))
    assert heads[-1]["x"] + heads[-1]["width"] <= width
    assert slots("Hearts foundation").bounding_box()["y"] < heads[0]["y"]
    downwards = [slot.bounding_box()["y"] for slot in slots("column 1").all()]
    assert downwards == sorted(set(downwards)) and len(downwards) == 4

    page.locator('.slot[data-name="Eight of Hearts"]').click(position={"x": 10, "y": 8})
    expect(page.locator("#board .legal")).to_have_count(2)
    slots("column 4").click()
    expect(slots("column 4").last).to_have_attribute("data-name", "Seven of Clubs")
    click_when_legal("column 2")
    click_when_legal("column 7")
    expect(slots("column 7")).to_have_attribute("data-name", "King of Clubs")
    click_when_legal("deck")
    expect(slots("waste")).to_have_attribute("data-name", "Two of Clubs")
