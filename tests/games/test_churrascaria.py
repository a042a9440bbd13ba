"""What scenarios can't say about Churrascaria: many games, and worlds that differ in secret."""

import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import rulesrun
from rulesrun import EVERYTHING
from rulesrun.api.match import Match
from rulesrun.syntax import limits

ROOT = Path(__file__).parents[2]
COMA, STOP, REDIRECT = "Food Coma", "Stop Playing With the Food", "Play With Their Food"
LOOK, GORGE, THEFT = "Look Over There", "Gorge Thyself", "Were You Going to Eat That?"
CLEAR, HELPING, SUMMON = "Can I Get That For You?", "Second Helping", "Summon the Passadores!"
PLOYS = Counter(
    dict.fromkeys((LOOK, GORGE, THEFT, CLEAR, HELPING), 4)
    | dict.fromkeys((COMA, STOP, REDIRECT), 5)
    | {SUMMON: 3}
)


@cache
def game(players):
    return rulesrun.load("churrascaria", players=players)


def variant(text):
    return rulesrun.load("v.rules", players=2, texts={"v.rules": f'extends "churrascaria"\n{text}'})


def view(state, viewer):
    return state.view(viewer).to_dict()


def pile(state, name, owner=None):
    zones = view(state, EVERYTHING)["zones"]
    (zone,) = (zone for zone in zones if (zone["name"], zone["owner"]) == (name, owner))
    return [card["name"] for card in zone["cards"]]


def labels(state):
    return [str(move) for move in state.legal_moves()]


def finish(state, seed):
    dice = random.Random(seed)
    while not state.is_over:
        state.apply(dice.choice(state.legal_moves()))
    return state


def dealt(hands, seed, deck=()):
    """A game in which P1 starts, with these hands and this top of the Action deck."""
    deal = [card for cards in zip(*hands, strict=True) for card in cards]
    return game(len(hands)).new_state(seed, record=True, shuffles=[[], deal, deck], picks=[0])


@pytest.mark.parametrize("players", range(2, 7))
def test_random_games_finish_with_every_always_rule_kept(players):
    for seed in range(30):
        state = finish(game(players).new_state(seed), seed)
        assert not state.is_unfinished and state.winners
        assert pile(state, "kitchen") == pile(state, "table") == []
        assert all(state.scores[seat] == max(state.scores) for seat in state.winners)


def test_any_player_may_start():
    assert {game(6).new_state(seed).current_player for seed in range(60)} == set(range(6))


def test_a_game_in_which_everyone_stays_red_is_unfinished():
    state = game(2).new_state(0)
    while not state.is_over:
        state.apply(state.move_named("Flip P1"))
    assert state.is_unfinished and view(state, 0)["is_unfinished"]
    assert (state.decisions, state.winners) == (limits.DECISIONS, [])
    assert len(pile(state, "kitchen")) == 48


def test_triggers_that_feed_each_other_are_named():
    state = variant(
        "when Salada enters my stomach: move it to my plate\n"
        "when Salada enters my plate if turn-number is more than 0: move it to my stomach\n"
    ).new_state(0)
    with pytest.raises(rulesrun.RulesError) as error:
        state.apply(state.move_named("Eat Salada"))
        while "Decline" in labels(state):
            state.apply(state.move_named("Decline"))
    message = error.value.diagnostics[0].message
    assert re.search(r"Salada enters my stomach.*line 2.*Salada enters my plate.*line 3", message)


def test_the_other_side_of_ruling_12_is_one_line():
    hands = [STOP, COMA, LOOK, COMA, LOOK, GORGE, LOOK, GORGE]
    stomachs = []
    for line in ("", "change reactions: one to each action\n"):
        state = variant(line).new_state(0, shuffles=[[], hands], picks=[0])
        for label in ("Eat Salada", COMA, STOP):
            state.apply(state.move_named(label))
        if COMA in labels(state):
            state.apply(state.move_named(COMA))
        stomachs.append(pile(state, "stomach", 0))
    assert stomachs == [[], ["Salada"]]


# In the middle of a chain


@cache
def mid_chain(players):
    """Matches in which someone is being asked to answer a reaction."""
    found = []
    for seed in range(4):
        match, dice = Match(game(players), seed), random.Random(seed)
        while len(view(match.state, None)["chain"]) < 2:
            match.play(match.state.current_player, dice.choice(match.state.legal_moves()))
        found.append(match)
    return found


@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_clone_made_mid_chain_plays_on_alone_and_alike(players):
    for match in mid_chain(players):
        before = view(match.state, EVERYTHING)
        first, second = finish(match.state.clone(), 1), finish(match.state.clone(), 1)
        assert first.events(EVERYTHING) == second.events(EVERYTHING)
        assert view(match.state, EVERYTHING) == before


@pytest.mark.parametrize("players", [2, 4, 6])
def test_undo_returns_to_the_middle_of_a_chain(players):
    for match in mid_chain(players):
        later = match.rewound(len(match.moves))
        for _ in range(3):
            later.play(later.state.current_player, later.state.legal_moves()[0])
        undone = later.rewound(len(match.moves)).state
        assert view(undone, EVERYTHING) == view(match.state, EVERYTHING)
        assert undone.events(0) == match.state.events(0)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_resampling_mid_chain_keeps_the_chain_and_changes_the_secrets(players):
    for match in mid_chain(players):
        state = match.state
        for seat in range(players):
            twin = state.resample(seat, seed=seat)
            assert view(twin, seat) == view(state, seat)
            assert twin.current_player == state.current_player
            assert view(twin, EVERYTHING)["zones"] != view(state, EVERYTHING)["zones"]
            assert all(SUMMON not in pile(twin, "hand", other) for other in range(players))
        assert not finish(twin, 0).is_unfinished


