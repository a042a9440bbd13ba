"""Whatever a file holds, the result is a game or a RulesError. RULESRUN_FUZZ=50 runs 50x longer."""

import json
import os
import random
import re
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from program_maker import make_program
from tiny_games import tiny

import rulesrun
from rulesrun.syntax.grammar import keywords

ROOT = Path(__file__).parent.parent
GAMES = sorted(path for path in ROOT.glob("games/*.rules") if ".test." not in path.name)
ODD = ["(", ")", ",", ":", "'s", '"', "|", "0", "-1", "999999999", "\n", "\n  ", "é", "{", "#", "+"]
SCALE = int(os.environ.get("RULESRUN_FUZZ", "1"))


def fuzz(examples):
    return settings(
        max_examples=examples * SCALE,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def exercise(path, text, seed):
    """Returns how many moves were played, or None if the file was refused."""
    chooser, texts = random.Random(seed), {str(path): text}
    try:
        game = rulesrun.load(path, texts=texts)
    except rulesrun.RulesError as error:
        assert str(error)
        return None
    state, quiet = in_both_modes(
        lambda: game.new_state(seed, record=True), lambda: game.new_state(seed)
    )
    if state is None:
        return 0
    while not state.is_over and state.decisions < 40:
        moves = state.legal_moves()
        assert len({str(move) for move in moves}) == len(moves) > 0
        assert quiet.legal_moves() == moves
        seat = chooser.randrange(game.players)
        view = json.dumps(state.view(seat).to_dict())
        assert json.dumps(quiet.view(seat).to_dict()) == view
        check_imagined(state, seat, seed, text, view)
        move = chooser.choice(moves)
        if in_both_modes(partial(moved, state, move), partial(moved, quiet, move))[0] is None:
            return state.decisions
    told, untold = in_both_modes(partial(ending, state), partial(ending, quiet))
    assert told == untold
    tokens = sum(face.most for face in game.rules.faces if face.is_token)
    missing = told and game.rules.card_count - sum(zone["count"] for zone in told[0])
    assert told is None or 0 <= missing <= tokens
    json.dumps([state.events(0), told])
    return state.decisions


def check_imagined(state, seat, seed, text, view):
    try:
        imagined = state.resample(seat, seed).view(seat).to_dict()
    except rulesrun.RulesError:
        # A choice made on the strength of the deck's hidden top may not be there in another world.
        assert re.search(r"at once.* choose .*top of deck", text)
        return
    if re.search(r"(?m)^show .*(first|top|position) ", text):
        # An imagined world keeps others' hands in an order of its own.
        imagined["on_show"] = json.loads(view)["on_show"]
    assert json.dumps(imagined) == view


def in_both_modes(recorded, unrecorded):
    """Both results, or None for each if the rules go wrong, which they must do in the same way."""
    results, faults = [], []
    for step in (recorded, unrecorded):
        try:
            results.append(step())
            faults.append(None)
        except rulesrun.RulesError as error:
            assert error.diagnostics[0].span
            results.append(None)
            faults.append(error.diagnostics)
    assert faults[0] == faults[1]
    return results


def moved(state, move):
    state.apply(move)
    return state


def ending(state):
    return state.view(rulesrun.EVERYTHING).to_dict()["zones"], state.scores, state.winners


def mutate(text, chooser):
    pieces = re.findall(r"\w+|\s+|.", re.sub(r"(?m)^\s*#.*\n", "", text))
    for _ in range(chooser.choice([1, 1, 2, 4])):
        at = chooser.randrange(len(pieces))
        words = chooser.choice([pieces, pieces, ODD, sorted(keywords())])
        pieces[at : at + chooser.choice([0, 1, 1, 3])] = chooser.choices(
            words, k=chooser.randrange(2)
        )
    lines = "".join(pieces).split("\n")
    if chooser.random() < 0.3:
        lines.insert(chooser.randrange(len(lines)), lines.pop(chooser.randrange(len(lines))))
    return "\n".join(lines)


@fuzz(120)
@given(st.sampled_from(GAMES), st.integers(0, 2**32))
def test_a_damaged_game_plays_or_is_refused(path, seed):
    exercise(path, mutate(path.read_text("utf-8"), random.Random(seed)), seed)


@fuzz(100)
@given(st.integers(0, 2**32))
def test_a_generated_program_raises_no_python_error(seed):
    text = make_program(random.Random(seed))
    exercise("made.rules", text, seed)
    rulesrun.check_file("made.rules", texts={"made.rules": text})


def test_the_generator_reaches_play():
    played = [exercise("made.rules", make_program(random.Random(n)), n) for n in range(20)]
    assert sum(bool(moves) for moves in played) >= 8


@fuzz(100)
@given(st.text() | st.lists(st.sampled_from([*ODD, *sorted(keywords())])).map(" ".join))
def test_noise_is_refused(text):
    assert exercise("noise.rules", text, 0) is None


@pytest.mark.parametrize(
    "rules",
    [
        'play\n  say "{pot # so far}"',
        "play\n  do nothing\ncombos Sets\n  | name | worth | needs |\n  | Two | 1 # | 2 Coin |",
    ],
)
def test_a_comment_inside_a_cell_or_braces_is_explained(rules):
    with pytest.raises(rulesrun.RulesError, match="A comment can't stand inside"):
        tiny(rules)
