"""What must hold in any game, checked on every rules file in games/ and examples/."""

import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import rulesrun
from rulesrun import EVERYTHING
from rulesrun.engine.imagining import pools_of

ROOT = Path(__file__).parents[2]
FILES = [
    path.relative_to(ROOT).as_posix()
    for folder in ("games", "examples")
    for path in sorted((ROOT / folder).rglob("*.rules"))
    if not path.name.endswith(".test.rules") and path.parent.name != "lib"
]
LONGEST_PLAY = 300
MOMENTS_IN_A_GAME = 4


@cache
def load(file, players=None):
    return load(file).with_settings(players) if players else rulesrun.load(ROOT / file)


def seen_by(state, viewer):
    return state.view(viewer).to_dict()


def snapshot(state):
    views = [seen_by(state, viewer) for viewer in (EVERYTHING, 0)]
    return views, state.current_player, state.legal_moves(), state.decisions, len(state.log)


def play(state, dice, count):
    """Makes up to `count` random moves, and returns the state before each."""
    passed = []
    while not state.is_over and len(passed) < count:
        labels = [str(move) for move in state.legal_moves()]
        assert labels, "there is always a legal move"
        assert len(set(labels)) == len(labels) and all(labels)
        assert 0 <= state.current_player < state.game.players
        passed.append(state.clone())
        state.apply(dice.choice(state.legal_moves()))
    return passed


def check_cards_are_conserved(state):
    zones = seen_by(state, EVERYTHING)["zones"]
    on_the_table = Counter(card["name"] for zone in zones for card in zone["cards"])
    faces = state.game.rules.faces
    printed = Counter({face.name: face.count for face in faces})
    for token in (face.name for face in faces if face.is_token):
        del on_the_table[token], printed[token]
    assert on_the_table == printed


def check_clone_is_independent_and_identical(state, seed):
    before, first, second = snapshot(state), state.clone(), state.clone()
    play(first, random.Random(seed), 10)
    assert snapshot(state) == snapshot(second) == before
    play(second, random.Random(seed), 10)
    assert snapshot(first) == snapshot(second)


def check_illegal_moves_change_nothing(state, other_moves):
    before, legal = snapshot(state), state.legal_moves()
    stale = [move for move in other_moves if move not in state.moves_with(move.parts)][:3]
    for move in (*stale, *map(str, legal[:1]), None, 0):
        with pytest.raises(rulesrun.IllegalMove):
            state.apply(move)
    assert snapshot(state) == before


def check_resample(state, seat, seed):
    before, view = snapshot(state), seen_by(state, seat)
    twin = state.resample(seat, seed=seed)
    assert seen_by(twin, seat) == view
    if state.current_player == seat:
        assert twin.legal_moves() == state.legal_moves()
    check_cards_are_conserved(twin)
    assert snapshot(state) == before
    # Final scores are public, and may settle where the cards are.
    if not state.is_over and has_cards_in_doubt(state, seat):
        truth = seen_by(state, EVERYTHING)["zones"]
        worlds = (state.resample(seat, seed=seed + more) for more in range(30))
        assert any(seen_by(world, EVERYTHING)["zones"] != truth for world in worlds)


def has_cards_in_doubt(state, seat):
    """Whether unlike cards, in two zones, could lie either way round. A clue or a `never holds`
    might settle where a card is."""
    view, rules = seen_by(state, seat), state.game.rules
    barred = {rules.faces[face].name for zone in rules.zones for face in zone.never_holds}
    m = state.play.m
    for pool in pools_of(m, seat, [False] * len(m.where)):
        names = [rules.faces[m.faces[card]].name for card in pool]
        free = [name for name in names if name not in barred]
        most_in_one_zone = max(Counter(m.where[card] for card in pool).values())
        if len(set(free)) > 1 and len(free) > most_in_one_zone:
            return not view["clues"]
    return False


def check_a_view_adds_nothing_to_what_was_told(state, seat, seed):
    """Two worlds that a seat can't tell apart make the same moves. For as long as the seat is told
    the same in both, any difference in its view is a secret leaking."""
    worlds, dice = [state.resample(seat, seed=seed + more) for more in (0, 1)], random.Random(seed)
    if worlds[0].is_simultaneous:
        return
    for world in worlds:
        world.play.m.is_recording = True
    one, other = worlds
    for _ in range(8):
        is_in_step = not one.is_over and one.current_player == other.current_player
        if not is_in_step or one.events(seat) != other.events(seat):
            return
        assert without_positions(seen_by(one, seat)) == without_positions(seen_by(other, seat))
        shared = [move for move in one.legal_moves() if move in other.legal_moves()]
        if not shared:
            return
        move = dice.choice(shared)
        for world in worlds:
            world.apply(move)


def without_positions(view):
    """Anyone can see where in a row a face-down card is touched, though no event says so."""
    for zone in view["zones"]:
        if zone["sight"] in ("hidden", "seen by others"):
            zone["cards"].sort(key=str)
    return view | {"decision": None}


def test_the_games_are_found():
    assert {"games/beef.rules", "examples/churrascaria-spicy.rules"} <= set(FILES)


@pytest.mark.parametrize("file", FILES)
@settings(
    max_examples=3,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data(), seed=st.integers(0, 999_999))
def test_random_play(file, data, seed):
    players = data.draw(st.sampled_from(load(file).player_counts), label="players")
    state, dice = load(file, players).new_state(seed, record=True), random.Random(seed)
    passed = play(state, dice, LONGEST_PLAY)
    every_move = [move for earlier in passed for move in earlier.legal_moves()]
    for moment in (*dice.sample(passed, min(len(passed), MOMENTS_IN_A_GAME)), state):
        check_cards_are_conserved(moment)
        check_clone_is_independent_and_identical(moment, seed)
        check_illegal_moves_change_nothing(moment, every_move)
        for seat in {max(moment.current_player, 0), dice.randrange(players)}:
            check_resample(moment, seat, seed)
        check_a_view_adds_nothing_to_what_was_told(moment, dice.randrange(players), seed)
    if state.is_over:
        assert not state.is_unfinished and state.legal_moves() == []
        assert len(state.scores) == players and set(state.winners) <= set(range(players))


@pytest.mark.parametrize("file", ["games/beef.rules", "games/churrascaria.rules"])
def test_a_fresh_deal_leaves_cards_in_doubt(file):
    """Otherwise the last check of `check_resample` could pass by never running."""
    assert has_cards_in_doubt(load(file).new_state(0), 0)
