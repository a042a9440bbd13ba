"""Sentences that could be read in a way that the designer did not mean."""

from pathlib import Path

import pytest
from oversized import spell_game
from tiny_games import TABLE, cards_in, from_text, labels, play, tiny

import rulesrun
from rulesrun import EVERYTHING
from rulesrun.api import saved
from rulesrun.scenarios.suite import Suite
from rulesrun.terminal.answers import read_moves

FIRST_EDITION = Path(__file__).parents[1] / "data" / "saved-first-edition-sentences.json"


def heard(state, seat):
    return " ".join(event["text"] for event in state.events(seat))


@pytest.mark.parametrize("audience", ["a random player", "the left of a random player"])
def test_keeping_a_record_does_not_change_the_game(audience):
    game = tiny(f'play\n  say "psst" to {audience}\n  shuffle the deck')
    for seed in range(5):
        quiet, told = (game.new_state(seed, record=record) for record in (False, True))
        assert cards_in(quiet, EVERYTHING, "deck") == cards_in(told, EVERYTHING, "deck")
        assert sum("Psst" in heard(told, seat) for seat in range(2)) == 1


@pytest.mark.parametrize("record", [False, True])
@pytest.mark.parametrize(
    ("value", "message"),
    [("1 / pot", "divides by 0"), ("share", "divides by 0"), ("king's coins", "needs a player")],
)
def test_a_mistake_in_say_shows_with_or_without_a_record(value, message, record):
    game = tiny(f'counter king = nobody\ndefine share = 6 / pot\nplay\n  say "{{{value}}}"')
    with pytest.raises(rulesrun.RulesError, match=message):
        game.new_state(1, record=record)


@pytest.mark.parametrize("rule", ["drawing Gem", "Gem entering my hand"])
def test_a_draw_names_only_what_it_drew(rule):
    state = tiny(f"""
        instead of {rule}: move it to the pile
        play
          move 7 Coins from the deck to the box
          as P1
            draw 3 cards from the deck into my hand as haul
            draw a card from the deck into my hand as last
            say "Drew {{haul}}, then {{last}}."
        """).new_state(1, record=True)
    assert "Drew Coin, then nothing." in heard(state, 0)
    assert cards_in(state, 0, "pile") == ["Gem"] * 3


def test_a_replaced_draw_does_not_give_away_the_deck():
    state = tiny("""
        score: my coins
        instead of drawing Goods: add 1 to my coins
        play
          shuffle the deck
          as P1
            draw 2 cards from the deck into my hand as haul
            reveal the haul
        """).new_state(1, record=True)
    assert state.scores == [2, 0]
    assert cards_in(state, 1, "deck") == [None] * 13


@pytest.mark.parametrize("naming", ["", " as haul"])
def test_a_draw_picks_its_random_player_once(naming):
    game = tiny(f"play\n  as P1: draw 6 cards from the deck into hand of a random player{naming}")
    for seed in range(5):
        assert len(cards_in(game.new_state(seed), EVERYTHING, "hand", 0)) in (0, 6)


def with_stock(*lines, crown="stock"):
    """Four Gems wait in the pile that the stock refills from."""
    steps = [f"move a Crown from the deck to the {crown}", "move 4 Gems from the deck to the pile"]
    body = "".join(f"\n    {line}" for line in (*steps, *lines))
    rules = "zone stock: hidden, refills from pile\nphase Keep with dish: move the dish to my hand"
    return tiny(f"{rules}\nplay\n  as P1{body}").new_state(1, record=True)


@pytest.mark.parametrize(
    ("lines", "hand"),
    [
        (["move the top 3 of the stock to my hand"], ["Gem", "Gem", "Crown"]),
        (["move the top 9 of the stock to my hand"], ["Gem"] * 4 + ["Crown"]),
        (["move position 2 of the stock to my hand"], ["Gem"]),
        (["let few = top 2 of the stock", "move few to my hand"], ["Gem", "Crown"]),
        (["for each x in top 2 of the stock: move x to my hand"], ["Gem", "Crown"]),
        (["choose 2 cards from top 2 of the stock into my hand"], ["Gem", "Crown"]),
        (["move the top 2 of the stock to each player's hand"], ["Gem", "Crown"]),
    ],
)
def test_a_short_pile_refills_under_the_cards_that_it_has(lines, hand):
    assert cards_in(with_stock(*lines), 0, "hand", 0) == hand


@pytest.mark.parametrize(
    "line",
    [
        "Keep with the top of the stock",
        "move a random card in the stock to my hand",
        "move first of the stock to my hand",
        "move the top of the stock to the bottom of my hand",
    ],
)
def test_an_empty_pile_refills_for_any_step_that_uses_its_card(line):
    assert cards_in(with_stock(line, crown="box"), 0, "hand", 0) == ["Gem"]


def test_a_choice_that_may_be_declined_is_among_the_refilled_cards():
    state = with_stock("reveal top 2 of the stock", "may choose a card from top 2 of the stock")
    assert labels(state) == ["Gem", "Crown", "Decline"]
    assert cards_in(state, 1, "stock") == ["Crown", "Gem", None, None, None]


