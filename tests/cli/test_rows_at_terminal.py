"""Rows of zones as the terminal draws them."""

from tiny_games import from_text

from rulesrun.terminal.screen import Screen

RULES = """
players 1
use "lib/standard-deck"
zone foundation for each suit: face up
zone column 1 to {columns}: face up or down
play
  move (Ace or Two) in the deck where suit is Hearts to the foundation for Hearts
  move 2 cards from the deck to column 1, face down
  move "Ten of Hearts" in the deck to column 1
  move "Nine of Spades" in the deck to column 1
  move "King of Clubs" in the deck to column 3
  turn column 3 face down
  move 9 cards from the deck to column {columns}, face down
  as P1: choose an answer from (yes, no)
winners: everyone
"""


def drawn(capsys, monkeypatch, columns, width):
    monkeypatch.setenv("COLUMNS", str(width))
    game = from_text(RULES.format(columns=columns).replace("play\n", "play\n  shuffle the deck\n"))
    screen = Screen(game, ["you"])
    screen.show(screen.table(game.new_state(1).view(0).to_dict(), 0))
    return [line.strip("│ ") for line in capsys.readouterr().out.splitlines()]


def test_piles_stand_side_by_side_with_the_top_card_last(capsys, monkeypatch):
    lines = drawn(capsys, monkeypatch, 4, 80)
    at = next(index for index, line in enumerate(lines) if line.startswith("foundation"))
    assert lines[at].split() == ["foundation", "Clubs", "Diamonds", "Hearts", "Spades"]
    assert lines[at + 1].split()[3] == "(2)"
    assert lines[at + 2 : at + 7] == [
        "column  1      2      3      4",
        "###    -      [K♣]   ### 9",
        "###",
        "10♥",
        "9♠",
    ]


def test_piles_that_do_not_fit_go_on_below(capsys, monkeypatch):
    lines = drawn(capsys, monkeypatch, 20, 50)
    heads = [line.removeprefix("column").split() for line in lines]
    numbers = [word for words in heads if all(map(str.isdigit, words)) for word in words]
    assert numbers == [str(n) for n in range(1, 21)]
