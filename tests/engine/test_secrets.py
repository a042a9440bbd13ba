"""Whatever a seat was not told is imagined afresh, and whatever it was told stays."""

import textwrap
from collections import Counter

import pytest
from tiny_games import from_text

import rulesrun

WORLDS = 300
GAME = """\
players 2
cards Fives
  | name | value |
  | A    | 1     |
  | B    | 2     |
  | C    | 3     |
  | D    | 4     |
  | E    | 5     |
zone deck: hidden, starts with Fives
zone row: face up
each player has zone hand: seen by owner
each player has counter score = 0
each player has counter note = 0, not shown
counter kept = 0, not shown
define top-value = value of top of the deck
combos Singles
  | name | worth       | needs  |
  | One  | total value | 1 card |
phase Guessing with code
  as P2
    choose a guess from 1 to 5
    if guess is code: add 1 to my score
play
  shuffle the deck
  as P1
{}
winner: highest score
"""
GUESS = "as P2\n  choose a guess from 1 to 5\n  if guess is {}: add 1 to my score"
# Each leaves a number from 1 to 5 for P2 to guess.
SECRETS = {
    "a number": ("secretly choose a code from 1 to 5", "code"),
    "several numbers": ("secretly choose 2 codes from (1 to 5)", "first of the codes"),
    "a card in view": ("move the deck to the row\nchoose a pick from the row", "the pick's value"),
    "a combo": (
        "move the deck to the row\nsecretly choose a pick from Singles in the row",
        "worth of the pick",
    ),
    "a roll": ("let code = a random number in (1 to 5)", "code"),
    "a random card": ("move the deck to the row\nlet c = a random card in the row", "c's value"),
    "a hidden card": ("let code = value of top of the deck", "code"),
    "by a definition": ("let code = top-value", "code"),
    "a card since shuffled": ("let code = top-value\nshuffle the deck", "code"),
    "a hand's worth": (
        "deal a card from the deck to my hand\nlet h = best Singles in my hand",
        "h",
    ),
    "a list": ("let codes = every value in top 1 of the deck", "first of the codes"),
    "in a counter": ("secretly choose a code from 1 to 5\nset kept to code", "kept"),
    "in a player's counter": ("set my note to top-value\nset P2's note to 9", "P1's note"),
    "worked on": ("let half = a random number in (0 to 4)\nlet code = half + 1", "code"),
    "a branch": ("for each n from 1 to 5\n  if top-value is n: set kept to n", "kept"),
    "told in private": ('let code = top-value\nsay "It is {code}." to P1', "code"),
}


def indented(lines):
    return GAME.format(textwrap.indent(lines, "    "))


def at_the_guess(text, seed=3):
    state = from_text(text).new_state(seed)
    while state.current_player == 0:
        state.apply(state.legal_moves()[-1])
    return state


def right_guess(state):
    for move in state.legal_moves():
        after = state.clone()
        after.apply(move)
        if after.scores[1]:
            return int(move.label)


def imagined(state, seat):
    return Counter(right_guess(state.resample(seat, seed)) for seed in range(WORLDS))


def assert_at_chance(found, allowed):
    assert set(found) == set(allowed)
    # Over three standard deviations either way.
    assert all(abs(count / WORLDS - 1 / len(allowed)) < 0.12 for count in found.values())


@pytest.mark.parametrize("kind", SECRETS)
def test_a_secret_is_imagined_at_chance(kind):
    lines, code = SECRETS[kind]
    assert_at_chance(
        imagined(at_the_guess(indented(f"{lines}\n{GUESS.format(code)}")), 1), range(1, 6)
    )


def test_a_secret_handed_to_a_phase():
    state = at_the_guess(indented("Guessing with top-value"))
    assert_at_chance(imagined(state, 1), range(1, 6))


def test_a_secret_choice_in_an_action():
    action = "action Hide\n  secretly choose a code from 1 to 5\n  then\n"
    text = indented("Hide") + action + textwrap.indent(GUESS.format("code"), "  ")
    assert_at_chance(imagined(at_the_guess(text), 1), range(1, 6))


def test_an_unannounced_may():
    state = at_the_guess(indented(f"may set kept to 1\n{GUESS.format('kept + 1')}"))
    assert_at_chance(imagined(state, 1), (1, 2))