@pytest.mark.parametrize(
    "line",
    [
        "reveal the top of the stock",
        'say "{top 3 of the stock}"',
        "if position 2 of the stock is nothing: do nothing",
        "let few = top 3 of the stock if the pot is 1",
    ],
)
def test_a_pile_does_not_refill_until_a_step_needs_it_to(line):
    assert cards_in(with_stock(line), 0, "pile") == ["Gem"] * 4


MARKED = """
players 2
cards Army
  | name   | count |
  | Knight | 4     |
zone field: face up, starts with Army
each card has counter tapped = no
each card has counter ready = yes
each card has counter wounds = 0
names Stances = Guard
each card has counter stance = Guard
play
  set tapped of top of the field to yes
  set wounds of top of the field to 2
  set ready of position 2 of the field to no
  set stance of position 3 of the field to nothing
  as P1: choose a unit from the field into the box
winners: everyone
"""
REWORDED = {
    "Knight (tapped True, wounds 2)": "Knight (tapped, wounds 2)",
    "Knight (ready False)": "Knight (not ready)",
    "Knight (stance None)": "Knight (no stance)",
}


def test_a_label_tells_of_counters_in_the_designers_words():
    assert set(labels(from_text(MARKED).new_state(1))) == {"Knight", *REWORDED.values()}


@pytest.mark.parametrize(("former", "label"), REWORDED.items())
def test_a_former_label_still_names_its_move(former, label):
    state = from_text(MARKED).new_state(1)
    assert state.move_named(former).label == label
    assert [move.label for move in read_moves(former, state)] == [label]
    assert play(state, former).is_over
    tests = f"""
test "can"
  expect P1 can "{former}"
  P1: "{former.lower()}"
  expect the box has 1 card
test "cannot"
  expect P1 cannot "{former}"
"""
    can, cannot = Suite.load("game.rules", {"game.rules": MARKED + tests}).run_all()
    assert not can.problems and cannot.problems


def test_a_first_edition_game_replays_as_it_was_played():
    """Saved by the first release. It takes a short top, replaces draws and picks tapped cards."""
    game = saved.load(FIRST_EDITION)
    assert "(tapped True)" in FIRST_EDITION.read_text("utf-8")
    assert game.match.state.is_over
    assert game.match.state.scores == game.extra["scores"]
    assert saved.from_data(saved.to_data(game.match)).match.state.scores == game.extra["scores"]


def test_hundreds_of_reactions_may_answer_each_other():
    game = from_text(spell_game(effects=2, reactions=200))
    assert sum(routine.kind == "reaction" for routine in game.rules.routines) == 200


def test_a_reaction_sees_the_choice_of_one_that_answers_it():
    """The first release missed Block's victim, so it never offered Duck, and its game replays."""
    old = saved.load(FIRST_EDITION.with_name("saved-first-edition-reactions.json")).match
    assert old.state.is_over
    (text,) = old.game.sources.texts.values()
    state = from_text(text).new_state(1)
    while "Duck" not in labels(state):
        state.apply(state.legal_moves()[0])
    assert state.current_player == 0


def warnings_for(step):
    rules = f"zone stock: hidden, refills from pile\nplay\n  as P1\n    {step}"
    text = f"{rules}\nplayers 2\nwinner: highest coins\n{TABLE}"
    found = rulesrun.check_file("game.rules", texts={"game.rules": text})
    return [finding.message for finding in found if " is never " not in finding.message]


@pytest.mark.parametrize(
    ("step", "warning"),
    [
        ("reveal deck where (count of deck where value is its value) is 1", "about one item"),
        ("reveal deck where (pile has a card where value is its value + 1)", "about one item"),
        ("reveal deck where (pile has a card where its value is at most value)", "about one item"),
        ("reveal deck where (count of deck where it is not it) is 1", "about one item"),
        ("eliminate players where coins is less than its coins", "about one item"),
        ("move the deck to each player's hand", "one gets them all"),
        ("move Gem in the deck to each other player's hand, in any order", "one gets them all"),
        ("let prize = top of deck\n    move prize to each player's hand", "one gets them all"),
        ("move a card from each player's hand to hand of next of each player", "have just got"),
        ("repeat until the top of the stock is Gem: shuffle the stock", "won't refill"),
    ],
)
def test_a_line_that_means_something_else_is_warned_of(step, warning):
    (message,) = warnings_for(step)
    assert warning in message


@pytest.mark.parametrize(
    "step",
    [
        "reveal deck where (count of pile where its value is 1) is 1",
        "eliminate players where (hand has a card where value is coins)",
        "eliminate players where coins is less than my coins",
        "move the top 2 of the deck to each player's hand",
        "move a random card in the deck to each player's hand",
        "move 2 cards from the deck to each player's hand",
        "deal 2 cards from the deck to each player's hand",
        "move each player's hand to the pile",
        "if the top of the stock is nothing: end the game",
        "if the stock is not empty and the top of the stock is Gem: end the game",
        "reveal the top of the stock\n    if the top of the stock is Gem: end the game",
    ],
)
def test_a_line_that_means_what_it_says_is_not(step):
    assert warnings_for(step) == []
