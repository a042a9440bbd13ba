"""The optimiser and the jump-following change nothing that can be seen."""

import random

import pytest
from program_maker import make_program
from tiny_games import from_text, play_out

import rulesrun
from rulesrun.lower import optimise, steps


def story(text, seed):
    state = None
    try:
        state = from_text(text).new_state(seed, record=True)
        play_out(state, seed, limit=60)
        ending = state.view(rulesrun.EVERYTHING)
    except rulesrun.RulesError as error:
        ending = str(error)
    return state and state.events(rulesrun.EVERYTHING), ending


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_program_plays_the_same(seed, monkeypatch):
    text = make_program(random.Random(seed))
    optimised = story(text, seed)
    monkeypatch.setattr(optimise.Optimiser, "optimise", lambda self, value: value)
    monkeypatch.setattr(steps, "_JUMPS_FOLLOWED", 0)
    assert story(text, seed) == optimised