# Secrets


def two_worlds(players, seed):
    """P2 holds every reaction in one world and none in the other. The cards that P2 lacks lie
    at the bottom of the deck, and all else is alike."""
    armed, unarmed = [COMA, STOP, REDIRECT, THEFT], [LOOK, GORGE, CLEAR, HELPING]
    rest = sorted((PLOYS - Counter(armed + unarmed + [SUMMON] * 3)).elements())
    dice = random.Random(seed)
    dice.shuffle(rest)
    others = [[rest.pop() for _ in range(4)] for _ in range(players - 1)]
    rest += [SUMMON] * 3
    dice.shuffle(rest)
    return [dealt([others[0], hand, *others[1:]], seed, rest) for hand in (armed, unarmed)]


def decline_for_p2(state):
    count = 0
    while state.current_player == 1 and "Decline" in labels(state):
        for viewer in (0, None):
            assert view(state, viewer)["waiting_for"] == []
            assert view(state, viewer)["decision"] is None
        state.apply(state.move_named("Decline"))
        count += 1
    return count


@pytest.mark.parametrize("players", [3, 4])
def test_nobody_can_tell_what_a_player_holds_or_could_have_answered(players):
    """P2 never plays a card, so the worlds must look alike to everyone else, bots included."""
    extra_questions = 0
    viewers = [None, 0, *range(2, players)]
    for seed in range(8):
        armed, unarmed = two_worlds(players, seed)
        dice = random.Random(seed)
        while len(pile(armed, "deck")) > 4 + 7:  # One move can draw four cards and three Summons.
            seat = armed.current_player
            assert unarmed.current_player == seat
            for viewer in viewers:
                assert view(armed, viewer) == view(unarmed, viewer)
            moves = [move for move in armed.legal_moves() if move in unarmed.legal_moves()]
            if seat == 1:
                moves = [move for move in moves if move.action != "Redraw"]
            else:
                assert armed.legal_moves() == unarmed.legal_moves()
                imagined = [state.resample(seat, seed=1) for state in (armed, unarmed)]
                assert view(imagined[0], EVERYTHING) == view(imagined[1], EVERYTHING)
            move = dice.choice(moves)
            armed.apply(move)
            unarmed.apply(move)
            extra_questions += decline_for_p2(armed) - decline_for_p2(unarmed)
        assert pile(armed, "hand", 1) != pile(unarmed, "hand", 1)
        for viewer in viewers:
            assert armed.events(viewer) == unarmed.events(viewer)
    assert extra_questions > 10


def test_a_view_does_not_tell_which_player_is_being_asked_to_react():
    mine, armed, unarmed = [LOOK] * 4, [COMA, GORGE, GORGE, CLEAR], [THEFT] * 4
    worlds = [dealt(hands, 0) for hands in ([mine, armed, unarmed], [mine, unarmed, armed])]
    for state in worlds:
        state.apply(state.move_named("Eat Salada"))
    assert [state.current_player for state in worlds] == [1, 2]
    for viewer in (0, None):
        assert view(worlds[0], viewer) == view(worlds[1], viewer)
        assert worlds[0].events(viewer) == worlds[1].events(viewer)


def test_the_food_being_served_stays_hidden_while_its_diner_makes_room():
    hands = [[HELPING] * 4, [LOOK] * 4]
    deal = [card for cards in zip(*hands, strict=True) for card in cards]
    worlds = []
    for next_dish in ("Picanha", "Pudim de Leite"):
        kitchen = ["Batata no Alho", "Pão de Queijo", next_dish]
        state = game(2).new_state(0, record=True, shuffles=[kitchen, deal, [GORGE] * 4], picks=[0])
        for label in ("Flip P1", f"{HELPING} on P1", *["Flip P2"] * 2, f"{HELPING} on P1"):
            state.apply(state.move_named(label))
        assert labels(state) == kitchen[:2]
        worlds.append([(view(state, seat), state.events(seat)) for seat in (0, 1, None)])
    assert worlds[0] == worlds[1]


def test_the_engine_names_nothing_from_either_game():
    names = {"beef", "churrascaria", "showdown", "porterhouse", "t-bone", "l-bone", "rib chop"}
    names |= {"stomach", "plate", "trophies", "dessert", "meat", "passadores", "food"}
    for title in ("beef-lamb", "churrascaria"):
        names |= {face.name for face in rulesrun.load(title).rules.faces}
    pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})s?(?!\w)", re.IGNORECASE)
    sources = [
        path
        for folder in ("interpreter", "grammar")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and not re.search(r"__pycache__|\.egg-info", str(path))
    ]
    assert len(sources) > 50
    found = {
        f"{path.relative_to(ROOT)}: {match[0]}"
        for path in sources
        for match in pattern.finditer(path.read_text(encoding="utf-8", errors="ignore"))
    }
    assert not found
