"""A variant that adds, replaces or removes single steps."""

import pytest

import rulesrun

BASE = """
players 1
play
  as P1: Round with 2
phase Round with size
  let word = 1
  say "a"
  repeat size times
    say "b{word}"
  if size is 3: say "c"
  otherwise: say "d"
  say "a"
winners: everyone
"""


def said(edits):
    lines = "".join(f"  {line}\n" for line in edits.split(";"))
    texts = {"base.rules": BASE, "new.rules": f'extends "base"\nchange phase Round\n{lines}'}
    state = rulesrun.load("new.rules", texts=texts).new_state(0, record=True)
    return " ".join(event["text"].lower() for event in state.events(0) if event["kind"] == "say")


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ('after the line "say b{word}": say "x"', "a b1 x b1 x d a"),
        ('after the line "repeat": say "x{word}"', "a b1 b1 x1 d a"),
        ('before the line "IF the size is 3": say "x"', "a b1 b1 x d a"),
        ('remove the first line "say \\"a\\""', "b1 b1 d a"),
        ('remove the last line "say a";remove the line "if size"', "a b1 b1"),
        ('replace the line "let word" with: let word = 7', "a b7 b7 d a"),
        ('replace the line "let word";  as before;  add 1 to word', "a b2 b2 d a"),
        ('replace the line "repeat size times";  repeat 3 times: as before', "a b1 b1 b1 d a"),
        ('replace the line "if size is 3": if size is 9: say "x"', "a b1 b1 d a"),
        ('replace the line "say d": if size is 9: as before', "a b1 b1 a"),
    ],
)
def test_an_edit(edits, words):
    assert said(edits) == words


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        (
            'remove the line "say a"',
            "Several lines start like this: base.rules:7.* and base.rules:12",
        ),
        ('remove the line "repeat sise times"', "Did you mean `repeat size times`"),
        ('remove the line ""', "no line that starts like this"),
        ('remove the line "repeat";say "x"', "other lines here are edits"),
        ('replace the line "if size": say "x"', "has an `otherwise`"),
        ('if yes: remove the line "repeat"', "no earlier lines"),
    ],
)
def test_an_edit_that_is_refused(edits, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        said(edits)


def test_only_the_numbers_listed_can_play():
    texts = {"game.rules": BASE.replace("players 1", "players 2, 6 or 4, usually 4")}
    game = rulesrun.load("game.rules", texts=texts)
    assert (list(game.player_counts), game.players) == ([2, 4, 6], 4)
    with pytest.raises(rulesrun.UsageError, match="for 2, 4 or 6 players, not 5"):
        game.with_settings(players=5)
