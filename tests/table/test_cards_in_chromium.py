"""Cards under a finger, a mouse and the keyboard."""

import pytest
from tiny_games import HINTED

FEAST = """\
extends "beef"
each card has counter smoke = 0
change play
  as first of the players
    move 3 Sirloin from the deck to my hand
    move 3 Rib from the deck to my hand
    move a Bone from the deck to my hand
    move a Chateaubriand from the deck to my left's trophies
    add 2 to the smoke of the top of my left's trophies
  each player at once
    if my hand is not empty
      choose a card from my hand into my head
      choose 5 cards from my hand into my shown
  Showdown
  Rest
phase Rest
  as first of the players
    choose a size from 1 to 2
"""
RUMMY = """\
extends "gin-rummy"
change play
  move (Seven or Eight or Nine) in the deck where suit is Clubs to P1's hand
  move (Two or Three or Four) in the deck where suit is Clubs to P1's hand
  move King in the deck where suit is not Spades to P1's hand
  move "Ace of Hearts" in the deck to the discards
  set the knocker to P2
  as P1
    Take or Draw
    take any number of actions: Meld
"""


@pytest.fixture
def open_table(serve, visit, tmp_path):
    def open_table(rules, **settings):
        (tmp_path / "own.rules").write_text(rules)
        return visit(serve(tmp_path / "own.rules", "--seats", "you,random").host, **settings)

    return open_table


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def names(locator):
    return locator.evaluate_all("slots => slots.map(slot => slot.dataset.name)")


def test_a_showdown_on_a_phone(open_table, expect):
    page = open_table(FEAST, width=390, speed="normal")
    hand, prompt = page.locator('[data-zone="0/hand"] .slot'), page.locator("#prompt")
    rival = page.locator(".others .slot").first
    assert rival.locator(".card-name").evaluate("e => parseInt(getComputedStyle(e).fontSize)") >= 12
    card, marks = (rival.locator(part).bounding_box() for part in (".card", ".marks span"))
    assert marks["x"] >= card["x"] + card["width"] - 4
    assert page.locator(".caption button").first.bounding_box()["height"] >= 44

    x, y = middle_of(hand.first)
    touch = page.context.new_cdp_session(page)
    touch.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
    )
    page.evaluate("addEventListener('contextmenu', e => e.stopPropagation(), true)")
    expect(page.locator("dialog h2")).to_have_text("Rib")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.get_by_label("Close").tap()

    # The page's clock stands still, but for long enough to ask the next question.
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.touchscreen.tap(x, y)
    for _ in range(4):
        page.wait_for_timeout(50)
        page.clock.run_for(50)
    page.touchscreen.tap(x, y)
    page.clock.resume()
    expect(hand).to_have_count(6)
    assert sum('"accepted"' in frame for frame in page.frames_sent) == 1
    page.get_by_role("button", name="Back", exact=True).tap()
    expect(hand).to_have_count(7)

    hand.first.tap()
    expect(hand).to_have_count(6)
    for place in (3, 1, 4, 0):
        hand.nth(place).tap()
        expect(hand.nth(place)).to_contain_class("chosen")
    expect(hand.nth(2)).not_to_contain_class("chosen")
    page.clock.pause_at(3600)
    hand.nth(2).dispatch_event("click")
    for _ in range(500):
        page.clock.run_for(500)
        if "Continue" in prompt.text_content():
            break
    page.clock.run_for(3000)
    expect(page.locator('[data-zone="0/shown"] .slot')).to_have_count(5)
    results = page.locator(".headlines li:visible").filter(has_text="shows")
    expect(results).to_have_count(4)
    page.get_by_role("button", name="Continue").dispatch_event("click")
    page.clock.resume()
    page.wait_for_selector("#prompt.asking")
    expect(results).to_have_count(4)
    expect(page.locator(".headlines .now")).to_have_count(0)
    prompt.get_by_role("button", name="1", exact=True).tap()
    expect(results).to_have_count(0)


def test_drawing_arranging_and_melding_with_a_mouse(open_table, expect):
    page = open_table(RUMMY)
    hand = page.locator('[data-zone="0/hand"] .slot')
    expect(page.locator(".mine .cluster-end")).to_have_count(3)
    page.locator('[data-zone="/discards"] .slot').click()
    expect(hand.filter(has=page.locator(".new"))).to_have_attribute("data-name", "Ace of Hearts")
    expect(page.locator(".answers .primary").first).to_contain_text("Set: K♣ K♦ K♥")

    before = names(hand)
    hand.last.drag_to(hand.first)
    assert names(hand) == [before[-1], *before[:-1]]
    page.get_by_role("button", name="Sort").click()
    assert names(hand) == before

    for laid, ranks in enumerate([("Eight", "Seven", "Nine"), ("Two", "Three", "Four")], 1):
        for rank in ranks:
            page.get_by_role("button", name=f"{rank} of Clubs", exact=True).click()
        expect(page.locator('[data-zone="0/runs"] .cluster-end')).to_have_count(laid)


def test_the_keyboard_keeps_its_place_and_the_card_led_is_marked(serve, visit, expect):
    page = visit(serve("hearts", "--seed", 12, "--seats", "you,random").host)
    hand = page.locator('[data-zone="0/hand"] .slot')
    before = names(hand)
    for key in ["ArrowRight"] * 4 + ["Shift+ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".chosen:focus")).to_have_attribute("data-name", before[3])
    assert names(hand)[3:5] == [before[4], before[3]]
    for count in (2, 0):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator("#prompt.asking")).to_be_visible()
        expect(page.locator(".chosen")).to_have_count(count)
    expect(page.locator(".slot:has(.led)")).to_have_attribute("data-name", "Two of Clubs")
    expect(page.locator(".flag.new")).to_have_count(3)


def test_a_hint_is_written_under_the_cards(open_table, expect):
    page = open_table(HINTED, width=390)
    marks = page.locator(".slot.legal .marks")
    expect(marks).to_have_text(["not Red", "not Red", "Red"])


def test_partners_are_named(serve, visit, expect):
    page = visit(serve("scopa", "--players", 4, "--seats", "you,random").host)
    expect(page.locator(".partners")).to_have_text(["with P4", "with P1", "with P2", "with P3"])


def test_cards_in_play_are_spread_out(open_table, expect):
    page = open_table(
        "players 2\nwinners: P1\n"
        "cards Troops\n  | name | count |\n  | Archer | 2 |\n  | Knight | 2 |\n"
        "each player has zone hand: seen by owner\neach player has zone field: face up\n"
        "zone camp: hidden, starts with Troops\nevery card: played from my hand to my field\n"
        "play\n  move an Archer from the camp to P1's field\n"
        "  move a Knight from the camp to P1's field\n"
        "  as P1: choose a card from my field into my hand\n"
    )
    expect(page.locator('.spread[data-zone="0/field"] .slot')).to_have_count(2)
