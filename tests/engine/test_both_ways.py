"""Compiled or not, recorded or not, the same rules, seed and moves give the same game."""

import random
from pathlib import Path

import lock_step
import pytest
from program_maker import make_program
from tiny_games import from_text

import rulesrun
from rulesrun import native

ROOT = Path(__file__).parent.parent.parent
FILES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("games/*.rules", "examples/**/*.rules")
    for path in ROOT.glob(pattern)
    if ".test." not in path.name
)


def check_both_ways(game, decisions):
    build = game.build
    # Stressed, it moves the whole state after every decision and overwrites what was freed.
    compiled = native.compiled(
        lock_step.story, [build.program], build.module.sources, strict=True, stressed=True
    )
    for seed in range(2):
        recorded, unrecorded = (game.unstarted(seed, record).play for record in (True, False))
        plain = lock_step.story(recorded, seed, decisions)
        assert compiled(recorded, seed, decisions) == plain
        quiet = compiled(unrecorded, seed, decisions)
        assert quiet == lock_step.story(unrecorded, seed, decisions)
        assert quiet[:-1] == plain[:-1]
        assert not quiet[-1]


@pytest.mark.parametrize("file", FILES)
def test_a_game_plays_in_lock_step(file):
    check_both_ways(rulesrun.load(ROOT / file), decisions=300)


@pytest.mark.parametrize("seed", range(lock_step.PROGRAMS))
def test_a_generated_program_plays_in_lock_step(seed):
    chooser = random.Random(seed)
    while True:
        try:
            game = from_text(make_program(chooser))
        except rulesrun.RulesError:
            continue
        return check_both_ways(game, decisions=60)


COIN = """\
players 2
each player has counter score = 0
play
  as P1
    choose a stake from 1 to 3
    choose a side from 1 to 2
    if side is a random number in (1 to 2): add stake to my score
  add {} to P2's score
winner: highest score
"""


def test_playouts_give_each_seat_s_mean_score():
    game = from_text(COIN.format(7))
    # Half of a mean stake of 2, with a standard error of 0.008.
    assert game.playouts(20_000) == [pytest.approx(1, abs=0.03), 7]
    assert game.playouts(999, seed=1) == game.playouts(999, seed=1) != game.playouts(999, seed=2)
    state = game.new_state(0)
    state.apply(state.move_named("3"))
    assert state.playouts(20_000) == [pytest.approx(1.5, abs=0.04), 7]
    assert state.decisions == 1


def test_playouts_are_the_same_without_compiling(monkeypatch):
    state = rulesrun.load("beef").new_state(4)
    state.apply(state.legal_moves()[0])
    compiled = state.playouts(3, seed=-5)
    monkeypatch.setenv("RULESRUN_NO_COMPILE", "1")
    assert state.playouts(3, seed=-5) == compiled


def test_a_fault_in_a_playout_names_its_line():
    with pytest.raises(rulesrun.RulesError, match="divides by 0") as caught:
        from_text(COIN.format("6 / P1's score")).playouts(100)
    assert caught.value.diagnostics[0].span.line == 8


@pytest.mark.parametrize("count", [0, -1, 10**10])
def test_playouts_need_a_sensible_count(count):
    with pytest.raises(ValueError, match="count"):
        from_text(COIN.format(7)).playouts(count)


def test_lines_that_nothing_leads_to_compile():
    rules = """
        players 2
        action Rest: do nothing
        play
          take turns
            stop taking turns
            take 2 actions: Rest
        winners: everyone
    """
    check_both_ways(from_text(rules), decisions=1)