@pytest.mark.parametrize("kind", ["a number", "a combo", "in a counter", "told in private"])
def test_whoever_knows_it_keeps_it(kind):
    lines, code = SECRETS[kind]
    state = at_the_guess(indented(f"{lines}\n{GUESS.format(code)}"))
    assert imagined(state, 0) == {right_guess(state): WORLDS}


def test_a_value_from_cards_that_were_in_view_is_remembered():
    lines = "reveal the top of the deck\nlet code = top-value\nshuffle the deck\n"
    state = at_the_guess(indented(lines + GUESS.format("code")))
    assert imagined(state, 1) == {right_guess(state): WORLDS}


@pytest.mark.parametrize(
    ("telling", "allowed"),
    [
        ('say "It is {code}."', [5]),
        ('say "It is {code}." to P2', [5]),
        ('if code is at least 4: say "High."', [4, 5]),
        ('say "It leaves {code mod 2}."', [1, 3, 5]),
        ("add code / 3 to my score", [3, 4, 5]),
        ('if code is at least 4: say "High." to me', [1, 2, 3, 4, 5]),
    ],
)
def test_what_was_given_away_narrows_it(telling, allowed):
    lines = f"secretly choose a code from 1 to 5\n{telling}\n{GUESS.format('code')}"
    assert_at_chance(imagined(at_the_guess(indented(lines)), 1), allowed)


def test_a_long_game_keeps_a_short_trail():
    lines = "set kept to top-value\nrepeat 300 times\n  choose n from 1 to 2\n  add n to kept"
    state = from_text(indented(lines + "\n  if kept is 0: end the game")).new_state(1)
    for _ in range(299):
        state.apply(state.legal_moves()[0])
    assert len(state.play.m.trail) <= 100


def warnings_of(text):
    found = rulesrun.check_file("made.rules", texts={"made.rules": text})
    return [(d.span.text, d.message) for d in found if "bots" in d.message.lower()]


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        (
            f"if top-value is 1\n{textwrap.indent(GUESS.format(1), '  ')}\n"
            f"otherwise\n{textwrap.indent(GUESS.format(2), '  ')}",
            "if top-value is 1",
        ),
        (
            'if top-value is 1\n  say "Ready."\n  set kept to 1\notherwise: say "Ready."\n'
            + GUESS.format("kept"),
            "if top-value is 1",
        ),
        (f"set kept to top-value until my next turn\n{GUESS.format('kept')}", "set kept to top-v"),
    ],
)
def test_check_names_a_secret_that_bots_can_read(lines, named):
    ((line, _),) = warnings_of(indented(lines))
    assert line.startswith(named)


@pytest.mark.parametrize("kind", SECRETS)
def test_check_is_silent_about_the_rest(kind):
    lines, code = SECRETS[kind]
    assert not warnings_of(indented(f"{lines}\n{GUESS.format(code)}"))


TWO_PILES = """\
players 3
cards Fruit
  | name | count |
  | Fig  | 2     |
  | Plum | 2     |
zone tray: face up, starts with Fruit
zone bag, sack: hidden
each player has zone hand: seen by owner
play
  move a Fig from the tray to the bag
  move a Plum from the tray to the bag
  move the tray to the sack
  shuffle the bag
  shuffle the sack
  move a card from the bag to P1's hand
  move a card from the bag to P2's hand
  move a card from the sack to P1's hand
  move P1's hand to {}
  as P3: choose n from 1 to 2
winners: everyone
"""


@pytest.mark.parametrize("place", ["the tray", "P3's hand"])
def test_identical_cards_do_not_tell_where_they_came_from(place):
    game = from_text(TWO_PILES.format(place))
    deals = [["Fig"], ["Plum"]], [["Plum"], ["Fig"]]
    one, other = (game.new_state(1, shuffles=deal).view(2) for deal in deals)
    assert one == other


def test_no_imagined_hand_holds_a_set_that_would_have_been_laid_down():
    game = rulesrun.load("go-fish", players=3)
    state = game.new_state(0)
    while not state.is_over:
        world = state.resample(state.current_player, state.decisions)
        for zone in world.view(rulesrun.EVERYTHING).to_dict()["zones"]:
            ranks = Counter(card["name"].split()[0] for card in zone["cards"])
            assert zone["name"] != "hand" or max(ranks.values(), default=0) < 4
        moves = state.legal_moves()
        state.apply(moves[state.decisions * 7 % len(moves)])
