"""Walks the whole of Kuhn and Leduc poker, for every deal."""

import itertools
import json
from collections import defaultdict
from fractions import Fraction

import pytest

import rulesrun

# The cards in OpenSpiel's order, how many a game can use, and its number for each move.
GAMES = {
    "kuhn": (["Jack", "Queen", "King"], 2, {"Check": 0, "Fold": 0, "Bet": 1, "Call": 1}),
    "leduc": (
        [
            f"{rank} of {suit}"
            for rank in ("Jack", "Queen", "King")
            for suit in ("Hearts", "Spades")
        ],
        3,
        {"Fold": 0, "Check": 1, "Call": 1, "Bet": 2, "Raise": 2},
    ),
}


def walk(name):
    """Yields each state with its history, numbered as in OpenSpiel, and its chance in one deal."""
    cards, used, numbers = GAMES[name]
    game = rulesrun.load(name)
    deals = list(itertools.permutations(range(len(cards)), used))

    def visit(state, history, undealt, chance):
        zones = state.view(None).to_dict()["zones"] if undealt else []
        if any(zone["name"] == "board" and zone["count"] for zone in zones):
            history, undealt = history + undealt, ()
        yield state, history, chance
        moves = [] if state.is_over else state.legal_moves()
        for move in moves:
            child = state.clone()
            child.apply(move)
            yield from visit(child, (*history, numbers[str(move)]), undealt, chance / len(moves))

    for deal in deals:
        start = game.new_state(0, record=True, shuffles=[[cards[card] for card in deal]])
        yield from visit(start, deal[:2], deal[2:], Fraction(1, len(deals)))


def walk_theirs(state):
    yield state
    for action in state.legal_actions():
        yield from walk_theirs(state.child(action))


@pytest.fixture(scope="module")
def trees():
    def tree(name):
        scores, known, value = {}, defaultdict(set), 0
        for state, history, chance in walk(name):
            if state.is_over:
                scores[history] = state.scores
                value += chance * state.scores[0]
            else:
                seat = state.current_player
                told = json.dumps([state.view(seat).to_dict(), state.events(seat)])
                known[seat, told].add(history)
        return scores, known, value

    return {name: tree(name) for name in GAMES}


@pytest.mark.parametrize(
    ("name", "endings", "information_sets", "value"),
    [("kuhn", 30, 6, Fraction(1, 8)), ("leduc", 5520, 468, Fraction(-5, 64))],
)
def test_the_tree_has_the_known_size_and_value(trees, name, endings, information_sets, value):
    scores, known, found = trees[name]
    assert len(scores) == endings
    assert sorted(seat for seat, _ in known) == [0] * information_sets + [1] * information_sets
    assert found == value


@pytest.mark.parametrize("name", GAMES)
def test_every_ending_and_information_set_is_openspiels(pyspiel, trees, name):
    their_scores, their_known = {}, defaultdict(set)
    for state in walk_theirs(pyspiel.load_game(f"{name}_poker").new_initial_state()):
        history = tuple(state.history())
        if state.is_terminal():
            their_scores[history] = state.returns()
        elif not state.is_chance_node():
            their_known[state.current_player(), state.information_state_string()].add(history)

    def partition(known):
        return {(seat, frozenset(histories)) for (seat, _), histories in known.items()}

    scores, known, _ = trees[name]
    assert scores == their_scores
    assert partition(known) == partition(their_known)
