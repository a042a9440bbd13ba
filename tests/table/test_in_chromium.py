"""The table as people use it."""

import json

import rulesrun
from rulesrun.api import saved
from rulesrun.cli.main import main


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def hand(state, seat):
    zones = state.view(seat).to_dict()["zones"]
    cards = next(z["cards"] for z in zones if (z["name"], z["owner"]) == ("hand", seat))
    return [card["name"] for card in cards]


def test_a_whole_game_of_beef_by_keyboard_on_a_phone(serve, visit, expect):
    page = visit(serve("beef", "--seed", "7", "--seats", "you,random").host, width=390)
    page.keyboard.press("ArrowRight")
    while page.wait_for_selector("#prompt.asking, #prompt.over").get_attribute("class") != "over":
        assert page.evaluate("board.scrollWidth <= board.clientWidth")
        if not page.evaluate("document.activeElement.matches('.legal')"):
            page.keyboard.press("ArrowRight")
        else:
            page.keyboard.press("Enter")
    press(page, "Log")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    state = saved.load(download.value.path()).match.state
    assert state.is_over
    expect(page.locator(".standings b")).to_have_text(
        [str(score) for score in sorted(state.scores, reverse=True)]
    )


def test_a_reaction_chain_between_two_browsers_and_all_that_one_was_sent(serve, visit, expect):
    game = rulesrun.load("churrascaria", players=2)
    stop = "Stop Playing With the Food"
    seed, state = next(
        (seed, state)
        for seed in range(10_000_000, 10_001_000)
        if (state := game.new_state(seed)).current_player == 0
        if stop in hand(state, 0) and "Food Coma" in hand(state, 1) and stop not in hand(state, 1)
        if "Food Coma" not in hand(state, 0)
    )
    server = serve("churrascaria", "--players", 2, "--seed", seed, "--seats", "guest")
    eater, rival = visit(server.seats[0], speed="fast"), visit(server.seats[1])
    press(eater, "Eat Salada")
    expect(rival.locator(".chain li")).to_have_text(["P1: Eat Salada"])
    expect(eater.locator("#prompt")).to_contain_text("Waiting for the table")
    press(rival, "Food Coma")
    expect(eater.locator(".chain li")).to_have_text(["P1: Eat Salada", "P2 plays Food Coma"])
    press(eater, stop)
    if hand(state, 1).count("Food Coma") > 1:
        rival.get_by_role("button", name="Decline").click()
    expect(eater.locator("#prompt")).to_contain_text("1 left")
    expect(rival.locator('[data-zone="0/stomach"] b')).to_have_text("1")

    sent = [frame for frame in rival.frames_sent if json.loads(frame)["type"] != "game"]
    kept = set(hand(state, 0)) - set(hand(state, 1)) - {stop}
    assert kept
    for secret in (*kept, str(seed), server.host.split("/")[-2], server.seats[0].split("/")[-2]):
        assert secret not in "".join(sent)
    expect(rival.locator("#controls")).to_be_hidden()


def test_the_designers_loop(serve, visit, expect, duel, edit):
    edit(duel, "reaction Parry\n  to Strike", "reaction Parry\n  to Rest")
    server = serve(duel, "--seats", "you,random")
    page = visit(server.host)
    score, alerts = page.locator(".mine .score"), page.locator("#alerts")
    press(page, "Strike")
    expect(score).to_have_text("points 1")

    edit(duel, "add force to", "add force + 4 to")
    expect(score).to_have_text("points 5")
    edit(duel, "zone discards", "zoen discards")
    expect(alerts).to_contain_text("duel.rules:13")
    press(page, "Strike")
    expect(score).to_have_text("points 10")
    edit(duel, "zoen discards", "zone discards")
    expect(alerts).not_to_contain_text("duel.rules:13")

    press(page, "Settings")
    page.get_by_label("The log tells").select_option("full")
    page.keyboard.press("Escape")
    press(page, "P1's points: 10.")
    expect(page.locator("dialog mark")).to_contain_text("add force + 4 to my points")
    page.keyboard.press("Escape")
    press(page, "One move back")
    expect(score).to_have_text("points 5")
    press(page, "Back to now")
    press(page, "Make a test")
    duel.with_suffix(".test.rules").write_text(page.get_by_label("The test").input_value())
    assert main(["test", str(duel), "--games", "0"]) == 0
    page.keyboard.press("Escape")

    server.kill()
    expect(alerts).to_contain_text("connection is lost")
    serve(duel, "--port", server.port)
    press(page, "Taunt")
    expect(page.locator("#prompt")).to_contain_text("You win")
    press(page, "Undo")
    expect(page.locator("#moment")).to_have_text("Move 2 of 2")


def test_a_guest_sits_through_a_hosts_edits_and_slips(serve, visit, expect, duel, edit):
    edit(duel, 'say "Ha!"', "move 9 cards from the deck to my hand")
    server = serve(duel, "--seats", "guest,random")
    host, guest = visit(server.host), visit(server.seats[0], width=390)
    alerts, moment = guest.locator("#alerts"), host.locator("#moment")
    press(guest, "Taunt")
    expect(alerts).to_contain_text("was not made")
    edit(duel, "move 9 cards", "move 1 cards")
    expect(alerts).not_to_contain_text("was not made")

    edit(duel, " or Taunt", "")
    expect(guest.locator("#prompt")).to_contain_text("The table is on hold")
    press(host, "Finish under the old rules")
    press(guest, "Taunt")
    expect(moment).to_have_text("Move 2 of 2")
    press(host, "Undo")
    expect(alerts).to_contain_text("The host undid")
    press(host, "Redo")
    expect(moment).to_have_text("Move 2 of 2")

    press(host, "Seats")
    host.locator("#seating select").first.select_option("you")
    expect(alerts).to_contain_text("doesn't open a seat")
    host.locator("#seating select").first.select_option("guest")
    press(guest, "Rest")
    expect(moment).to_have_text("Move 3 of 3")


def test_a_new_game_with_a_guest_whose_words_stay_text(serve, visit, expect, duel, edit):
    markup = "<img src=x><b>bold</b>"
    edit(duel, "Score a point.", markup)
    edit(duel, "Ha!", markup)
    edit(duel, '"Duel"', f'"{markup}"')
    host = visit(serve(duel).host)
    press(host, "New game")
    host.get_by_label("Players").select_option("2")
    host.get_by_label("P1").last.select_option("guest")
    host.get_by_label("force").fill("3")
    press(host, "Deal")
    guest = visit(host.get_by_label("Link for P1").input_value())
    press(guest, "Settings")
    guest.get_by_label("Your name").fill(markup)
    press(guest, "Save")
    press(guest, "Taunt")
    expect(host.locator("#log")).to_contain_text(f"{markup}: Taunt. {markup}")
    expect(guest.locator(".card-text").first).to_have_text(markup)
    expect(guest.locator(".seat")).to_have_count(2)
    assert [page.locator("img").count() for page in (host, guest)] == [0, 0]
